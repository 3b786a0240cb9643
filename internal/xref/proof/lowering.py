"""Rewrites C in Python's syntax, with each statement still on the C's line.

A cast goes, `->` becomes `.`, `*p` becomes `p[0]` and `&x` becomes `address(x)`. A `goto` becomes
a copy of what follows its label. What cannot be rewritten becomes a call of `unsupported`.
"""

import ast
import keyword
import re
from collections.abc import Iterable, Iterator, Sequence

from tree_sitter import Node

from internal.cpython.indexing.syntax import compiled, parse, text_of, without_comments
from internal.xref.proof.rules import Rules
from internal.xref.proof.terms import Unsupported

OPERATORS = {"&&": "and", "||": "or", "!": "not "}
TERM = r"!?\s*(?:defined\s*)?\(?[A-Za-z_]\w*\)?"
CONDITION = re.compile(rf"(?:{TERM}(?: (?:&&|\|\|) {TERM})*)?")
"""Those that `compiled` can work out."""
NARROW = re.compile(r"\b(?:unsigned|char|short|bool|u?int\d+_t)\b[^*]*$")
"""A type that may change a number that is put in it."""
EFFECT = re.compile(r"\w\s*\(|\+\+|--|(?<![=!<>])=(?!=)")


def parse_c(lines: Sequence[str]) -> Node:
    """One definition, as the default build compiles it."""
    # The grammar has no `a.b` in `offsetof`.
    text = re.sub(r"(offsetof\(\w+, \w+)\.", r"\1_", "\n".join(lines))
    code = without_comments(text).split("\n")
    root = parse("\n".join(map(preprocessed, code, compiled(code), strict=True)))
    if root.has_error or not root.named_children:
        raise Unsupported("C that does not parse")
    return root.named_children[0]


def preprocessed(line: str, is_on: bool) -> str:
    directive = re.match(r"\s*#\s*(\w*)(.*)", line)
    if not directive:
        return line * is_on
    if directive[1] not in ("if", "ifdef", "ifndef", "elif", "else", "endif"):
        return f'unsupported("#{directive[1]}");' * is_on
    if not CONDITION.fullmatch(directive[2].strip()):
        raise Unsupported(f"`{line.strip()}`")
    return ""


def child(node: Node, field: str) -> Node:
    if found := node.child_by_field_name(field):
        return found
    raise Unsupported(f"`{text_of(node)}`")


def declared(declarator: Node) -> str:
    """The name inside a declarator's stars and brackets."""
    while inner := declarator.child_by_field_name("declarator"):
        declarator = inner
    return text_of(declarator)


def parameters(function: Node) -> dict[str, str]:
    """By name, the type of each parameter, without spaces."""
    declarator = child(function, "declarator")
    while declarator.type != "function_declarator":
        declarator = child(declarator, "declarator")
    nodes = child(declarator, "parameters").named_children
    return {
        declared(inner): re.sub(r"\s|\b(Py_UNUSED\(.*|\w+)$", "", text_of(node))
        for node in nodes
        if (inner := node.child_by_field_name("declarator"))
    }


def check_unused(arguments: Iterable[Node]) -> None:
    for text in map(text_of, arguments):
        if EFFECT.search(text):
            raise Unsupported(f"`{text}`, in an argument that the rules leave out")


class Lowering:
    """For one definition, which starts on line `start` of its file."""

    def __init__(self, rules: Rules, start: int = 1) -> None:
        self.rules, self.start = rules, start
        self.variables: dict[str, str] = {}
        """Those in scope, each with its name in the Python. One that hides another is renamed."""
        self.top: list[Node] = []

    def function(self, node: Node, parameters: Iterable[str]) -> list[ast.stmt]:
        self.variables = {name: name for name in parameters}
        self.top = child(node, "body").named_children
        return self.block(self.top)

    def block(self, nodes: Iterable[Node]) -> list[ast.stmt]:
        outer, lowered = dict(self.variables), list[ast.stmt]()
        for node in nodes:
            try:
                lowered += [*self.statement(node)]
            except (Unsupported, SyntaxError) as why:
                lowered += self.python(node, f"unsupported({str(why)!r})")
        self.variables = outer
        return lowered

    def python(self, node: Node, code: str) -> list[ast.stmt]:
        module = ast.parse(code)
        for part in ast.walk(module):
            if isinstance(part, ast.stmt):
                part.lineno = self.start + node.start_point.row
        return module.body

    def statement(self, node: Node) -> Iterator[ast.stmt]:
        inside = node.named_children
        match node.type:
            case "compound_statement" | "else_clause":
                yield from self.block(inside)
            case "labeled_statement":
                yield from self.statement(inside[1])
            case "expression_statement":
                yield from self.python(node, "\n".join(map(self.effect, inside)))
            case "declaration":
                if any(part.type == "storage_class_specifier" for part in inside):
                    raise Unsupported("a variable that outlasts the call")
                for declarator in node.children_by_field_name("declarator"):
                    yield from self.python(node, self.declare(child(node, "type"), declarator))
            case "return_statement":
                yield from self.python(node, f"return {''.join(map(self.expression, inside))}")
            case "goto_statement":
                yield from self.goto(node, text_of(inside[0]))
            case "if_statement":
                yield self.branch(node, "if", inside[1:2], inside[2:])
            case "while_statement":
                yield self.branch(node, "while", inside[1:])
            case "for_statement":
                if first := node.child_by_field_name("initializer"):
                    yield from self.statement(first)
                loop = self.branch(node, "while", [child(node, "body")])
                loop.body += self.python(node, self.effect(child(node, "update")))
                yield loop
            case _:
                raise Unsupported(f"C's {node.type.replace('_', ' ')}")

    def branch(
        self, node: Node, word: str, body: Sequence[Node], orelse: Sequence[Node] = ()
    ) -> ast.If | ast.While:
        (branch,) = self.python(node, f"{word} {self.expression(child(node, 'condition'))}: pass")
        assert isinstance(branch, ast.If | ast.While)
        branch.body, branch.orelse = self.block(body), self.block(orelse)
        return branch

    def goto(self, node: Node, label: str) -> list[ast.stmt]:
        for at, target in enumerate(self.top):
            if target.type == "labeled_statement" and text_of(target.children[0]) == label:
                if target.start_byte < node.start_byte:
                    break
                inner, self.variables = self.variables, {name: name for name in self.variables}
                rest, self.variables = self.block(self.top[at:]), inner
                return rest + self.python(node, "return")
        else:
            return self.python(node, f"return jump({label!r}, frame)")
        raise Unsupported("a goto that goes backwards")

    def declare(self, type: Node, declarator: Node) -> str:
        name = new = declared(declarator)
        while new in self.variables.values() or keyword.iskeyword(new):
            new += "_"
        value = declarator.child_by_field_name("value")
        stars = "*" * text_of(declarator).startswith("*")
        code = self.converted(value, text_of(type) + stars) if value else "unset()"
        self.variables[name] = new
        return f"{new} = {code}"

    def converted(self, node: Node, type: str) -> str:
        return ("narrowed({})" if NARROW.search(type) else "{}").format(self.expression(node))

    def effect(self, node: Node) -> str:
        """An expression that stands alone, and so may assign."""
        if node.type == "update_expression":
            sign = text_of(child(node, "operator"))[0]
            return f"{self.expression(child(node, 'argument'))} {sign}= 1"
        if node.type != "assignment_expression" or text_of(node) in self.rules.text:
            return self.expression(node)
        left, op, right = node.children
        return f"{self.expression(left)} {text_of(op)} {self.effect(right)}"

    def expression(self, node: Node) -> str:
        text, inside = text_of(node), node.named_children
        if text in self.rules.text:
            return self.rules.text[text]
        match node.type:
            case "identifier":
                return self.variables.get(text, text + "_" * keyword.iskeyword(text))
            case "null":
                return "0"
            case "true" | "false":
                return text.title()
            case "number_literal" if re.fullmatch(r"-?(0|[1-9]\d*|0x[\dA-Fa-f]+)[uU]?", text):
                return str(int(text.rstrip("uU"), 0))
            case "string_literal":
                return text
            case "concatenated_string":
                return f"({' '.join(map(self.expression, inside))})"
            case "parenthesized_expression":
                return self.expression(inside[0])
            case "cast_expression":
                return self.converted(inside[1], text_of(inside[0]))
            case "field_expression":
                return f"{self.expression(inside[0])}.{text_of(inside[1])}"
            case "subscript_expression":
                return "{}[{}]".format(*map(self.expression, inside))
            case "pointer_expression":
                return ("address({})" if text[0] == "&" else "{}[0]").format(
                    self.expression(inside[0])
                )
            case "conditional_expression":
                return "({1} if {0} else {2})".format(*map(self.expression, inside))
            case "unary_expression" | "binary_expression":
                words = (self.expression(n) if n.is_named else text_of(n) for n in node.children)
                return f"({' '.join(OPERATORS.get(word, word) for word in words)})"
            case "offsetof_expression":
                return f"offsetof({text_of(inside[0])!r}, {text_of(inside[1])!r})"
            case "call_expression":
                return self.call(inside[0], inside[1].named_children)
        raise Unsupported(f"`{text}`")

    def call(self, function: Node, arguments: Sequence[Node]) -> str:
        if text_of(function) == "assert":
            is_about_oparg = {*re.findall(r"[^\W\d]\w*", text_of(arguments[0]))} == {"oparg"}
            return f"assume('operands', {self.expression(arguments[0])})" if is_about_oparg else "0"
        if text_of(function) in self.rules.ignored:
            check_unused(arguments)
        if text_of(function) not in self.rules.macros:
            callee = self.expression(function).removesuffix("[0]")  # `(*f)(x)` is `f(x)`
            return f"{callee}({', '.join(map(self.expression, arguments))})"
        names, body = self.rules.macros[text_of(function)]
        given = dict(zip(names, arguments, strict=False))
        check_unused(node for key, node in given.items() if key not in re.findall(r"\w+", body))

        def substitute(word: re.Match[str]) -> str:
            if word[2] not in given:
                return word[0]
            return repr(text_of(given[word[2]])) if word[1] else self.expression(given[word[2]])

        return re.sub(r"(?<![.\w])('?)(\w+)\1", substitute, body)
