"""Reads the citations of pinned C files in Go comments.

The usual spelling is `// CPython: Objects/genobject.c:387 gen_close (FRAME_CREATED)`. The line, the
symbol and the hint are each optional, and prose may follow. Everything works on bytes, so that a
fix can leave the rest of a file exactly as it is.
"""

import re
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from itertools import zip_longest

from attrs import field, frozen

from internal.cpython.index import CFile, Index, Symbol
from internal.gotree.syntax import VISIBLE, Comment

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
# What follows the names in brackets, or else one more name. Long brackets close on a later line.
BRACKETS = rb"\(((?:[^()]|\([^()]*\))*)\)?"
HINT = re.compile(rb"[ \t]+(?:" + BRACKETS + rb"|((?=\w*_)\w++)(?![./]\w))")
HINT_BELOW = re.compile(rb"(?://|[ \t]*\*?)[ \t]*" + BRACKETS)
# A second citation that leaves out the file: `:387 gen_close, :466 _gen_throw`.
AGAIN = re.compile(rb"(?:[ \t]+\([^()]*\))?[ \t]*(?:[,;/+&]|and|->)[ \t]*(?=:L?\d)")
LONE_WORD = re.compile(rb" \w+\s*(?:\*/)?$")
LOOKS_LIKE_C = re.compile(r"\w*_\w*|Py[A-Z]\w*")


@frozen
class Citation:
    comment: Comment
    text: str
    """From the C file to the last name."""
    c: CFile = field(eq=False, repr=False)
    c_lines: tuple[int, ...]
    """The numbers as written: none, one, or those of a range or a list."""
    digits: slice
    """Where in the Go file's bytes those numbers are."""
    names: tuple[str, ...]
    """What it says is there: `a`, or `a / b`."""
    related: tuple[str, ...]
    """Names after an arrow, a comma or an `and`, which may well belong to another file."""
    hint: str
    """What follows the names to say which line is meant, such as `FRAME_CREATED`."""
    is_heading: bool = False
    """Whether it alone stands above some anchored Go. It then cites a definition, not a call."""
    meant: int | None = None
    """The line that it should cite, going by the anchors beneath it."""
    has_moved: bool = False
    """Whether it and those anchors are all the same distance from where their C is now."""

    @property
    def line(self) -> int:
        """In the Go file."""
        return self.comment.line

    @cached_property
    def subjects(self) -> list[Symbol]:
        """The C definitions that the Go stands for, by name, since a line is often stale."""
        found = (definition(self.c, name) for name in self.names)
        return [symbol for symbol in found if symbol and not self.is_call_of(symbol)]

    def is_call_of(self, symbol: Symbol) -> bool:
        """Whether its lines are in one other definition, and call the symbol or name it there."""
        if self.is_heading or not self.c_lines:
            return False
        first, last = min(self.c_lines), max(self.c_lines)
        uses = (line for line in self.c.mentions.get(symbol.name, ()) if first <= line <= last)
        return any(
            not holds(self.c, symbol, use)
            and self.c.symbol_at(first) == self.c.symbol_at(use) == self.c.symbol_at(last)
            for use in uses
        )


def definition(c: CFile, name: str) -> Symbol | None:
    """Argument Clinic generates a function `name` elsewhere, and leaves `name_impl` in the file."""
    return c.symbols.get(name) or c.symbols.get(f"{name}_impl")


def holds(c: CFile, symbol: Symbol, line: int) -> bool:
    """An opcode also holds the lines of its ops, wherever they are."""
    return any(line in lines for lines in c.extent(symbol))


def read_citations(comments: Sequence[Comment], index: Index) -> Iterator[Citation]:
    for comment, following in zip_longest(comments, comments[1:]):
        below = following.text if following and following.line == comment.line + 1 else b""
        position = 0
        while path := FILE.search(comment.text, position):
            start, position = path.span()
            c = pinned_file(path[0].decode(), index)
            while c:
                citation, position = read_citation(comment, below, c, start, position)
                yield citation
                if not (again := AGAIN.match(comment.text, position)):
                    break
                start = position = again.end()


def pinned_file(written: str, index: Index) -> CFile | None:
    """`genobject.c` and `cpython/Objects/genobject.c` are both `Objects/genobject.c`.

    A bare `object.h` is nothing, since it could be either of two.
    """
    if written in index.files:
        return index.files[written]
    found = [
        c
        for path, c in index.files.items()
        if path.endswith(f"/{written}") or written.endswith(f"/{path}")
    ]
    return found[0] if len(found) == 1 else None


def read_citation(
    comment: Comment, below: bytes, c: CFile, start: int, position: int
) -> tuple[Citation, int]:
    """The citation whose file's name runs from `start` to `position`, and where its names end."""
    text = comment.text
    numbers = LINES.match(text, position)
    first, last = numbers.span(1) if numbers else (position, position)
    names, related, end = read_names(text, last, c.symbols, has_line=numbers is not None)
    hint = HINT.match(text, end) if VISIBLE.search(text, end) else HINT_BELOW.match(below)
    citation = Citation(
        comment=comment,
        text=text[start:end].decode(errors="replace"),
        c=c,
        c_lines=tuple(map(int, re.findall(rb"\d+", text[first:last]))),
        digits=slice(comment.offset + first, comment.offset + last),
        names=names,
        related=related,
        hint=b"".join(hint.groups(b"")).decode(errors="replace").strip() if hint else "",
    )
    return citation, end


def read_names(
    text: bytes, position: int, known: Container[str], has_line: bool
) -> tuple[tuple[str, ...], tuple[str, ...], int]:
    """A citation's `names` and `related`, and where they end.

    `known` has the names that the C defines, to help tell a symbol from a word of prose.
    """
    names: list[str] = []
    related: list[str] = []
    while match := (NEXT_NAME if names else FIRST_NAME).match(text, position):
        name = match["name"].decode()
        # A lone word after a line number stands where the symbol goes, whatever it looks like.
        is_alone = has_line and not names and LONE_WORD.match(text, position)
        if not (name in known or LOOKS_LIKE_C.fullmatch(name) or is_alone):
            break
        is_subject = not names or (match["slash"] and not related)
        (names if is_subject else related).append(name)
        position = match.end()
    return tuple(names), tuple(related), position
