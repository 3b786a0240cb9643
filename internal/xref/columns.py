"""A definition in the C, the Python or the Go, in one shape for the views and the search."""

import re
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from functools import cache

from attrs import Factory, frozen

from internal.cpython.ctext import CText
from internal.cpython.index import Symbol
from internal.gogen.translation import GoFile, load_translation
from internal.mirror import Anchor, Cited, load_mirror

CONTINUED = re.compile(r"\s*(?!}|//)\S")
"""A line of the translation that may belong to the statement above it."""


class Column(StrEnum):
    C = "c"
    PYTHON = "python"
    GO = "go"
    """The mirror, as `genmirror port` translates it."""
    PORT = "port"
    """The user's own Go."""

    @property
    def heading(self) -> str:
        return self.capitalize()

    @property
    def language(self) -> str:
        return Column.GO if self is Column.PORT else self


@frozen
class Code:
    column: Column
    name: str
    path: str
    line: int
    """The line of its name."""
    text: Mapping[int, str]
    """By line, with its citation and its doc comment. An opcode's ops may lie apart in the C."""
    c_line: int = 0
    """The line that it cites."""
    anchors: Sequence[Anchor] = ()
    python_lines: Mapping[int, int] = Factory(dict)
    """For the translation: the line of Python that each of its statements and comments is from."""
    tree_path: str = Factory(lambda self: self.path, takes_self=True)
    """For a port, `path` without the tree's own folder, which a pasted path may spell otherwise."""

    @property
    def lines(self) -> range:
        return range(min(self.text), max(self.text) + 1)

    @property
    def location(self) -> str:
        return f"{self.path}:{self.line}"

    def lines_for(self, c_lines: Iterable[int]) -> list[int]:
        """The lines of the statements that stand for some of the C."""
        hits = (anchor for anchor in self.anchors if not set(anchor.c_lines).isdisjoint(c_lines))
        return [line for anchor in hits for line in range(anchor.line, anchor.end_line + 1)]

    def anchor_at(self, line: int) -> Anchor | None:
        return next((a for a in self.anchors if a.line <= line <= a.end_line), None)


def c_code(symbol: Symbol, numbers: Iterable[int], c_text: CText) -> Code:
    """Each line stands for itself, and is empty if the C is not at hand."""
    lines = c_text.get(symbol.file)
    text = {number: lines[number - 1] if lines else "" for number in numbers}
    anchors = [Anchor(number, number, (number,)) for number in text]
    return Code(Column.C, symbol.name, symbol.file, symbol.line, text, symbol.line, anchors)


def python_code(cited: Cited, name: str) -> Code:
    return Code(Column.PYTHON, name, cited.path, cited.line, cited.text, cited.c_line, cited.ties)


@cache
def go_code(cited: Cited) -> Code:
    file = load_translation().file(cited.path)
    go = file.definitions[cited.name]
    text = {line: file.lines[line - 1] for line in range(go.start, go.end + 1)}
    origins = {line: origin for line in text if (origin := file.origins[line - 1])}
    # One Go struct has the fields of several classes, so any anchor of the file may apply.
    in_file = (other for other in load_mirror().cited if other.path == cited.path)
    anchored = {anchor.line: anchor.c_lines for other in in_file for anchor in other.ties}
    anchors = [
        Anchor(line, statement_end(file, line), anchored[origin])
        for line, origin in origins.items()
        if origin in anchored
    ]
    return Code(Column.GO, go.qualified, file.path, go.line, text, cited.c_line, anchors, origins)


def statement_end(file: GoFile, line: int) -> int:
    """The last line of the Go statement that starts on `line`."""
    while line < len(file.lines) and not file.origins[line] and CONTINUED.match(file.lines[line]):
        line += 1
    return line
