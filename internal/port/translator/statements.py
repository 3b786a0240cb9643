"""A function's body: a Go statement for each of Python's, with the same comments."""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from internal.port.translator import names
from internal.port.translator.expressions import OPERATORS, Expressions
from internal.port.translator.layout import BLANK, Line, indented, line
from internal.port.translator.liveness import assigned, needed
from internal.port.translator.program import Program, Symbol
from internal.port.translator.prose import Prose
from internal.port.translator.source import Untranslatable, is_docstring
from internal.port.translator.types import BOOL, ERROR, INT, NOTHING, Type
from internal.xref.anchors import INVARIANT

SPRINTF = re.compile(r'(fmt\.Sprintf\()("[^"]*",) (.*)')

type Names = frozenset[str]


class Body:
    def __init__(self, program: Program, prose: Prose, function: Symbol) -> None:
        assert isinstance(function.node, ast.FunctionDef)
        self.program, self.prose, self.function = program, prose, function
        self.source = function.source
        self.go = Expressions(program, function)
        self.go.variables.update(program.parameters(function))
        self.result = program.type_of(function).parts[-1]
        first, *others = function.node.body
        self.statements = others if is_docstring(first) else [first, *others]
        self.done = first.end_lineno or 0 if is_docstring(first) else function.node.lineno
        """The last line of Python whose comment has been written."""

    def lines(self) -> list[Line]:
        return self.block(self.statements, frozenset()) if self.statements else []

    def block(self, statements: Sequence[ast.stmt], after: Names) -> list[Line]:
        """`after` is what the code that follows the block needs."""
        lines: list[Line] = []
        for position, statement in enumerate(statements):
            lines += self.comments_before(statement.lineno)
            lines += self.statement(statement, needed(statements[position + 1 :], after))
        # Comments below the last statement belong to the block if they are indented with it.
        end = max(self.done, statements[-1].end_lineno or 0) + 1
        while (comment := self.source.comments.get(end)) and comment.is_alone:
            if comment.column != statements[0].col_offset:
                break
            end += 1
        lines += self.comments_before(end)
        return indented(lines[1:] if lines[:1] == [BLANK] else lines)

    def scope(self, statements: Sequence[ast.stmt], after: Names) -> list[Line]:
        self.go.variables = self.go.variables.new_child()
        lines = self.block(statements, after)
        self.go.variables = self.go.variables.parents
        return lines

    def comments_before(self, end: int) -> Iterator[Line]:
        """The comments and blank lines that have not been written yet."""
        numbers, self.done = range(self.done + 1, end), max(self.done, end - 1)
        texts = [(n, self.source.lines[n - 1].strip()) for n in numbers]
        for is_prose, run in groupby(
            texts, lambda t: t[1][:1] == "#" and not INVARIANT.match(t[1])
        ):
            group = list(run)
            if is_prose:
                yield from self.prose.comment(" ".join(t[2:] for _, t in group), group[0][0])
                continue
            for number, text in group:
                if match := INVARIANT.match(text):
                    go = self.invariant(match[1])
                    yield line(f"// invariant: {go} // C:{match[2]}", origin=number)
                elif not text:
                    yield BLANK

    def invariant(self, python: str) -> str:
        """It is only a comment, so it may go beyond the subset. Then it stays as Python."""
        try:
            return self.go.convert(ast.parse(python, mode="eval").body, BOOL)
        except Untranslatable:
            return f"`{python}`"

    def marked(self, go: str, node: ast.stmt) -> Line:
        """A line of code, with the anchor or the mark that ends the Python's."""
        mark = self.prose.reword(self.source.mark(node.lineno))
        return line(go, mark and f"// {mark}", origin=node.lineno)

    def statement(self, node: ast.stmt, after: Names) -> list[Line]:
        match node:
            case ast.If() | ast.While(orelse=[]):
                return self.compound(node, after)
            case ast.Assign([ast.Tuple(targets)], value):
                return self.assignment(node, targets, value)
            case ast.Assign([target], value):
                return self.assignment(node, [target], value)
            case ast.Delete([ast.Name(id=name)]):
                # Go counts no references, but a port that does needs to know where.
                mark = self.source.mark(node.lineno)
                note = f"// {mark} releases {names.local(name)}"
                return [line(note, origin=node.lineno)] if mark.startswith("C:") else []
        return [self.marked(self.simple(node), node)]

    def simple(self, node: ast.stmt) -> str:
        match node:
            case ast.Return(value):
                return f"return {', '.join(self.go.results(value, self.result))}".strip()
            case ast.Break():
                return "break"
            case ast.AnnAssign(ast.Name(id=name), annotation, ast.expr() as value):
                type = self.program.annotation(annotation, self.function)
                return self.declaration(name, type, self.go.convert(value, type))
            case ast.AugAssign(target, ast.Add() | ast.Sub() as op, value):
                sign, amount = OPERATORS[op.__class__][0], self.go.convert(value, INT)
                place = self.go.convert(target, INT)
                return f"{place}{sign * 2}" if amount == "1" else f"{place} {sign}= {amount}"
            case ast.Delete([ast.Attribute() as target]):
                return f"{self.go.value(target).go} = nil"
            case ast.Expr(ast.Call(ast.Attribute(ast.Name() as holder, "append"), [item])):
                items = self.go.value(holder)
                added = self.go.convert(item, items.type.parts[0], 2)
                return f"{items.go} = append({items.go}, {added})"
            case ast.Expr(ast.Call() as call):
                called = self.go.value(call)
                return f"_ = {called.go}" if called.type == ERROR else called.go
        raise self.source.refuse(node)

    def declaration(self, name: str, type: Type, go: str) -> str:
        if name in self.go.variables:
            self.set_type(name, type)
            return f"{names.local(name)} = {go}"
        self.go.variables[name] = type
        if go.endswith(f".({self.go.spell(type)})"):
            return f"{names.local(name)} := {go}"
        return self.var(name) + ("" if go == "nil" else f" = {go}")

    def var(self, name: str) -> str:
        return f"var {names.local(name)} {self.go.spell(self.go.variables[name] or NOTHING)}"

    def set_type(self, name: str, type: Type) -> None:
        scopes, innermost = self.go.variables.maps, self.go.variables.maps[0]
        scope = next((scope for scope in scopes if name in scope), innermost)
        scope[name] = scope.get(name) or type

    def assignment(self, node: ast.stmt, targets: list[ast.expr], value: ast.expr) -> list[Line]:
        variables = self.go.variables
        named = [t.id for t in targets if isinstance(t, ast.Name) and t.id != "_"]
        new = [name for name in named if name not in variables]
        # `:=` would hide a variable of an outer block behind a new one.
        is_short = bool(new) and all(name in new or name in variables.maps[0] for name in named)

        if len(targets) == 1 and all(map(variables.get, named)):
            go = self.go.convert(value, self.go.value(targets[0]).type)
        else:
            given = self.go.value(value)
            if len(given.type.values) != len(targets):
                raise self.source.refuse(node, "each result needs a variable of its own")
            go = given.go
            for target, type in zip(targets, given.type.values, strict=True):
                if isinstance(target, ast.Name) and target.id in named:
                    self.set_type(target.id, type)

        places = ("_" if ast.unparse(t) == "_" else self.go.value(t).go for t in targets)
        declared = [] if is_short else [line(self.var(name)) for name in new]
        sign = ":=" if is_short else "="
        # A message that is too long for one line of Python is so for one of Go.
        is_long = value.lineno > node.lineno
        first, *rest = parts.groups() if is_long and (parts := SPRINTF.fullmatch(go)) else [go]
        start = self.marked(f"{', '.join(places)} {sign} {first}", node)
        return [*declared, start, *indented(map(line, rest))]

    def compound(self, node: ast.If | ast.While, after: Names) -> list[Line]:
        """A variable that is first assigned inside, and needed afterwards, is declared ahead."""
        ahead = (assigned(node) & after).difference(self.go.variables)
        self.go.variables.update(dict.fromkeys(ahead))
        if isinstance(node, ast.While):
            lines = [*self.heading("for", node), *self.scope(node.body, needed([node], after))]
        else:
            lines = self.branches("if", node, after)
        # By Go's custom, the error comes last.
        order = sorted(ahead, key=lambda name: (self.go.variables[name] == ERROR, name))
        return [*(line(self.var(name)) for name in order), *lines, line("}")]

    def branches(self, keyword: str, node: ast.If, after: Names) -> list[Line]:
        self.go.variables = self.go.variables.new_child()
        lines = [*self.heading(keyword, node), *self.scope(node.body, after)]
        match node.orelse:
            case [ast.If() as other] if other.col_offset == node.col_offset:
                lines += self.branches("} else if", other, after)
            case [_, *_]:
                lines += line("} else {"), *self.scope(node.orelse, after)
        self.go.variables = self.go.variables.parents
        return lines

    def heading(self, keyword: str, node: ast.If | ast.While) -> list[Line]:
        match node.test:
            case ast.Compare(ast.NamedExpr(target, value), ops, others) if keyword != "for":
                start = self.assignment(node, [target], value)[-1].cells[0]
                test = self.go.convert(ast.Compare(target, ops, others), BOOL)
                return [self.marked(f"{keyword} {start}; {test} {{", node)]
            case ast.BoolOp(op, operands) if operands[0].lineno != operands[-1].lineno:
                sign, precedence = OPERATORS[type(op)]
                first, *rest, last = (self.go.operand(x, BOOL, precedence, 2) for x in operands)
                following = [*(line(f"{part} {sign}") for part in rest), line(f"{last} {{")]
                return [self.marked(f"{keyword} {first} {sign}", node), *indented(following)]
        return [self.marked(f"{keyword} {self.go.convert(node.test, BOOL)} {{", node)]
