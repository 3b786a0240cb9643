"""What stands at the top level of a file: functions, structs, enums, constants and tables."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from internal.gogen import names
from internal.gogen.comments import Comments
from internal.gogen.expressions import Expressions
from internal.gogen.layout import BLANK, Line, block, line, separated
from internal.gogen.program import Program, in_objects
from internal.gogen.prose import Prose, uncapitalized, with_article
from internal.gogen.statements import Body
from internal.gogen.symbols import Field, Role, Symbol, is_enum, repeats_member
from internal.gogen.types import INT, Kind, Type
from internal.mirror import Source
from internal.mirror.syntax import documented, is_idle


def file_lines(program: Program, prose: Prose, source: Source) -> list[Line]:
    symbols = {s.node: s for s in program.symbols.values() if s.role is not Role.MEMBER}
    blocks, settings = [], []
    for node in source.tree.body:
        if node in symbols:
            blocks.append(Declaration(program, prose, symbols[node]).lines())
        elif not (is_idle(node) or repeats_member(node)):
            settings.append(hook_setting(program, source, node))
    if settings:
        comment = line("// init sets the hooks through which the other package calls this one.")
        blocks.append([comment, *block("func init() {", settings)])
    return separated(blocks)


def hook_setting(program: Program, source: Source, node: ast.stmt) -> Line:
    """`vm_hooks.GenClose = GenClose`, which is all that a file may do when it is loaded."""
    go = Expressions(program, Symbol("init", Role.FUNCTION, source, node, ""))
    match node:
        case ast.Assign([ast.Attribute() as hook], function):
            return line(f"{go.value(hook).go} = {go.value(function).go}", origin=node.lineno)
    raise source.refuse(node)


class Declaration:
    def __init__(self, program: Program, prose: Prose, symbol: Symbol) -> None:
        self.program, self.prose, self.symbol = program, prose, symbol
        self.go = Expressions(program, symbol)
        self.comments = Comments(prose, self.go)
        self.name = program.go_name(symbol)
        if parameters := ", ".join(symbol.type_parameters):
            self.name += f"[{parameters} {in_objects('Object', self.go.package)}]"

    def lines(self) -> list[Line]:
        match self.symbol.role:
            case Role.ALIAS:
                return self.alias()
            case Role.FUNCTION:
                lines = self.function()
            case Role.CLASS:
                lines = self.enum() if is_enum(self.symbol.node) else self.struct()
            case _:
                lines = self.value()
        # As in gopy, the citation comes last.
        citation = self.symbol.source.comments_above(self.symbol.node)
        return [*self.prose.paragraphs(self.prose.doc(self.symbol), *citation), *lines]

    def heading(self, go: str) -> Line:
        return line(go, origin=self.symbol.node.lineno, defines=self.symbol.name)

    def alias(self) -> list[Line]:
        """Go cannot name a list of results, so all that is left of one is its documentation."""
        spelled = self.go.spell(self.program.type_of(self.symbol))
        text = f"{self.name} means the results {spelled}: {uncapitalized(self.symbol.doc)}"
        return self.prose.paragraphs(text) if self.symbol.doc else []

    def function(self) -> list[Line]:
        program, symbol, receiver = self.program, self.symbol, ""
        if getattr(symbol.node, "decorator_list", None):
            raise self.go.refuse(symbol.node, "Go has no decorators")
        if names.is_method(symbol.name):
            first, type = next(iter(program.parameters(symbol).items()))
            # Any of the struct's names would do. Documentation lists it under this one.
            struct = program.symbols[type.name]
            holder = next(iter(program.subclasses(struct)), struct)
            receiver = f"({names.local(first)} *{program.go_name(holder)}) "
        signature = program.signature(symbol, self.go.package, skip=bool(receiver))
        heading = self.heading(f"func {receiver}{self.name}{signature} {{")
        return [heading, *Body(self.go, self.comments).lines(), line("}")]

    def enum(self) -> list[Line]:
        members: list[Line] = []
        for node, _ in documented(self.symbol.body):
            match node:
                case ast.Assign([ast.Name(id=name)], value):
                    number = f"= {self.go.convert(value, INT)}"
                    members += self.comments.member(node, names.exported(name), self.name, number)
                case _:
                    raise self.go.refuse(node, "an enum may hold only members")
        values = [line(f"// The values of {self.name}."), *block("const (", members, ")")]
        return [self.heading(f"type {self.name} int"), BLANK, *values]

    def struct(self) -> list[Line]:
        program, symbol = self.program, self.symbol
        if (base := program.base(symbol)) is not symbol:
            sign = " " if program.needs_cast(symbol) else " = "
            return [self.heading(f"type {self.name}{sign}{program.go_name(base)}")]

        head = [line(names.exported(base)) for base in symbol.bases]
        if symbol in program.object_structs:
            head.append(line("ObjectHead"))
        if program.subclasses(symbol):
            head.append(line("Kind", "Kind", "// ours: the C tells by the type object"))
        # Subclasses may have a field each under one Go name. That is one field, as in the C.
        namesakes = defaultdict(list)
        for field in program.fields[symbol.name].values():
            namesakes[field.go].append(field)
        body = [line for fields in namesakes.values() for line in self.field(fields)]
        return block(self.heading(f"type {self.name} struct {{"), separated([head, body]))

    def field(self, namesakes: list[Field]) -> Iterator[Line]:
        for field in (field for field in namesakes if field.doc):
            qualified = f"In {with_article(field.owner.name)}: {uncapitalized(field.doc)}"
            yield from self.prose.paragraphs(field.doc if field.owner is self.symbol else qualified)
        first = namesakes[0]
        yield from self.comments.member(first.node, first.go, self.go.spell(first.type))

    def value(self) -> list[Line]:
        type, value = self.program.type_of(self.symbol), self.symbol.value
        spelled = self.go.spell(type)
        match value:
            case None:
                return [self.heading(f"var {self.name} {spelled}")]
            case ast.Constant():
                # A number stays as it was written, which may be in hexadecimal.
                go = self.symbol.source.text_of(value) if type == INT else self.go.value(value).go
                return [self.heading(f"const {self.name} = {go}")]
            case ast.Call() if type.kind is Kind.STRUCT:
                slots = (self.comments.member(*slot) for slot in self.slots(type, value))
                heading = self.heading(f"var {self.name} = &{spelled.removeprefix('*')}{{")
                return block(heading, (line for slot in slots for line in slot))
            case ast.Tuple(items):
                return block(self.heading(f"var {self.name} = {spelled}{{"), self.rows(type, items))
        return [self.heading(f"var {self.name} = {self.go.convert(value, type)}")]

    def rows(self, table: Type, nodes: list[ast.expr]) -> Iterator[Line]:
        for node in nodes:
            if not isinstance(node, ast.Call):
                raise self.go.refuse(node, "a table's rows must be structs")
            slots = (f"{key} {go}" for _, key, go in self.slots(table.parts[0], node))
            yield from self.comments.member(node, f"{{{' '.join(slots).removesuffix(',')}}},")

    def slots(self, struct: Type, call: ast.Call) -> Iterator[tuple[ast.expr, str, str]]:
        for field, value in self.program.initializers(call, struct):
            arguments = dict(zip(field.owner.type_parameters, struct.parts, strict=True))
            yield value, f"{field.go}:", f"{self.go.convert(value, field.type.given(arguments))},"
