"""The generated part of the replay: it finds structs, fields and functions by their names.

This is what lets the hand-written part do without reflection.
"""

import ast
from collections.abc import Iterable, Iterator

from attrs import evolve

from internal.gogen import names
from internal.gogen.kinds import shared_slots
from internal.gogen.layout import Line, block, indented, line, separated
from internal.gogen.program import Program
from internal.gogen.symbols import Role, Symbol
from internal.gogen.types import Kind, Type

PACKAGE = "replay"

type Rows = Iterator[tuple[str, str]]
"""Keys, and the Go for their values."""


class Bindings:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.functions = [f for f in program.having(Role.FUNCTION) if not f.is_runtime]
        self.structs = [struct for struct in program.structs if program.base(struct) is struct]
        self.go_types = [*self.structs, *filter(program.needs_cast, program.structs)]

    def lines(self) -> list[Line]:
        members = self.program.having(Role.MEMBER)
        return separated(
            [
                [line("// This file is generated from the translated code's declarations.")],
                fill("constants", ((self.program.go_name(m), self.name(m)) for m in members)),
                fill("makers", self.makers()),
                fill("entries", self.entries()),
                self.describe(),
                self.is_nil(),
                self.invoke(),
                *(self.answer(f) for f in self.program.having(Role.FUNCTION) if f.is_runtime),
            ]
        )

    def name(self, symbol: Symbol) -> str:
        return self.program.qualified(symbol, PACKAGE)

    def makers(self) -> Rows:
        for struct in self.program.structs:
            made = self.program.new(struct, PACKAGE)
            yield self.program.go_name(struct), f"func() any {{ return {made} }}"

    def entries(self) -> Rows:
        """A function that is in a type's table is called through that, as `CLASS FUNCTION`."""
        for function in self.functions:
            go = self.program.go_name(function)
            if go[0].isupper() and not (function.type_parameters or names.is_method(function.name)):
                yield go, self.name(function)
        for table in self.program.having(Role.VALUE):
            type = self.program.type_of(table)
            if type.kind is Kind.STRUCT and self.program.go_name(table)[0].isupper():
                for go, path in self.slots(ast.Name(table.name), type, self.name(table)):
                    yield f"{type.parts[0].name} {go}", path

    def slots(self, node: ast.expr | None, type: Type, path: str) -> Rows:
        """Each function that a table holds, with the Go that finds it there."""
        match node:
            case ast.Name(id=name) if type.kind is Kind.FUNCTION:
                yield self.program.go_name(self.program.symbols[name]), path
            case ast.Name(id=name):
                yield from self.slots(self.program.symbols[name].value, type, path)
            case ast.Tuple(rows):
                for number, row in enumerate(rows):
                    yield from self.slots(row, type.parts[0], f"{path}[{number}]")
            case ast.Call():
                for field, value in self.program.initializers(node, type):
                    yield from self.slots(value, field.type, f"{path}.{field.go}")

    def describe(self) -> list[Line]:
        cases = {}
        for struct in self.structs:
            fields = dict.fromkeys(field.go for field in self.program.fields[struct.name].values())
            kinds = ", ".join(f'"{kind.name}"' for kind in self.program.subclasses(struct))
            label = f"[]string{{{kinds}}}[o.Kind]" if kinds else f'"{self.program.go_name(struct)}"'
            rows = (line(f'at("{field}", &o.{field}),') for field in fields)
            cases[f"*{self.name(struct)}"] = block(f"return {label}, []field{{", rows)
        body = [*switch("o := uncast(o).(type)", cases), line("return describeOther(o)")]
        return block("func describe(o any) (class string, fields []field) {", body)

    def is_nil(self) -> list[Line]:
        nils = ", ".join(f"(*{self.name(struct)})(nil)" for struct in self.go_types)
        body = [*switch("o", {f"nil, {nils}": [line("return true")]}), line("return false")]
        return block("func isNil(o any) bool {", body)

    def invoke(self) -> list[Line]:
        """A case for each signature."""
        cases = {}
        for type in self.signatures():
            *parameters, result = type.parts
            call = f"f({self.taken(parameters)}){'.AsObject()' * self.program.is_shared(result)}"
            body = [f"return pack({call})"] if result.values else [call, "return nil"]
            cases[self.program.spell(self.unaliased(type), PACKAGE)] = list(map(line, body))
        lines = [*switch("f := f.(type)", cases), line('panic("unknown signature")')]
        return block("func invoke(f any, values []any) []any {", lines)

    def signatures(self) -> Iterator[Type]:
        objects = list(filter(self.program.is_counted, map(self.program.type_of, self.go_types)))
        for function in self.functions:
            type = self.program.type_of(function)
            for argument in objects:
                yield type.given(dict.fromkeys(function.type_parameters, argument))
        for cls, function in shared_slots(self.program):
            type = self.program.type_of(function)
            yield evolve(type, parts=(Type(Kind.STRUCT, cls), *type.parts[1:]))

    def unaliased(self, type: Type) -> Type:
        """The same type, with one name for each struct."""
        if type.kind is Kind.STRUCT:
            return self.program.type_of(self.program.go_struct(type))
        return evolve(type, parts=tuple(map(self.unaliased, type.parts)))

    def taken(self, types: Iterable[Type]) -> str:
        """The Go that takes one of each type from `values`."""
        found = []
        for position, type in enumerate(types):
            spread = "..." if type.kind is Kind.VARIADIC else ""
            spelled = self.program.spell(type, PACKAGE).replace("...", "[]")
            found.append(f"as[{spelled}](values, {position}){spread}")
        return ", ".join(found)

    def answer(self, function: Symbol) -> list[Line]:
        """The player's method for a function of the runtime."""
        go, parameters = self.program.go_name(function), self.program.parameters(function)
        arguments = ", ".join([f'"{go}"', *map(names.local, parameters)])
        body = [f"p.answer({arguments})"]
        if results := self.program.type_of(function).parts[-1].values:
            body = [f"values := {body[0]}", f"return {self.taken(results)}"]
        signature = self.program.signature(function, PACKAGE)
        return block(f"func (p *player) {go}{signature} {{", map(line, body))


def fill(variable: str, rows: Iterable[tuple[str, str]]) -> list[Line]:
    return block("func init() {", (line(f'{variable}["{key}"] = {go}') for key, go in rows))


def switch(subject: str, cases: dict[str, list[Line]]) -> list[Line]:
    parts = (
        part for case, body in cases.items() for part in (line(f"case {case}:"), *indented(body))
    )
    return [line(f"switch {subject} {{"), *parts, line("}")]
