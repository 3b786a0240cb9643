"""The generated part of the replay: it finds structs, fields and functions by their names.

This is what lets the hand-written part do without reflection.
"""

import ast
from collections.abc import Iterable, Iterator

from attrs import evolve

from internal.port.translator import names
from internal.port.translator.layout import Line, indented, line, separated
from internal.port.translator.program import Program, Role, Symbol
from internal.port.translator.types import Kind, Type

PACKAGE = "replay"


def binding_lines(program: Program) -> list[Line]:
    functions = [symbol for symbol in program.symbols.values() if symbol.role is Role.FUNCTION]
    own = [symbol for symbol in functions if not symbol.is_runtime]
    members = (symbol for symbol in program.symbols.values() if symbol.role is Role.MEMBER)
    return separated(
        [
            table("constants", ((program.go_name(s), name(program, s)) for s in members)),
            table("makers", makers(program)),
            describe(program),
            is_nil(program),
            table("entries", entries(program, own)),
            invoke(program, own),
            *(answer(program, symbol) for symbol in functions if symbol.is_runtime),
        ]
    )


def name(program: Program, symbol: Symbol) -> str:
    return program.qualified(symbol, PACKAGE)


def block(heading: str, lines: Iterable[Line]) -> list[Line]:
    return [line(heading), *indented(lines), line("}")]


def table(variable: str, rows: Iterator[tuple[str, str]]) -> list[Line]:
    """As assignments, which gofmt does not align."""
    assignments = (line(f'{variable}["{key}"] = {value}') for key, value in rows)
    return block("func init() {", assignments)


def makers(program: Program) -> Iterator[tuple[str, str]]:
    for struct in program.structs:
        kind = f"Kind: objects.Kind{struct.name}" if program.base(struct) is not struct else ""
        made = f"&{name(program, struct)}{{{kind}}}"
        yield program.go_name(struct), f"func() any {{ return {made} }}"


def describe(program: Program) -> list[Line]:
    cases = []
    for struct in (struct for struct in program.structs if program.base(struct) is struct):
        fields = dict.fromkeys(field.go for field in program.fields[struct.name].values())
        kinds = ", ".join(f'"{kind.name}"' for kind in program.subclasses(struct))
        kind = f"[]string{{{kinds}}}[o.Kind]" if kinds else f'"{program.go_name(struct)}"'
        rows = (line(f'at("{field}", &o.{field}),') for field in fields)
        body = block(f"return {kind}, []field{{", rows)
        cases += line(f"case *{name(program, struct)}:"), *indented(body)
    switch = [line("switch o := o.(type) {"), *cases, line("}"), line("return describeOther(o)")]
    return block("func describe(o any) (string, []field) {", switch)


def is_nil(program: Program) -> list[Line]:
    structs = (
        name(program, struct) for struct in program.structs if program.base(struct) is struct
    )
    cases = [line("case nil,"), *indented(line(f"(*{struct})(nil),") for struct in structs)]
    cases[-1] = evolve(cases[-1], cells=(cases[-1].cells[0][:-1] + ":",))
    switch = [line("switch o {"), *cases, *indented([line("return true")]), line("}")]
    return block("func isNil(o any) bool {", [*switch, line("return false")])


def entries(program: Program, functions: list[Symbol]) -> Iterator[tuple[str, str]]:
    """A function that is in a type's table is called through that, as `CLASS FUNCTION`."""
    for symbol in program.symbols.values():
        go = program.go_name(symbol)
        if symbol in functions and go[0].isupper() and not symbol.type_parameters:
            if not names.is_method(symbol.name):
                yield go, name(program, symbol)
        elif symbol.role is Role.VALUE and go[0].isupper():
            if (type := program.type_of(symbol)).kind is not Kind.STRUCT:
                continue
            for function, path in slots(
                program, ast.Name(symbol.name), type, name(program, symbol)
            ):
                yield f"{type.parts[0].name} {function}", path


def slots(program: Program, node: ast.expr, type: Type, path: str) -> Iterator[tuple[str, str]]:
    """Each function that a table holds, with the Go that finds it there."""
    match node:
        case ast.Name(id=name) if type.kind is Kind.FUNCTION:
            yield program.go_name(program.symbols[name]), path
        case ast.Name(id=name):
            yield from slots(program, getattr(program.symbols[name].node, "value"), type, path)  # noqa: B009
        case ast.Tuple(rows):
            for number, row in enumerate(rows):
                yield from slots(program, row, type.parts[0], f"{path}[{number}]")
        case ast.Call(args=arguments, keywords=keywords):
            fields = program.fields[type.name]
            given = {k.arg or "": k.value for k in keywords} | dict(
                zip(fields, arguments, strict=False)
            )
            for key, value in given.items():
                yield from slots(program, value, fields[key].type, f"{path}.{fields[key].go}")


def invoke(program: Program, functions: list[Symbol]) -> list[Line]:
    """A case for each signature."""
    described = [Type(Kind.STRUCT, struct.name) for struct in program.structs]
    objects = [t for t in described if program.symbols[t.name] in program.object_structs]
    cases: dict[str, list[Line]] = {}
    for function in functions:
        generic = program.type_of(function)
        instances = [generic.given({p: t}) for p in function.type_parameters for t in objects]
        for type in map(lambda type: shared(program, type), instances or [generic]):
            *parameters, result = type.parts
            call = f"f({', '.join(taken(program, t, n) for n, t in enumerate(parameters))})"
            body = [f"return pack({call})"] if result.values else [call, "return nil"]
            cases[program.spell(type, PACKAGE)] = indented(map(line, body))
    lines = [part for type, body in cases.items() for part in (line(f"case {type}:"), *body)]
    switch = [line("switch f := f.(type) {"), *lines, line("}"), line('panic("unknown signature")')]
    return block("func invoke(f any, values []any) []any {", switch)


def shared(program: Program, type: Type) -> Type:
    """The same type, with one name for each struct."""
    parts = tuple(shared(program, part) for part in type.parts)
    is_struct = type.kind is Kind.STRUCT
    return evolve(
        type,
        parts=parts,
        name=program.base(program.symbols[type.name]).name if is_struct else type.name,
    )


def taken(program: Program, type: Type, position: int) -> str:
    if type.kind is Kind.VARIADIC:
        return taken(program, evolve(type, kind=Kind.SLICE), position) + "..."
    return f"as[{program.spell(type, PACKAGE)}](values, {position})"


def answer(program: Program, function: Symbol) -> list[Line]:
    """The player's method for a function of the runtime."""
    go, parameters = program.go_name(function), program.parameters(function)
    results = program.type_of(function).parts[-1].values
    call = f"p.answer({', '.join([f'"{go}"', *map(names.local, parameters)])})"
    returned = ", ".join(taken(program, type, position) for position, type in enumerate(results))
    body = [f"values := {call}", f"return {returned}"] if results else [call]
    return block(f"func (p *player) {go}{program.signature(function, PACKAGE)} {{", map(line, body))
