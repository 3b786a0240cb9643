"""Reads C source into the facts that the index holds."""

import re
from collections.abc import Iterator, Mapping

import tree_sitter_c
from attrs import evolve
from tree_sitter import Language, Node, Parser

from internal import pin
from internal.xref.ctext import sha256, split_lines
from internal.xref.index import BYTECODES, GENOBJECT, CFile, Index, Kind, Symbol, fingerprint
from internal.xref.logic import logic_lines

DEFINITIONS = {
    "function_definition": Kind.FUNCTION,
    "declaration": Kind.DATA,
    "expression_statement": Kind.DATA,
    "type_definition": Kind.TYPE,
    "preproc_def": Kind.MACRO,
    "preproc_function_def": Kind.MACRO,
}
# In a comment or a string, a word with an underscore or an inner capital is taken for a name.
NAME = re.compile(r"\b(?=\w*(?:_|[a-z][A-Z]))[A-Za-z_]\w*")
INSTRUCTION = re.compile(r"( +)(?:[\w()]+ )*?(inst|op|label|macro)\((\w+)")


def build_index(texts: Mapping[str, str]) -> Index:
    return Index(pin.VERSION, {path: describe(path, text) for path, text in texts.items()})


def describe(path: str, text: str) -> CFile:
    lines = split_lines(text)
    logic: frozenset[int] = frozenset()
    mentions: frozenset[str] = frozenset()
    if path == BYTECODES:
        symbols = instructions(lines)
    else:
        root = Parser(Language(tree_sitter_c.language())).parse(text.encode()).root_node
        symbols = {symbol.name: symbol for symbol in definitions(path, root)}
        if path == GENOBJECT:
            logic = logic_lines(lines, symbols.values())
            mentions = frozenset((*identifiers(root), *NAME.findall(text))).difference(symbols)
    return CFile(path, sha256(text), symbols, tuple(map(fingerprint, lines)), logic, mentions)


def definitions(path: str, parent: Node) -> Iterator[Symbol]:
    """What a file defines at the top level, including under `#if`."""
    for node in parent.named_children:
        if node.type.startswith(("preproc_if", "preproc_el", "ERROR")):
            yield from definitions(path, node)
        elif (kind := DEFINITIONS.get(node.type)) and (name := defined_name(node)):
            # A macro's node ends after its newline, at the start of the next line.
            end = node.end_point.row + (node.end_point.column > 0)
            start = node.start_point.row + 1
            line = start if kind is Kind.TYPE else name.start_point.row + 1
            yield Symbol(path, text_of(name), kind, start, line, end)


def defined_name(node: Node) -> Node | None:
    """The identifier that a top-level node defines. A forward declaration defines none."""
    if node.type == "expression_statement":
        is_docstring = text_of(node).startswith("PyDoc_STRVAR(")
        return node.children[0].children[1].named_children[0] if is_docstring else None
    name = node.child_by_field_name("name") or node.child_by_field_name("declarator")
    if name is None or (node.type == "declaration" and name.type != "init_declarator"):
        return None
    while inner := name.child_by_field_name("declarator"):
        name = inner
    return name if name.type.endswith("identifier") else None


def identifiers(node: Node) -> Iterator[str]:
    if node.type.endswith("identifier") and not node.is_missing:
        yield text_of(node)
    for child in node.named_children:
        yield from identifiers(child)


def text_of(node: Node) -> str:
    return (node.text or b"").decode()


def instructions(lines: tuple[str, ...]) -> dict[str, Symbol]:
    """The opcodes of bytecodes.c and their pieces. The notation is not C: indentation ends each."""
    symbols: dict[str, Symbol] = {}
    macros: dict[str, list[str]] = {}
    for number, line in enumerate(lines, 1):
        if match := INSTRUCTION.match(line):
            indent, form, name = match.groups()
            closing = re.compile(".*;" if form == "macro" else f"{indent}}}")
            rest = range(number, len(lines) + 1)
            end = next((n for n in rest if closing.match(lines[n - 1])), len(lines))
            kind = Kind.OPCODE if form in ("inst", "macro") else Kind.OP
            symbols[name] = Symbol(BYTECODES, name, kind, number, number, end)
            if form == "macro":
                macros[name] = re.findall(r"\b_\w+", " ".join(lines[number - 1 : end]))
    return symbols | {name: body_of(symbols[name], ops, symbols) for name, ops in macros.items()}


def body_of(macro: Symbol, ops: list[str], symbols: Mapping[str, Symbol]) -> Symbol:
    """Where the code of an opcode that is composed of ops stands.

    That is the op of the same name (`_SEND`), or else the ops just above it (as for RESUME).
    """
    if own := symbols.get(f"_{macro.name}"):
        return evolve(own, name=macro.name, kind=macro.kind)
    start = macro.start
    for above in reversed([s for s in symbols.values() if s.end < macro.start]):
        if above.name not in ops:
            break
        start = above.start
    return evolve(macro, start=start)
