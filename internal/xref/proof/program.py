"""Finds each name's definition: in the C, in the mirror and in the runtime."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from attrs import evolve, frozen
from tree_sitter import Node

from internal.cpython.ctext import CText
from internal.cpython.index import BYTECODES, Index, Kind, Symbol
from internal.cpython.indexing.cparse import end_of
from internal.cpython.indexing.syntax import text_of
from internal.mirror import Cited, Mirror, MirrorFunction, Source
from internal.mirror.syntax import defined_name
from internal.xref.proof.calls import ERRORS, THREAD, Role, Signature, is_optional
from internal.xref.proof.lowering import Lowering, child, parameters, parse_c
from internal.xref.proof.rules import Departure, Rules
from internal.xref.proof.terms import NONE, Member, Term, Unsupported

GENERATED = "Python/generated_cases.c.h"
ROWS = {"initializer_list", "initializer_pair"}

type Rows = dict[str, ast.expr] | list[Rows]
"""A struct by its fields, or an array of structs."""


@frozen(eq=False)
class CFunction:
    """A function, a macro, an opcode or a label."""

    path: str
    parameters: Sequence[str]
    body: Sequence[ast.stmt]
    size: int = 0
    """An opcode's, in code units."""


class CProgram:
    """The pinned C, lowered as it is needed."""

    def __init__(self, index: Index, text: CText, rules: Rules) -> None:
        self.index, self.text, self.rules = index, text, rules
        self.symbols: dict[str, list[Symbol]] = {}
        for file in index.files.values():
            for symbol in file.symbols.values():
                if symbol.kind is not Kind.USE:
                    self.symbols.setdefault(symbol.name, []).append(symbol)
        self.parts = {part for found in self.symbols.values() for s in found for part in s.parts}
        """The ops that opcodes are made of."""
        self.functions: dict[str, CFunction] = {}
        self.values: dict[str, ast.expr | Rows] = {}

    def symbol(self, name: str) -> Symbol:
        if len(found := self.symbols.get(name, [])) != 1:
            raise Unsupported(f"{name}, which has no rule and no single definition in the C")
        return found[0]

    def lines(self, symbol: Symbol) -> Sequence[str]:
        return self.text[symbol.file][symbol.start - 1 : symbol.end]

    def parameters(self, name: str) -> dict[str, str]:
        return parameters(parse_c(self.source(self.symbol(name))[2]))

    def function(self, name: str, variables: Sequence[str] = ()) -> CFunction:
        """`variables` are the eval loop's, for code that is a part of it."""
        if name not in self.functions:
            symbol = self.symbol(name)
            path, start, lines = self.source(symbol)
            own = parameters(node := parse_c(lines))
            body = Lowering(self.rules, start).function(node, [*own, *variables])
            step = symbol.kind is Kind.OPCODE and re.search(
                r"next_instr \+= (\d+);", "".join(lines)
            )
            self.functions[name] = CFunction(path, [*own], body, int(step[1]) if step else 0)
        return self.functions[name]

    def source(self, symbol: Symbol) -> tuple[str, int, Sequence[str]]:
        """Its file, its first line and its code, in the form of a function."""
        lines = self.lines(symbol)
        if macro := re.fullmatch(r"#define \w+\((.*?)\)(.*)", lines[0]):
            lines = [f"int f(int {macro[1].replace(',', ', int')}) {{ return {macro[2]}; }}"]
        if symbol.file != BYTECODES:
            return symbol.file, symbol.start, lines
        lines = self.text[GENERATED]
        for start, line in enumerate(lines, 1):
            if line.strip() in (f"TARGET({symbol.name}) {{", f"LABEL({symbol.name})"):
                heading = "int f(void)" + "{" * ("{" in line)
                return GENERATED, start, [heading, *lines[start : end_of(lines, start)]]
        raise Unsupported(f"{symbol.name}, which is not in {GENERATED}")

    def value(self, name: str) -> ast.expr | Rows:
        """What a constant, a member of an enum or a table is defined as."""
        if name not in self.values:
            self.values[name] = self.members.get(name) or self.read_value(self.symbol(name))
        return self.values[name]

    def read_value(self, symbol: Symbol) -> ast.expr | Rows:
        lines = self.lines(symbol)
        if symbol.kind is Kind.MACRO:
            lines = [re.sub(r"#define (\w+) (.*)", r"int \1 = \2\n;", lines[0])]
        node = parse_c(lines)
        value = child(child(node, "declarator"), "value")
        if value.type not in ROWS:
            return self.expression(value)
        return self.rows(value, self.rules.structs.get(text_of(child(node, "type")), ()))

    def rows(self, node: Node, fields: Sequence[str]) -> Rows:
        if all(row.type == "initializer_list" for row in node.named_children):
            return [self.rows(row, fields) for row in node.named_children]
        if len(node.named_children) > len(fields):
            raise Unsupported("a struct whose fields are not in the rules")
        found = {}
        for name, row in zip(fields, node.named_children, strict=False):
            if row.type == "initializer_pair":
                name, row = text_of(row.children[0])[1:], child(row, "value")
            found[name] = self.expression(row)
        return found

    def expression(self, node: Node) -> ast.expr:
        try:
            return ast.parse(Lowering(self.rules).expression(node), mode="eval").body
        except Unsupported as why:
            return ast.parse(f"unsupported({str(why)!r})", mode="eval").body

    @cached_property
    def enums(self) -> Mapping[str, Mapping[str, int]]:
        """Those inside the perimeter, which are the ones that have their statements indexed."""
        types = (s for found in self.symbols.values() for s in found if s.kind is Kind.TYPE)
        types = (s for s in types if self.index.files[s.file].statements_of(s))
        found = (s for s in types if re.search(r"\benum\b", self.lines(s)[0]))
        return {
            symbol.name: {m.name: m for m in enumerators(self.lines(symbol))} for symbol in found
        }

    @cached_property
    def members(self) -> Mapping[str, ast.expr]:
        return {name: ast.Constant(n) for enum in self.enums.values() for name, n in enum.items()}


def enumerators(lines: Sequence[str]) -> Iterator[Member]:
    """The members of an enum, as far as their values are plain numbers."""
    node, number = parse_c([*lines, ";"]), -1
    body = (node.child_by_field_name("type") or node).child_by_field_name("body")
    for member in body.named_children if body else ():
        value = member.child_by_field_name("value")
        if value and value.type != "number_literal":
            return
        number = int(text_of(value), 0) if value else number + 1
        yield Member(text_of(child(member, "name")), number)


class Definitions:
    """The top-level definitions of some Python files. The mirror's names are all distinct."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self.nodes: dict[str, ast.stmt] = {}
        self.paths: dict[str, str] = {}
        self.doubtful: set[str] = set()
        """Names that are defined twice, or that an import renames."""
        for source in sources:
            for node in source.tree.body:
                if isinstance(node, ast.ImportFrom):
                    self.doubtful |= {alias.asname for alias in node.names if alias.asname}
                is_hook = isinstance(node, ast.AnnAssign) and node.value is None
                if (name := defined_name(node)) and not is_hook:
                    self.doubtful |= {name} & self.nodes.keys()
                    self.nodes[name], self.paths[name] = node, source.path

    def get(self, name: str) -> ast.stmt | None:
        if name in self.doubtful and name in self.nodes:
            raise Unsupported(f"{name}, which has more than one meaning in the mirror")
        return self.nodes.get(name)

    def uses(self, name: str) -> set[str]:
        """The definitions that one names, directly or through the hooks' module."""
        nodes = ast.walk(self.nodes[name])
        names = (n.id if isinstance(n, ast.Name) else getattr(n, "attr", "") for n in nodes)
        return self.nodes.keys() & names


class Program:
    """Both sides, and the rules that relate them."""

    def __init__(self, c: CProgram, mirror: Mirror, runtime: Iterable[Source]) -> None:
        self.c, self.rules, self.mirror = c, c.rules, mirror
        self.python = Definitions(mirror.sources.values())
        self.runtime = Definitions(runtime)
        self.cited: Mapping[str, Cited] = {cited.name: cited for cited in mirror.cited}
        self.mirrors: Mapping[str, Cited] = {
            symbol: found[0] for (_, symbol), found in mirror.citing.items()
        }
        """By C name, its mirror, without the functions that mirror its labels."""
        self.signatures: dict[str, Signature] = {}

    def c_name(self, word: str) -> str:
        return self.cited[word].c_symbol if word in self.cited else word

    def is_proved_apart(self, symbol: str) -> bool:
        """Whether it has a proof of its own. Otherwise it is compared as a part of its callers.

        That is so for an op of an opcode, and for a function with a parameter that the C lacks.
        """
        if not isinstance(self.mirrors.get(symbol), MirrorFunction):
            return False
        if symbol in self.c.parts and self.c.symbol(symbol).kind is Kind.OP:
            return False
        signature = self.signature(symbol)
        return signature.roles.count(Role.GIVEN) == signature.given_count

    def is_called(self, symbol: str) -> bool:
        """Whether a call of it is recorded as a call. A macro's is expanded."""
        return self.is_proved_apart(symbol) and self.c.symbol(symbol).kind is not Kind.MACRO

    def signature(self, symbol: str) -> Signature:
        if symbol not in self.signatures:
            cited = self.mirrors[symbol]
            signature = self.read_signature(cited.node)
            is_in_loop = cited.c_file == BYTECODES or signature.results[:1] == ["Frame"]
            own = {} if cited.c_file == BYTECODES else self.c.parameters(symbol)
            if is_in_loop:  # The loop's variables have the same names on both sides.
                own = {
                    key: THREAD if type == "ThreadState" else own.get(key, "")
                    for key, type in signature.parameters.items()
                    if key in own or type not in ERRORS
                }
            self.signatures[symbol] = evolve(
                signature, is_mirrored=True, c_parameters=own, is_in_loop=is_in_loop
            )
        return self.signatures[symbol]

    def runtime_signature(self, word: str) -> Signature:
        if (key := f"runtime.{word}") not in self.signatures:
            node = self.runtime.get(word)
            if isinstance(node, ast.Assign):  # a second name for a function
                node = self.runtime.get(ast.unparse(node.value))
            if not isinstance(node, ast.FunctionDef):
                raise Unsupported(f"a call of {word}, which the runtime does not have")
            self.signatures[key] = self.read_signature(node)
        return self.signatures[key]

    def read_signature(self, node: ast.stmt) -> Signature:
        assert isinstance(node, ast.FunctionDef)
        own = {p.arg: "".join(self.types(p.annotation)) for p in node.args.args}
        rest = {node.args.vararg.arg: "*"} if node.args.vararg else {}
        return Signature(node, own | rest, self.types(node.returns))

    def blank(self, type: str) -> Term:
        """What a field or a parameter of some type can hold. An enum's values are the C's."""
        enum = self.c.enums.get(self.c_name(type), {})
        never = (NONE,) if is_optional(type) and type != "Error" else ()
        return Term("", (), never, (False, True) if type == "bool" else (*enum.values(),))

    @cached_property
    def departures(self) -> Mapping[ast.stmt, Departure]:
        """By `if` statement. One whose condition is not there, or is there twice, is left out."""
        found: dict[ast.stmt, Departure] = {}
        for departure in self.rules.departures:
            body = ast.walk(self.python.nodes.get(departure.function, ast.Pass()))
            tests = (node for node in body if isinstance(node, ast.If))
            if len(same := [n for n in tests if ast.unparse(n.test) == departure.when]) == 1:
                found[same[0]] = departure
        return found

    @cached_property
    def field_types(self) -> Mapping[str, str]:
        classes = (node for node in self.python.nodes.values() if isinstance(node, ast.ClassDef))
        return {
            ast.unparse(field.target): self.types(field.annotation)[0]
            for node in classes
            for field in node.body
            if isinstance(field, ast.AnnAssign)
        }

    @cached_property
    def type_objects(self) -> Mapping[str, str]:
        """By class, the table that is annotated as its type object."""
        tables = (cited.node for cited in self.mirror.cited)
        pattern = re.compile(r"(\w+): PyTypeObject\[(\w+)\]")
        found = (pattern.match(ast.unparse(n)) for n in tables if isinstance(n, ast.AnnAssign))
        return {match[2]: match[1] for match in found if match}

    def types(self, annotation: ast.expr | None) -> list[str]:
        """The types of the values that an annotation stands for, without their ownership."""
        match annotation:
            case None | ast.Constant(value=None):
                return []
            case ast.Subscript(value=ast.Name(id="New" | "Borrowed" | "Stolen"), slice=inner):
                return self.types(inner)
            case ast.Subscript(value=ast.Name(id="tuple"), slice=ast.Tuple(elts=parts)) if (
                ast.unparse(parts[-1]) != "..."
            ):
                return [name for part in parts for name in self.types(part)]
            case ast.Name(id=name) if name not in ("Error", "OrNull"):
                alias = self.python.nodes.get(name) or self.runtime.nodes.get(name)
                if isinstance(alias, ast.TypeAlias):
                    return self.types(alias.value)
            case ast.Subscript(value=ast.Name(id="TypeIs")):
                return ["bool"]
        return [ast.unparse(annotation)]
