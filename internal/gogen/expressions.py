"""Expressions. What `None` means is taken from the type that is wanted of it."""

import ast
import json
from collections.abc import Sequence

from attrs import frozen

from internal.gogen import names
from internal.gogen.program import NIL, Program, in_objects
from internal.gogen.symbols import Field, Role, Symbol
from internal.gogen.types import BOOL, INT, NOTHING, OBJECT, STRING, Kind, Type
from internal.gogen.variables import Variables

OPERATORS: dict[type[ast.AST], tuple[str, int]] = {
    ast.Or: ("||", 1),
    ast.And: ("&&", 2),
    ast.Is: ("==", 3),
    ast.IsNot: ("!=", 3),
    ast.Eq: ("==", 3),
    ast.NotEq: ("!=", 3),
    ast.Lt: ("<", 3),
    ast.LtE: ("<=", 3),
    ast.Gt: (">", 3),
    ast.GtE: (">=", 3),
    ast.Add: ("+", 4),
    ast.Sub: ("-", 4),
    ast.BitOr: ("|", 4),
    ast.Mult: ("*", 5),
    ast.BitAnd: ("&", 5),
}
"""Each one's spelling and precedence in Go."""
COMPARISON, UNARY = 3, 6
FORMS = {Kind.ERROR: "Error", Kind.OPTIONAL_SLICE: "Items"}
"""How the name of a counting function ends, for a reference that in Go is no Object."""


@frozen
class Value:
    go: str
    type: Type


class Expressions:
    """Translates the expressions of one definition.

    gofmt leaves out the spaces around arithmetic that is nested in something else. `depth` counts
    that nesting as it does.
    """

    def __init__(self, program: Program, owner: Symbol) -> None:
        self.program, self.owner = program, owner
        self.refuse, self.package = owner.source.refuse, owner.source.package
        self.variables = Variables()

    def spell(self, type: Type) -> str:
        return self.program.spell(type, self.package)

    def convert(self, node: ast.expr, wanted: Type, depth: int = 1) -> str:
        """The Go for an expression, where a value of this type is wanted."""
        match node:
            case ast.Constant(value=None | True | False) if wanted.kind is Kind.OBJECT:
                return in_objects(f"{node.value!r}()", self.package)
            case ast.Constant(value=None) | ast.List([]):
                return "nil"
            case ast.Name(id=name) if name in NIL:
                return "nil"
            case ast.Name(id=name) if wanted.kind is Kind.CLASS and name not in self.variables:
                return in_objects(f"Kind{name}", self.package)
        value, program = self.value(node, depth), self.program
        match value.type.kind, wanted.kind:
            case Kind.OBJECT | Kind.STRUCT, Kind.STRUCT:
                return self.cast(value, wanted)
            case Kind.STRUCT, Kind.OBJECT if program.is_shared(value.type):
                return f"{value.go}.AsObject()"
            case Kind.VARIADIC, Kind.OPTIONAL_SLICE:  # With no arguments it would be nil.
                return f"append({self.spell(wanted)}{{}}, {value.go}...)"
            case Kind.FUNCTION, Kind.FUNCTION if ast.unparse(node) in self.variables:
                return value.go
            case Kind.FUNCTION, Kind.FUNCTION if self.symbol(node).type_parameters:
                return f"{value.go}[{self.spell(wanted.parts[0])}]"
            case Kind.FUNCTION, Kind.FUNCTION if self.differs(value.type.parts[0], wanted.parts[0]):
                return f"({self.spell(wanted.parts[0])}).{names.method(self.symbol(node).name)}"
            case Kind.BASIC, Kind.OBJECT if value.type.name in self.owner.type_parameters:
                return value.go
            case Kind.BASIC | Kind.ENUM | Kind.ERROR | Kind.SLICE, _ if wanted.is_object:
                raise self.refuse(node, f"in Go, {self.spell(value.type)} is not an Object")
        if Kind.BASIC in (wanted.kind, value.type.kind) and value.type != wanted:
            raise self.refuse(node, f"Go needs {self.spell(wanted)} here")
        return value.go

    def differs(self, given: Type, wanted: Type) -> bool:
        """Whether two structs have different types in Go."""
        are_structs = given.kind is wanted.kind is Kind.STRUCT
        return are_structs and self.program.go_struct(given) is not self.program.go_struct(wanted)

    def cast(self, value: Value, wanted: Type) -> str:
        """Where the C has a cast. If it narrows the type, mypy has seen a test of that."""
        is_shared = self.program.is_shared(wanted)
        if value.type.is_object:
            if is_shared:
                return f"{in_objects('GenCast', self.package)}({value.go})"
            return f"{value.go}.({self.spell(wanted)})"
        if not self.differs(value.type, wanted):
            return value.go
        return f"{value.go}.Gen()" if is_shared else f"({self.spell(wanted)})({value.go})"

    def value(self, node: ast.expr, depth: int = 1) -> Value:
        match node:
            case ast.Constant(value=bool(flag)):
                return Value(str(flag).lower(), BOOL)
            case ast.Constant(value=int(number)):
                return Value(str(number), INT)
            case ast.Constant(value=str(text)):
                return Value(quoted(text), STRING)
            case ast.JoinedStr():
                return self.formatted(node)
            case ast.Name(id=name) if type := self.variables.type_of(name):
                return Value(names.local(name), type)
            case ast.Attribute(value=holder) if not self.is_module(holder):
                return self.attribute(node, depth)
            case ast.Name() | ast.Attribute():
                return self.global_value(self.symbol(node))
            case ast.Subscript(items, ast.Name() | ast.Constant() as index) if self.value(
                items
            ).type.parts:
                whole = self.value(items)
                return Value(
                    f"{whole.go}[{self.convert(index, INT, depth + 1)}]", whole.type.parts[0]
                )
            case ast.UnaryOp(ast.Not(), operand):
                return Value("!" + self.operand(operand, BOOL, UNARY, depth), BOOL)
            case ast.UnaryOp(ast.USub(), ast.Constant(value=int(number))):
                return Value(str(-number), INT)
            case ast.BoolOp(op, operands):
                sign, precedence = OPERATORS[op.__class__]
                parts = (self.operand(part, BOOL, precedence, depth + 1) for part in operands)
                return Value(f" {sign} ".join(parts), BOOL)
            case ast.BinOp(left, _, right) | ast.Compare(left, [_], [right]) if operator(node):
                return self.binary(node, left, right, depth)
            case ast.Call(keywords=[]):
                return self.call(node, depth)
        raise self.refuse(node)

    def is_module(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and node.id not in self.variables

    def symbol(self, node: ast.expr) -> Symbol:
        name = f"{node.attr}Hook" if isinstance(node, ast.Attribute) else ast.unparse(node)
        if name not in self.program.symbols:
            raise self.refuse(node, "it is neither the mirror's nor the runtime's")
        return self.program.symbols[name]

    def global_value(self, symbol: Symbol) -> Value:
        go, type = self.program.qualified(symbol, self.package), self.program.type_of(symbol)
        if symbol.role is Role.FUNCTION and names.is_method(symbol.name):
            go = f"({self.spell(type.parts[0])}).{symbol.name}"
        return Value(go, type)

    def attribute(self, node: ast.Attribute, depth: int) -> Value:
        field = self.field(node)
        if self.is_ports_field(node):
            return Value(self.accessor("Get", node), field.type)
        value = self.value(node.value, depth)
        struct = self.program.type_of(self.program.base(field.owner))
        holder = self.cast(value, struct) if value.type.is_object else value.go
        return Value(f"{holder}.{field.go}{'()' if field.owner.is_runtime else ''}", field.type)

    def is_ports_field(self, node: ast.Attribute) -> bool:
        """Whether it belongs to a frame or a thread state that is the port's own."""
        return self.field(node).owner.name in self.program.handles

    def accessor(self, verb: str, node: ast.Attribute, *values: ast.expr) -> str:
        """The call that stands for such a field: `FrameSetPrevious(frame, prev)`."""
        field = self.field(node)
        arguments = [
            self.value(node.value, 2).go,
            *(self.convert(v, field.type, 2) for v in values),
        ]
        function = in_objects(f"{field.owner.name}{verb}{field.go}", self.package)
        return f"{function}({', '.join(arguments)})"

    def field(self, node: ast.Attribute) -> Field:
        """An object that has been tested for its type has the one struct with such a field."""
        holder, everyone = self.value(node.value).type, self.program.fields
        for fields in everyone.values() if holder.is_object else [everyone.get(holder.name, {})]:
            if node.attr in fields:
                return fields[node.attr]
        raise self.refuse(node, "the mirror declares no such field")

    def binary(self, node: ast.expr, left: ast.expr, right: ast.expr, depth: int) -> Value:
        sign, precedence = operator(node) or ("", 0)
        type = self.value(left).type
        type = type if precedence == COMPARISON or type.kind is Kind.ENUM else INT
        if (
            type.is_object
            and isinstance(node, ast.Compare)
            and not isinstance(node.ops[0], ast.Is | ast.IsNot)
        ):
            raise self.refuse(node, "Go compares objects only by identity")
        is_chain = (operator(left) or ("", 0))[1] == precedence
        first = self.operand(left, type, precedence, depth + (not is_chain))
        second = self.operand(
            right, type if precedence == COMPARISON else INT, precedence + 1, depth + 1
        )
        if precedence == COMPARISON:
            return Value(f"{first} {sign} {second}", BOOL)
        return Value(f"{first} {sign} {second}" if depth == 1 else f"{first}{sign}{second}", type)

    def operand(self, node: ast.expr, wanted: Type, least: int, depth: int) -> str:
        """An operand, in brackets if it binds less tightly than it must."""
        if (found := operator(node)) and found[1] < least:
            return f"({self.convert(node, wanted, max(depth - 1, 1))})"
        return self.convert(node, wanted, depth)

    def call(self, node: ast.Call, depth: int) -> Value:
        match node:
            case ast.Call(ast.Name(id="len"), [items]):
                return Value(f"len({self.value(items).go})", INT)
            case ast.Call(ast.Name(id="steal"), [ast.Name() as variable]):
                return self.value(variable)  # In Go, a variable keeps no reference.
            case ast.Call(ast.Attribute(value=holder)) if not self.is_module(holder):
                raise self.refuse(node, "the mirror calls no methods")
        symbol = self.symbol(node.func)
        if symbol.role is Role.OPTIONAL and (generic := self.memory_call(symbol, node, depth)):
            return generic
        function = self.global_value(symbol)
        if symbol.role is Role.TYPE_TEST:  # It looks at the kind, so it needs no cast.
            return Value(f"{function.go}({self.value(node.args[0], depth).go})", BOOL)
        if function.type.kind is Kind.STRUCT and not node.args:
            return Value(self.program.new(symbol, self.package), function.type)
        if function.type.kind is not Kind.FUNCTION:
            raise self.refuse(node)
        *parameters, result = function.type.parts
        arguments = self.arguments(node, parameters, depth + (len(node.args) > 1))
        if names.is_method(symbol.name):
            return Value(f"{arguments[0]}.{symbol.name}({', '.join(arguments[1:])})", result)
        return Value(f"{function.go}({', '.join(arguments)})", result)

    def memory_call(self, function: Symbol, call: ast.Call, depth: int) -> Value | None:
        """A call whose Go depends on the type of its first argument, if this is one."""
        go = self.program.qualified(function, self.package)
        match self.program.go_name(function), call.args:
            case "ObjectGCNew", [ast.Name(id=name)] if name in self.variables:
                (shared,) = (s for s in self.program.structs if self.program.subclasses(s))
                return Value(f"genGCNew({names.local(name)})", self.program.type_of(shared))
            case "ObjectGCNew", [cls]:
                struct = self.global_value(self.symbol(cls))
                return Value(f"{go}[{struct.go}]()", struct.type)
            case "Incref" | "NewRef" | "Visit" as name, [counted, *others]:
                value = self.reference(counted, depth)
                arguments = ", ".join([value.go, *(self.value(other).go for other in others)])
                type = value.type if name == "NewRef" else NOTHING
                return Value(f"{go}{FORMS.get(value.type.kind, '')}({arguments})", type)
            case "Clear" | "SetRef", _:
                raise self.refuse(call, "its result must be assigned to its first argument")
        return None

    def reference(self, node: ast.expr, depth: int = 1) -> Value:
        """What is to be counted, as the type that the memory manager must see."""
        if is_none(node) or self.program.is_shared(self.value(node).type):
            return Value(self.convert(node, OBJECT, depth), OBJECT)
        return self.value(node, depth)

    def arguments(self, call: ast.Call, parameters: Sequence[Type], depth: int) -> list[str]:
        given, wanted, spread = list(call.args), list(parameters), []
        if wanted and wanted[-1].kind is Kind.VARIADIC:
            rest = wanted.pop()
            match given[len(wanted) :]:
                case [ast.Starred(items)]:
                    spread, given = [f"{self.value(items).go}..."], given[:-1]
                case others:
                    wanted += rest.parts * len(others)
        if len(given) != len(wanted):
            raise self.refuse(call, "Go has no default arguments")
        return [*(self.convert(*pair, depth) for pair in zip(given, wanted, strict=True)), *spread]

    def formatted(self, node: ast.JoinedStr) -> Value:
        template, arguments = "", []
        for part in node.values:
            match part:
                case ast.Constant(value=str(text)):
                    template += text.replace("%", "%%")
                case ast.FormattedValue(inner, -1, None) if self.value(inner).type in (INT, STRING):
                    value = self.value(inner, 2)
                    template += "%d" if value.type == INT else "%s"
                    arguments.append(value.go)
                case _:
                    raise self.refuse(node, "only a plain int or str can be formatted")
        return Value(f"fmt.Sprintf({', '.join([quoted(template), *arguments])})", STRING)

    def results(self, node: ast.expr | None, wanted: Type) -> list[str]:
        """What a `return` gives. Beside an error, None is only a filler, and becomes nil."""
        if node is None or wanted == NOTHING:
            return []
        if not isinstance(node, ast.Tuple):
            return [self.convert(node, wanted)]
        fails = not is_none(node.elts[-1])
        pairs = zip(node.elts, wanted.values, strict=True)
        return ["nil" if fails and is_none(item) else self.convert(item, t) for item, t in pairs]


def operator(node: ast.expr) -> tuple[str, int] | None:
    match node:
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.Compare(ops=[op]):
            return OPERATORS.get(type(op))
    return None


def is_none(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
