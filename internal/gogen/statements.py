"""A function's body: a Go statement for each of Python's."""

import ast
import re
from collections.abc import Sequence

from internal.gogen import names
from internal.gogen.comments import Comments
from internal.gogen.expressions import FORMS, OPERATORS, Expressions, Value
from internal.gogen.layout import BLANK, Line, block, indented, line
from internal.gogen.program import in_objects
from internal.gogen.types import BOOL, ERROR, INT, NOTHING, Type
from internal.gogen.variables import Names, assigned, needed
from internal.mirror.syntax import is_docstring

SPRINTF = re.compile(r'(fmt\.Sprintf\()("[^"]*",) (.*)')


class Body:
    """Wherever it is a parameter, `after` holds the variables that the following code needs."""

    def __init__(self, go: Expressions, comments: Comments) -> None:
        self.go, self.comments, self.variables = go, comments, go.variables
        self.program, self.function = go.program, go.owner

    def lines(self) -> list[Line]:
        for name, type in self.program.parameters(self.function).items():
            self.variables.declare(name, type)
        statements = [node for node in self.function.body if not is_docstring(node)]
        return self.block(statements, frozenset()) if statements else []

    def block(self, statements: Sequence[ast.stmt], after: Names) -> list[Line]:
        lines: list[Line] = []
        for position, statement in enumerate(statements):
            lines += self.comments.before(statement.lineno)
            lines += self.statement(statement, needed(statements[position + 1 :], after))
        lines += self.comments.after(statements[-1])
        return indented(lines[1:] if lines[:1] == [BLANK] else lines)

    def inner_block(self, statements: Sequence[ast.stmt], after: Names) -> list[Line]:
        with self.variables.inner_block():
            return self.block(statements, after)

    def statement(self, node: ast.stmt, after: Names) -> list[Line]:
        match node:
            case ast.If() | ast.While(orelse=[]):
                return self.compound(node, after)
            case ast.Assign([ast.Tuple(targets)], value):
                return self.assignment(node, targets, value)
            case ast.Assign([ast.Name(id=name)], ast.Name(id="NULL")) if name not in after:
                return []  # It only keeps the host from holding on to a borrowed object.
            case ast.Assign([ast.Attribute() as field], ast.Call(ast.Name(id=name), [])) if (
                name in self.program.fields
            ):
                return self.inner_struct(node, field)
            case ast.Assign([ast.Attribute() as field], value) if self.go.is_ports_field(field):
                return [self.comments.marked(node, self.go.accessor("Set", field, value))]
            case ast.Assign([target], value) if not is_replacement(target, value):
                return self.assignment(node, [target], value)
        return [self.comments.marked(node, self.simple(node))]

    def simple(self, node: ast.stmt) -> str:
        match node:
            case ast.Return(value):
                wanted = self.program.type_of(self.function).parts[-1]
                return f"return {', '.join(self.go.results(value, wanted))}".strip()
            case ast.Break():
                return "break"
            case ast.AnnAssign(ast.Name(id=name), annotation, ast.expr() as value):
                type = self.program.annotation(annotation, self.function)
                return self.declaration(name, type, self.go.convert(value, type))
            case ast.AugAssign(target, ast.Add() | ast.Sub() as op, value):
                sign, amount = OPERATORS[op.__class__][0], self.go.convert(value, INT)
                place = self.go.convert(target, INT)
                return f"{place}{sign * 2}" if amount == "1" else f"{place} {sign}= {amount}"
            case ast.Delete([ast.Name() as variable]):
                return self.dropped(self.go.reference(variable))
            case ast.Delete([ast.Attribute() as target]) if self.go.is_ports_field(target):
                return self.go.accessor("Clear", target)
            case ast.Delete([ast.Attribute() as target]):
                return self.cleared(target)
            case ast.Assign([target], ast.Call(args=[_] | [_, ast.Name(id="NULL")])):
                return self.cleared(target)
            case ast.Assign([target], ast.Call(args=[_, new])):
                old, function = self.go.value(target), in_objects("SetRef", self.go.package)
                return f"{function}(&{old.go}, {self.go.convert(new, old.type, 2)})"
            case ast.Expr(ast.Call(ast.Attribute(ast.Name() as holder, "append"), [item])):
                items = self.go.value(holder)
                added = self.go.convert(item, items.type.parts[0], 2)
                return f"{items.go} = append({items.go}, {added})"
            case ast.Expr(ast.Call() as call):
                called = self.go.value(call)
                return self.dropped(called) if self.is_owned(call, called.type) else called.go
        raise self.go.refuse(node)

    def is_owned(self, call: ast.expr, result: Type) -> bool:
        """Whether one of a call's results is a reference that the caller must drop."""
        if isinstance(call, ast.Call) and self.program.is_counted(result):
            return self.go.symbol(call.func).ownership.result != "borrowed"
        return result == ERROR

    def dropped(self, value: Value) -> str:
        function = "ErrClear" if value.type == ERROR else "Decref"
        return f"{in_objects(function, self.go.package)}({value.go})"

    def cleared(self, target: ast.expr) -> str:
        place = self.go.value(target)
        function = in_objects(f"Clear{FORMS.get(place.type.kind, '')}", self.go.package)
        return f"{function}(&{place.go})"

    def inner_struct(self, node: ast.Assign, field: ast.Attribute) -> list[Line]:
        """A struct that in the C is part of an object. One from a free list still has its own."""
        place = self.go.value(field).go
        heading = self.comments.marked(node, f"if {place} == nil {{")
        return block(heading, [line(f"{place} = {self.go.value(node.value).go}")])

    def declaration(self, name: str, type: Type, value: str) -> str:
        is_new = name not in self.variables
        self.variables.declare(name, type)
        if not is_new:
            return f"{names.local(name)} = {value}"
        if value.endswith(f".({self.go.spell(type)})") or "GenCast(" in value:
            return f"{names.local(name)} := {value}"
        return self.var(name) if value == "nil" else f"{self.var(name)} = {value}"

    def var(self, name: str) -> str:
        return f"var {names.local(name)} {self.go.spell(self.variables.type_of(name) or NOTHING)}"

    def assignment(self, node: ast.stmt, targets: list[ast.expr], value: ast.expr) -> list[Line]:
        named = [t.id for t in targets if isinstance(t, ast.Name) and t.id != "_"]
        new = [name for name in named if name not in self.variables]
        is_short = bool(new) and not any(map(self.variables.is_outer, named))

        if len(targets) == 1 and all(map(self.variables.type_of, named)):
            go = self.go.convert(value, self.go.value(targets[0]).type)
        else:
            go = self.giving_types(node, targets, value)
        # A message that is too long for one line of Python is so for one of Go.
        is_long = value.lineno > node.lineno
        first, *rest = parts.groups() if is_long and (parts := SPRINTF.fullmatch(go)) else [go]

        places = ", ".join("_" if ast.unparse(t) == "_" else self.go.value(t).go for t in targets)
        start = self.comments.marked(node, f"{places} {':=' if is_short else '='} {first}")
        declarations = [] if is_short else [line(self.var(name)) for name in new]
        return [*declarations, start, *indented(map(line, rest))]

    def giving_types(self, node: ast.stmt, targets: list[ast.expr], value: ast.expr) -> str:
        """The Go for a value from which its variables take their types."""
        given = self.go.value(value)
        if len(given.type.values) != len(targets):
            raise self.go.refuse(node, "each result needs a variable of its own")
        for target, type in zip(targets, given.type.values, strict=True):
            if ast.unparse(target) == "_" and self.is_owned(value, type):
                raise self.go.refuse(node, "a reference must be kept, and dropped with `del`")
            if isinstance(target, ast.Name) and target.id != "_":
                self.variables.declare(target.id, type)
        return given.go

    def compound(self, node: ast.If | ast.While, after: Names) -> list[Line]:
        """A variable that is first assigned inside, and needed afterwards, is declared ahead."""
        ahead = sorted(name for name in assigned(node) & after if name not in self.variables)
        for name in ahead:
            self.variables.declare(name)
        if isinstance(node, ast.While):
            lines = self.heading("for", node) + self.inner_block(node.body, needed([node], after))
        else:
            lines = self.branches("if", node, after)
        ahead.sort(key=lambda name: self.variables.type_of(name) == ERROR)  # as is Go's custom
        return [*(line(self.var(name)) for name in ahead), *lines, line("}")]

    def branches(self, keyword: str, node: ast.If, after: Names) -> list[Line]:
        with self.variables.inner_block():  # for a variable that the test assigns
            lines = self.heading(keyword, node) + self.inner_block(node.body, after)
            match node.orelse:
                case [ast.If() as other] if other.col_offset == node.col_offset:
                    lines += self.branches("} else if", other, after)
                case [_, *_]:
                    lines += line("} else {"), *self.inner_block(node.orelse, after)
            return lines

    def heading(self, keyword: str, node: ast.If | ast.While) -> list[Line]:
        match node.test:
            case ast.Compare(ast.NamedExpr(target, value), ops, others) if keyword != "for":
                start = self.assignment(node, [target], value)[-1].cells[0]
                tests = [f"{start}; {self.go.convert(ast.Compare(target, ops, others), BOOL)}"]
            case ast.BoolOp(op, operands) if operands[0].lineno != operands[-1].lineno:
                sign, precedence = OPERATORS[type(op)]
                *parts, last = (self.go.operand(part, BOOL, precedence, 2) for part in operands)
                tests = [*(f"{part} {sign}" for part in parts), last]
            case test:
                tests = [self.go.convert(test, BOOL)]
        first, *rest = *tests[:-1], f"{tests[-1]} {{"
        return [self.comments.marked(node, f"{keyword} {first}"), *indented(map(line, rest))]


def is_replacement(target: ast.expr, value: ast.expr) -> bool:
    """`x = Py_CLEAR(x)` or `x = Py_XSETREF(x, new)`, which drop what `x` held."""
    match value:
        case ast.Call(ast.Name(id="Py_CLEAR" | "Py_XSETREF"), [old, *_]):
            return ast.unparse(old) == ast.unparse(target)
    return False
