"""Reads the citations of C in a Go comment.

The usual spelling is `// CPython: Objects/genobject.c:387 gen_close (FRAME_CREATED)`. The line, the
symbol and the hint are each optional, and prose may follow. Everything works on bytes, so that a
fix can leave the rest of a file exactly as it is.
"""

import re
from collections.abc import Container, Iterator

from attrs import frozen

from internal.gotree.syntax import Comment
from internal.xref.index import Index

FILE = re.compile(rb"(?<![\w.-])(?:[\w.-]{1,40}/){0,8}[\w-]{1,80}(?:\.c\.h|\.[ch])(?!\w|\.\w)")
# `:387`, `:L387`, `:391-394`, `:391,396`.
LINES = re.compile(rb":L?(\d{1,18}(?:(?:-|\xe2\x80\x93|,)L?\d{1,18})*)\b")
# A name, perhaps with a field (`PyGen_Type.tp_iter`). A file's name or directory is not one.
NAME = (
    rb'[(`"]{0,2}(?![\w/]*\.(?:c|h|go|py)\b)'
    rb'(?P<name>[A-Za-z_]\w{0,99})\b(?:\.\w+)*(?:\(\))?[`"]?'
)
FIRST_NAME = re.compile(rb"[:,]?[ \t]+(?:-{1,2}[ \t]+)?" + NAME)
NEXT_NAME = re.compile(rb"[ \t]*(?:(?P<slash>/)|->|\xe2\x86\x92|[,+&]|and\b)[ \t]*" + NAME)
# What is in brackets after the names. A long hint is closed on a later line.
HINT = re.compile(rb"[ \t]+\(((?:[^()]|\([^()]*\))*)\)?")
# A second citation that leaves out the file: `:387 gen_close, :466 _gen_throw`.
AGAIN = re.compile(rb"[ \t]*(?:[,;/+&]|and|->)[ \t]*(?=:L?\d)")
LONE_WORD = re.compile(rb" \w+\s*(?:\*/)?$")
LOOKS_LIKE_C = re.compile(r"\w*_\w*|Py[A-Z]\w*")


@frozen
class Citation:
    comment: Comment
    text: str
    c_file: str
    """The index's name for a pinned file. Any other is as it was written."""
    c_lines: tuple[int, ...]
    """The numbers as written: none, one, or those of a range or a list."""
    digits: slice
    """Where in the Go file's bytes those numbers are."""
    symbols: tuple[str, ...]
    """What it names as being there: `a`, or `a / b`."""
    related: tuple[str, ...]
    """Names after an arrow, a comma or an `and`, which may well belong to another file."""
    hint: str
    """What follows the names in brackets."""

    @property
    def line(self) -> int:
        """In the Go file."""
        return self.comment.line


def read_citations(comment: Comment, index: Index) -> Iterator[Citation]:
    text = comment.text
    opening = FILE.search(text)
    while opening:
        if opening.re is FILE:
            c_file = pinned_name(opening[0].decode(), index)
            known = index.files[c_file].symbols if c_file in index.files else {}
        numbers = LINES.match(text, opening.end())
        first, last = numbers.span(1) if numbers else (opening.end(), opening.end())
        symbols, related, end = read_names(text, last, known, has_line=numbers is not None)
        start = opening.start() if opening.re is FILE else opening.end()
        hint = HINT.match(text, end)
        yield Citation(
            comment=comment,
            text=text[start:end].decode(errors="replace"),
            c_file=c_file,
            c_lines=tuple(map(int, re.findall(rb"\d+", text[first:last]))),
            digits=slice(comment.offset + first, comment.offset + last),
            symbols=symbols,
            related=related,
            hint=hint[1].decode(errors="replace").strip() if hint else "",
        )
        opening = AGAIN.match(text, hint.end() if hint else end) or FILE.search(text, end)


def pinned_name(written: str, index: Index) -> str:
    """`genobject.c` and `cpython/Objects/genobject.c` are both `Objects/genobject.c`."""
    for path in index.files:
        if f"/{path}".endswith(f"/{written}") or written.endswith(f"/{path}"):
            return path
    return written


def read_names(
    text: bytes, position: int, known: Container[str], has_line: bool
) -> tuple[tuple[str, ...], tuple[str, ...], int]:
    """A citation's `symbols` and `related`, and where they end.

    `known` has the names that the C defines, to help tell a symbol from a word of prose.
    """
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
