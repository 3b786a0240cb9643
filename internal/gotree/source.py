"""One Go file, with its citations and its anchors."""

import os
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from operator import attrgetter
from pathlib import Path, PurePath

from attrs import field, frozen

from internal.cpython.index import Index, Symbol
from internal.cpython.lines import parse_lines
from internal.gotree.citations import Citation, holds, read_citations
from internal.gotree.syntax import Declaration, Syntax, parse

# `// C:391`, `// C:209-210, 215`. Another comment may come before it, and prose may follow it.
ANCHOR = re.compile(rb"(?://|/\*) ?C:(\d{1,5}(?:-\d{1,5})?(?:, ?\d{1,5}(?:-\d{1,5})?)*)\b")


@frozen
class Anchor:
    """A line of Go, and the C lines that it stands for."""

    line: int
    c_file: str
    c_lines: tuple[int, ...]
    symbols: tuple[Symbol, ...]
    """What is cited above it in its declaration, where those lines ought to be."""


@frozen(eq=False)
class GoFile:
    """It is parsed only when that is needed: most of a large port cites none of the pinned C."""

    path: Path
    """As the user would open it: the tree's path, then `name`."""
    name: str
    """Its path within the tree, with forward slashes."""
    source: bytes = field(repr=False)
    index: Index = field(repr=False)

    @property
    def is_test(self) -> bool:
        return self.name.endswith("_test.go")

    def location(self, line: int) -> str:
        """`gopy/objects/generator.go:12`, printable even if the path is not UTF-8."""
        return f"{os.fsencode(self.path).decode(errors='backslashreplace')}:{line}"

    @cached_property
    def syntax(self) -> Syntax:
        return parse(self.source)

    @cached_property
    def citations(self) -> tuple[Citation, ...]:
        """Those of pinned C files."""
        if not any(pattern.search(self.source) for pattern in file_names(*self.index.files)):
            return ()
        return tuple(read_citations(self.syntax.comments, self.index))

    @cached_property
    def anchors(self) -> tuple[Anchor, ...]:
        return tuple(self._read_anchors()) if self.citations else ()

    def declaration_at(self, line: int) -> Declaration | None:
        declarations = self.syntax.declarations
        position = bisect_left(declarations, line, key=attrgetter("end"))
        return next((d for d in declarations[position : position + 1] if d.start <= line), None)

    def citations_in(self, start: int, end: int) -> Sequence[Citation]:
        return on_lines(self.citations, start, end)

    def anchors_in(self, start: int, end: int) -> Sequence[Anchor]:
        return on_lines(self.anchors, start, end)

    def _read_anchors(self) -> Iterator[Anchor]:
        for comment in self.syntax.comments:
            match = ANCHOR.search(comment.text)
            if not (match and (declaration := self.declaration_at(comment.line))):
                continue
            above = self.citations_in(declaration.start, comment.line)
            symbols = tuple(dict.fromkeys(s for citation in above for s in citation.subjects))
            if symbols and (c_lines := parse_lines(match[1].decode())):
                yield Anchor(comment.line, self._c_file_of(c_lines[0], symbols), c_lines, symbols)

    def _c_file_of(self, c_line: int, cited: Sequence[Symbol]) -> str:
        """An anchor names no file. It has that of the last symbol cited that holds its line."""
        holders = (s for s in reversed(cited) if holds(self.index.files[s.file], s, c_line))
        return next(holders, cited[0]).file


@cache
def file_names(*paths: str) -> list[re.Pattern[bytes]]:
    """A pattern for each, since one that starts with plain text is found far more quickly."""
    return [re.compile(re.escape(PurePath(path).name.encode()) + rb"\b") for path in paths]


def on_lines[T: (Citation, Anchor)](found: Sequence[T], start: int, end: int) -> Sequence[T]:
    line = attrgetter("line")
    return found[bisect_left(found, start, key=line) : bisect_right(found, end, key=line)]
