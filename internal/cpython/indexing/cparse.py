"""Reads C source into the facts that the index holds."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence, Set

from attrs import evolve
from tree_sitter import Node

from internal import pin
from internal.cpython.ctext import sha256, split_lines
from internal.cpython.index import BYTECODES, GENOBJECT, CFile, Index, Kind, Symbol, fingerprint
from internal.cpython.indexing.logic import logic_lines
from internal.cpython.indexing.prose import without_prose
from internal.cpython.indexing.statements import statements
from internal.cpython.indexing.syntax import GENERATOR_HEAD, parse, text_of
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
    lines = split_lines(text)
    found = instructions(lines) if path == BYTECODES else definitions(path, parse(text))
    symbols = {symbol.name: symbol for symbol in sorted(found, key=lambda symbol: symbol.start)}
    if GENERATOR_HEAD in symbols:
        symbols = {name: with_head(symbol, lines) for name, symbol in symbols.items()}
    outline = CFile(path, sha256(text), symbols, (), (), frozenset(), {})
    held = [symbol for symbol in symbols.values() if load_perimeter().holds(path, symbol.name)]
    numbers = range(1, len(lines) + 1)
    spans = [numbers] if path == GENOBJECT else [r for s in held for r in outline.extent(s)]
    inside = {number for span in spans for number in span}
    return evolve(
        outline,
        fingerprints=tuple(fingerprint(lines[n - 1]) if n in inside else "" for n in numbers),
        statements=tuple(
            sorted({s for body in bodies(held, symbols) for s in statements(body, lines)})
        ),
        logic_lines=logic_lines(lines, symbols.values()) if path == GENOBJECT else frozenset(),
        mentions=mentions(text, inside, symbols.keys()),
    )


def bodies(held: Iterable[Symbol], symbols: Mapping[str, Symbol]) -> Iterator[Symbol]:
    """What holds the statements of some symbols: an opcode's are in its ops, if it has any."""
    for symbol in held:
        yield from [symbols[name] for name in symbol.parts] or [symbol]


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
    return evolve(symbol, parts=(GENERATOR_HEAD,)) if uses_head else symbol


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


def mentions(text: str, inside: Container[int], defined: Set[str]) -> dict[str, tuple[int, ...]]:
    found: defaultdict[str, list[int]] = defaultdict(list)
    lines = zip(text.split("\n"), without_prose(text).split("\n"), strict=True)
    for number, (line, code) in enumerate(lines, 1):
        names = set(IDENTIFIER.findall(code)) - KEYWORDS
        for name in names if number in inside else names & defined:
            found[name].append(number)
        for name in NAME.findall(line) if number in inside else ():
            found.setdefault(name, [])
    return {name: tuple(numbers) for name, numbers in found.items()}


def instructions(lines: Sequence[str]) -> list[Symbol]:
    """The opcodes of bytecodes.c and their pieces, whose headings are not C."""
    code = without_prose("\n".join(lines)).split("\n")
    symbols: dict[str, Symbol] = {}
    for number, line in enumerate(code, 1):
        if match := INSTRUCTION.match(line):
            form, name = match.groups()
            end = end_of(code, number)
            kind = Kind.OPCODE if form in ("inst", "macro") else Kind.OP
            recipe = " ".join(code[number - 1 : end]).partition("=")[2]
            parts = IDENTIFIER.findall(recipe) if form == "macro" else ()
            symbols[name] = Symbol(BYTECODES, name, kind, number, number, end, tuple(parts))
    return [composed(s, symbols) if s.parts else s for s in symbols.values()]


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
    ops = tuple(name for name in macro.parts if name in symbols)
    if own := symbols.get(f"_{macro.name}"):
        return evolve(own, name=macro.name, kind=macro.kind, parts=ops)
    start = macro.start
    for above in reversed([s for s in symbols.values() if s.end < macro.start]):
        if above.name not in ops:
            break
        start = above.start
    return evolve(macro, start=start, parts=ops)
