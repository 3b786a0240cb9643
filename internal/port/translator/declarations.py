"""What stands at the top level of a file: functions, structs, enums, constants and tables."""

import ast
from collections.abc import Iterator
from itertools import groupby

from internal.port.translator import names
from internal.port.translator.expressions import Expressions, quoted
from internal.port.translator.layout import BLANK, Line, block, indented, line, separated
from internal.port.translator.program import (
    Field,
    Program,
    Role,
    Symbol,
    in_objects,
    is_enum,
    repeats_member,
)
from internal.port.translator.prose import Prose, parameter_names, uncapitalized, with_article
from internal.port.translator.source import Source, documented
from internal.port.translator.statements import Body
from internal.port.translator.types import INT, Kind, Type
from internal.xref.syntax import defined_name, is_idle


class Declarations:
    def __init__(self, program: Program, prose: Prose, source: Source) -> None:
        self.program, self.prose, self.source = program, prose, source

    def lines(self) -> list[Line]:
        symbols = {s.node: s for s in self.program.symbols.values() if s.role is not Role.MEMBER}
        blocks, settings = [], []
        for node in self.source.tree.body:
            if node in symbols:
                blocks.append(self.definition(symbols[node]))
            elif not (is_idle(node) or repeats_member(node)):
                settings.append(self.setting(node))
        if settings:
            comment = line("// init sets the hooks through which the other package calls this one.")
            blocks.append([comment, *block("func init() {", settings)])
        return separated(blocks)

    def setting(self, node: ast.stmt) -> Line:
        """`vm_hooks.GenClose = GenClose`, which is all that a file may do when it is loaded."""
        go = Expressions(self.program, Symbol("init", Role.FUNCTION, self.source, node, ""))
        match node:
            case ast.Assign([ast.Attribute() as hook], function):
                return line(f"{go.value(hook).go} = {go.value(function).go}", origin=node.lineno)
        raise self.source.refuse(node)

    def definition(self, symbol: Symbol) -> list[Line]:
        match symbol.role:
            case Role.ALIAS:
                return []
            case Role.FUNCTION:
                lines = self.function(symbol)
            case Role.CLASS:
                lines = self.enum(symbol) if is_enum(symbol.node) else self.struct(symbol)
            case _:
                lines = self.value(symbol)
        return [*self.doc(symbol), *lines]

    def doc(self, symbol: Symbol) -> list[Line]:
        """The doc comment. As in gopy, the citation comes last."""
        text = symbol.doc
        if symbol.role is Role.FUNCTION:
            text = parameter_names(text, self.program.parameters(symbol))
        described = self.prose.doc(self.program.go_name(symbol), text, symbol.role, symbol.name)
        marks = [] if symbol.is_runtime else self.source.comments_above(symbol.node)
        return self.prose.paragraphs(*described, *marks)

    def heading(self, go: str, symbol: Symbol) -> Line:
        return line(go, origin=symbol.node.lineno, defines=symbol.name)

    def marked(self, node: ast.stmt | ast.expr, *cells: str) -> Line:
        mark = self.prose.reword(self.source.mark(node.lineno))
        return line(*cells, mark and f"// {mark}", origin=node.lineno)

    def generic_name(self, symbol: Symbol) -> str:
        bound = in_objects("Object", self.source.package)
        parameters = ", ".join(symbol.type_parameters)
        return self.program.go_name(symbol) + (parameters and f"[{parameters} {bound}]")

    def function(self, symbol: Symbol) -> list[Line]:
        if getattr(symbol.node, "decorator_list", None):
            raise self.source.refuse(symbol.node, "Go has no decorators")
        name, skip = self.generic_name(symbol), 0
        if names.is_method(symbol.name):
            receiver, type = next(iter(self.program.parameters(symbol).items()))
            # Any of the struct's names would do. Documentation lists it under this one.
            struct = self.program.symbols[type.name]
            holder = self.program.go_name(next(iter(self.program.subclasses(struct)), struct))
            name, skip = f"({names.local(receiver)} *{holder}) {name}", 1
        signature = self.program.signature(symbol, self.source.package, skip)
        heading = self.heading(f"func {name}{signature} {{", symbol)
        return [heading, *Body(self.program, self.prose, symbol).lines(), line("}")]

    def enum(self, symbol: Symbol) -> list[Line]:
        name, go = self.program.go_name(symbol), Expressions(self.program, symbol)
        members = []
        for node, _ in documented(getattr(symbol.node, "body", [])):
            if not isinstance(node, ast.Assign):
                raise self.source.refuse(node, "an enum may hold only members")
            member = names.exported(defined_name(node) or "")
            members.append(self.marked(node, member, name, f"= {go.convert(node.value, INT)}"))
        heading = self.heading(f"type {name} int", symbol)
        comment = line(f"// The values of {name}.")
        return [heading, BLANK, comment, *block("const (", members, ")")]

    def struct(self, symbol: Symbol) -> list[Line]:
        program, name = self.program, self.generic_name(symbol)
        if (base := program.base(symbol)) is not symbol:
            return [self.heading(f"type {name} = {program.go_name(base)}", symbol)]

        head = [line(names.exported(base)) for base in symbol.bases]
        if symbol in program.object_structs:
            head.append(line("ObjectHead"))
        if program.subclasses(symbol):
            head.append(line("Kind", "Kind", "// ours: the C tells by the type object"))
        # Relatives may have a field each under one Go name. That is one field, as in the C.
        fields = list(program.fields[symbol.name].values())
        order = list(dict.fromkeys(field.go for field in fields))
        runs = groupby(sorted(fields, key=lambda f: order.index(f.go)), lambda f: f.go)
        body = [line for _, run in runs for line in self.field(symbol, list(run))]
        return block(self.heading(f"type {name} struct {{", symbol), separated([head, body]))

    def field(self, struct: Symbol, namesakes: list[Field]) -> list[Line]:
        lines = []
        for field in (field for field in namesakes if field.doc):
            whose = f"In {with_article(field.owner.name)}: "
            text = field.doc if field.owner is struct else whose + uncapitalized(field.doc)
            lines += self.prose.paragraphs(text)
        first = namesakes[0]
        type = self.program.spell(first.type, self.source.package)
        return [*lines, self.marked(first.node, first.go, type)]

    def value(self, symbol: Symbol) -> list[Line]:
        go, name = Expressions(self.program, symbol), self.program.go_name(symbol)
        type, value = self.program.type_of(symbol), symbol.value
        match value:
            case None:
                return [self.heading(f"var {name} {go.spell(type)}", symbol)]
            case ast.Constant() if type == INT:  # As it was written, which may be in hexadecimal.
                text = self.source.lines[value.lineno - 1][value.col_offset : value.end_col_offset]
                return [self.heading(f"const {name} = {text}", symbol)]
            case ast.Constant():
                return [self.heading(f"const {name} = {go.value(value).go}", symbol)]
            case ast.Call() if type.kind is Kind.STRUCT:
                rows = [self.marked(*slot) for slot in self.slots(go, type, value)]
                return block(self.heading(f"var {name} = &{go.spell(type)[1:]}{{", symbol), rows)
            case ast.Tuple([*items, ast.Starred(rest) as last]):
                rows = [self.marked(item, self.row(go, type.parts[0], item)) for item in items]
                heading = self.heading(f"var {name} = append({go.spell(type)}{{", symbol)
                return [heading, *indented(rows), self.marked(last, f"}}, {go.value(rest).go}...)")]
            case ast.Tuple(items):
                rows = [self.marked(item, self.row(go, type.parts[0], item)) for item in items]
                return block(self.heading(f"var {name} = {go.spell(type)}{{", symbol), rows)
        return [self.heading(f"var {name} = {go.convert(value, type)}", symbol)]

    def row(self, go: Expressions, type: Type, node: ast.expr) -> str:
        """A row of a table is a struct, or the name of a field."""
        match node:
            case ast.Constant(value=str(name)):
                return f"{quoted(names.field(name))},"
            case ast.Call():
                slots = " ".join(f"{key} {value}" for _, key, value in self.slots(go, type, node))
                return f"{{{slots.removesuffix(',')}}},"
        raise self.source.refuse(node)

    def slots(
        self, go: Expressions, struct: Type, call: ast.Call
    ) -> Iterator[tuple[ast.expr, str, str]]:
        for field, value in self.program.initializers(call, struct):
            arguments = dict(zip(field.owner.type_parameters, struct.parts, strict=True))
            yield value, f"{field.go}:", f"{go.convert(value, field.type.given(arguments))},"
