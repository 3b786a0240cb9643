"""Reads C source into the facts that the index holds."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence, Set

from attrs import evolve
from tree_sitter import Node

from internal import pin
from internal.cpython.ctext import sha256, split_lines
from internal.cpython.index import BYTECODES, GENOBJECT, CFile, Index, Kind, Symbol, fingerprint
from internal.cpython.indexing.logic import logic_lines
from internal.cpython.indexing.statements import statements
from internal.cpython.indexing.syntax import GENERATOR_HEAD, code_lines, parse, text_of
from internal.cpython.perimeter import load_perimeter

DEFINITIONS = {
    "function_definition": Kind.FUNCTION,
    "declaration": Kind.DATA,
    "expression_statement": Kind.DATA,
    "type_definition": Kind.TYPE,
    "struct_specifier": Kind.TYPE,
    "enum_specifier": Kind.TYPE,
    "preproc_def": Kind.MACRO,
    "preproc_function_def": Kind.MACRO,
}
CONTAINERS = ("preproc_if", "preproc_el", "linkage_specification", "declaration_list", "ERROR")
IDENTIFIER = re.compile(r"\b[A-Za-z_]\w*")
KEYWORDS = frozenset(
    re.findall(
        r"\w+",
        "if else while for do break continue goto return static inline const struct enum typedef "
        "void char int sizeof define include ifdef ifndef endif NULL",
    )
)
# In a comment or a string, a word with an underscore or an inner capital is taken for a name.
NAME = re.compile(r"\b(?=\w*(?:_|[a-z][A-Z]))[A-Za-z_]\w*")
INSTRUCTION = re.compile(r" +(?:[\w()]+ )*?(inst|op|label|macro)\((\w+)")


def build_index(texts: Mapping[str, str]) -> Index:
    return Index(pin.VERSION, {path: describe(path, text) for path, text in texts.items()})


def describe(path: str, text: str) -> CFile:
    """The span of every definition, and the detail of those inside the perimeter."""
    lines, code = split_lines(text), code_lines(text)
    found = instructions(code) if path == BYTECODES else definitions(path, parse(text))
    symbols = {symbol.name: symbol for symbol in sorted(found, key=lambda symbol: symbol.start)}
    if GENERATOR_HEAD in symbols:
        symbols = {name: with_head(symbol, lines) for name, symbol in symbols.items()}
    held = [symbol for symbol in symbols.values() if load_perimeter().holds(path, symbol.name)]
    # An opcode's statements are in its ops, if it has any.
    bodies = {symbols[name] for symbol in held for name in symbol.made_of or [symbol.name]}
    inside = {number for symbol in (*held, *bodies) for number in symbol.lines}
    if path == GENOBJECT:
        inside = set(range(1, len(lines) + 1))
    return CFile(
        path,
        sha256(text),
        len(lines),
        symbols,
        fingerprints={number: fingerprint(lines[number - 1]) for number in sorted(inside)},
        statements=sorted({found for body in bodies for found in statements(body, lines)}),
        logic_lines=logic_lines(code, symbols.values()) if path == GENOBJECT else frozenset(),
        mentions=mentions(lines, code, inside, symbols.keys()),
    )


def definitions(path: str, parent: Node) -> Iterator[Symbol]:
    """What a file defines at the top level, including under `#if` and `extern "C"`."""
    for node in parent.named_children:
        if node.type.startswith(CONTAINERS):
            yield from definitions(path, node)
        elif (kind := DEFINITIONS.get(node.type)) and (name := defined_name(node)):
            # A macro's node ends after its newline, at the start of the next line.
            end = node.end_point.row + (node.end_point.column > 0)
            start = node.start_point.row + 1
            line = start if kind is Kind.TYPE else name.start_point.row + 1
            yield Symbol(path, text_of(name), kind, start, line, end)


def with_head(symbol: Symbol, lines: Sequence[str]) -> Symbol:
    """The three generator structs take their fields from one macro."""
    body = "\n".join(lines[symbol.start : symbol.end])
    uses_head = symbol.kind is Kind.TYPE and f"{GENERATOR_HEAD}(" in body
    return evolve(symbol, made_of=(GENERATOR_HEAD,)) if uses_head else symbol


def defined_name(node: Node) -> Node | None:
    """The identifier that a top-level node defines. A forward declaration defines none."""
    if node.type == "expression_statement":
        is_docstring = text_of(node).startswith("PyDoc_STRVAR(")
        return node.children[0].children[1].named_children[0] if is_docstring else None
    if node.type.endswith("_specifier") and not node.child_by_field_name("body"):
        return None
    name = node.child_by_field_name("name") or node.child_by_field_name("declarator")
    if name is None or (node.type == "declaration" and name.type != "init_declarator"):
        return None
    while inner := name.child_by_field_name("declarator"):
        name = inner
    return name if name.type.endswith("identifier") else None


def mentions(
    lines: Sequence[str], code: Sequence[str], inside: Container[int], defined: Set[str]
) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for number, line in enumerate(lines, 1):
        names = set(IDENTIFIER.findall(code[number - 1])) - KEYWORDS
        for name in names if number in inside else names & defined:
            found.setdefault(name, []).append(number)
        for name in NAME.findall(line) if number in inside else ():
            found.setdefault(name, [])
    return found


def instructions(code: Sequence[str]) -> list[Symbol]:
    """The opcodes of bytecodes.c and their pieces, whose headings are not C."""
    symbols: dict[str, Symbol] = {}
    for number, line in enumerate(code, 1):
        if match := INSTRUCTION.match(line):
            form, name = match.groups()
            end = end_of(code, number)
            kind = Kind.OPCODE if form in ("inst", "macro") else Kind.OP
            recipe = " ".join(code[number - 1 : end]).partition("=")[2]
            ops = IDENTIFIER.findall(recipe) if form == "macro" else ()
            symbols[name] = Symbol(BYTECODES, name, kind, number, number, end, tuple(ops))
    return [composed(s, symbols) if s.made_of else s for s in symbols.values()]


def end_of(code: Sequence[str], start: int) -> int:
    """The line where the block or the `macro(...) = ...;` that begins at `start` ends."""
    depth = 0
    for number in range(start, len(code) + 1):
        line = code[number - 1]
        depth += line.count("{") - line.count("}")
        if depth <= 0 and ("}" in line or ";" in line):
            return number
    return len(code)


def composed(macro: Symbol, symbols: Mapping[str, Symbol]) -> Symbol:
    """An opcode that is made of ops, placed where its code stands.

    That is the op of the same name (`_SEND`), or else the ops just above it (as for RESUME).
    """
    ops = tuple(name for name in macro.made_of if name in symbols)
    if own := symbols.get(f"_{macro.name}"):
        return evolve(own, name=macro.name, kind=macro.kind, made_of=ops)
    start = macro.start
    for above in reversed([s for s in symbols.values() if s.end < macro.start]):
        if above.name not in ops:
            break
        start = above.start
    return evolve(macro, start=start, made_of=ops)
