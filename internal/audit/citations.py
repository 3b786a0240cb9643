"""Finds the citations of genobject.c in the comments of a Go file.

The usual spelling is `// CPython: Objects/genobject.c:387 gen_close`. The line and the symbol are
each optional, and prose may follow. Everything works on bytes, so that a fix can leave the rest of
a file exactly as it is.
"""

import re
from collections.abc import Container, Iterator
from functools import cache

import tree_sitter_go
from attrs import frozen
from tree_sitter import Language, Node, Parser, Query, QueryCursor

FILE_NAME = b"genobject.c"
FILE = re.compile(rb"(?<![\w.-])(?:Objects/)?genobject\.c(?!\w)")
# `:387`, `:L387`, `:391-394`, `:391,396`.
LINES = re.compile(rb":L?(\d{1,18}(?:(?:-|\xe2\x80\x93|,)L?\d{1,18})*)\b")
# A name, perhaps with a field (`PyGen_Type.tp_iter`). A file's name or directory is not one.
NAME = (
    rb'[(`"]{0,2}(?![\w/]*\.(?:c|h|go|py)\b)'
    rb'(?P<name>[A-Za-z_]\w{0,99})\b(?:\.\w+)*(?:\(\))?[`"]?'
)
FIRST_NAME = re.compile(rb"[:,]?[ \t]+(?:-{1,2}[ \t]+)?" + NAME)
NEXT_NAME = re.compile(rb"[ \t]*(?:(?P<slash>/)|->|\xe2\x86\x92|[,+&]|and\b)[ \t]*" + NAME)
# A second citation that leaves out the file: `:387 gen_close, :466 _gen_throw`.
AGAIN = re.compile(rb"[ \t]*(?:[,;/+&]|and|->)[ \t]*(?=:L?\d)")
LONE_WORD = re.compile(rb" \w+\s*(?:\*/)?$")
LOOKS_LIKE_C = re.compile(r"\w*_\w*|Py[A-Z]\w*")


@frozen
class Citation:
    line: int
    """In the Go file."""
    text: str
    c_lines: tuple[int, ...]
    """The numbers as written: none, one, or those of a range or a list."""
    digits: slice
    """Where in the file's bytes those numbers are."""
    symbols: tuple[str, ...]
    """What it names as being there: `a`, or `a / b`."""
    related: tuple[str, ...]
    """Names after an arrow, a comma or an `and`, which may well belong to another file."""


def find_citations(source: bytes, known: Container[str]) -> list[Citation]:
    """`known` has the names that the C defines, to help tell a symbol from a word of prose."""
    if FILE_NAME not in source:
        return []
    return [citation for node in comments(source) for citation in in_comment(node, known)]


@cache
def go_grammar() -> tuple[Parser, Query]:
    language = Language(tree_sitter_go.language())
    return Parser(language), Query(language, "(comment) @comment")


def comments(source: bytes) -> list[Node]:
    parser, query = go_grammar()
    found = QueryCursor(query).captures(parser.parse(source).root_node).get("comment", [])
    return sorted(found, key=lambda node: node.start_byte)


def in_comment(comment: Node, known: Container[str]) -> Iterator[Citation]:
    line, offset = comment.start_point.row + 1, comment.start_byte
    for text in (comment.text or b"").split(b"\n"):
        yield from in_line(text, line, offset, known)
        line, offset = line + 1, offset + len(text) + 1


def in_line(text: bytes, line: int, offset: int, known: Container[str]) -> Iterator[Citation]:
    """The citations in one line of a comment, which starts at `offset` in the file."""
    opening = FILE.search(text)
    while opening:
        numbers = LINES.match(text, opening.end())
        first, last = numbers.span(1) if numbers else (opening.end(), opening.end())
        symbols, related, end = read_names(text, last, known, has_line=numbers is not None)
        start = opening.start() if opening.re is FILE else opening.end()
        yield Citation(
            line=line,
            text=text[start:end].decode(errors="replace"),
            c_lines=tuple(map(int, re.findall(rb"\d+", text[first:last]))),
            digits=slice(offset + first, offset + last),
            symbols=symbols,
            related=related,
        )
        opening = AGAIN.match(text, end) or FILE.search(text, end)


def read_names(
    text: bytes, position: int, known: Container[str], has_line: bool
) -> tuple[tuple[str, ...], tuple[str, ...], int]:
    """A citation's `symbols` and `related`, and where they end."""
    symbols: list[str] = []
    related: list[str] = []
    while match := (NEXT_NAME if symbols else FIRST_NAME).match(text, position):
        name = match["name"].decode()
        # A lone word after a line number stands where the symbol goes, whatever it looks like.
        is_alone = has_line and not symbols and LONE_WORD.match(text, position)
        if not (name in known or LOOKS_LIKE_C.fullmatch(name) or is_alone):
            break
        is_subject = not symbols or (match["slash"] and not related)
        (symbols if is_subject else related).append(name)
        position = match.end()
    return tuple(symbols), tuple(related), position
