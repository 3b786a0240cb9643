"""One Go file, with its citations and its anchors."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import field, frozen

from internal.gotree.citations import Citation, read_citations
from internal.gotree.syntax import Comment, Declaration, parse
from internal.xref.anchors import parse_lines
from internal.xref.index import Index, Symbol

# `// C:391`, `// C:209-210, 215`. Prose may come before it, after `//`, or follow it.
ANCHOR = re.compile(rb"(?://|/\*) ?C: ?(\d{1,5}(?:-\d{1,5})?(?:, ?\d{1,5}(?:-\d{1,5})?)*)\b")


@frozen
class Anchor:
    """A line of Go, and the C lines that it stands for."""

    line: int
    c_file: str
    c_lines: tuple[int, ...]


@frozen(eq=False)
class GoFile:
    path: Path
    """As the user would open it: the tree's path, then `name`."""
    name: str
    """Its path within the tree, with forward slashes."""
    source: bytes = field(repr=False)
    declarations: tuple[Declaration, ...] = field(repr=False)
    citations: tuple[Citation, ...] = field(repr=False)
    """Of any C file, pinned or not."""
    anchors: tuple[Anchor, ...] = field(repr=False)

    @property
    def is_test(self) -> bool:
        return self.name.endswith("_test.go")

    def location(self, line: int) -> str:
        """`gopy/objects/generator.go:12`, printable even if the path is not UTF-8."""
        return f"{os.fsencode(self.path).decode(errors='backslashreplace')}:{line}"

    def declaration_at(self, line: int) -> Declaration | None:
        return declaration_at(self.declarations, line)


def read_go(path: Path, name: str, source: bytes, index: Index) -> GoFile:
    syntax = parse(source)
    citations = [found for comment in syntax.comments for found in read_citations(comment, index)]
    anchors = read_anchors(syntax.comments, syntax.declarations, citations, index)
    return GoFile(path, name, source, syntax.declarations, tuple(citations), tuple(anchors))


def declaration_at(declarations: Sequence[Declaration], line: int) -> Declaration | None:
    return next((found for found in declarations if found.start <= line <= found.end), None)


def named_symbols(citation: Citation, index: Index) -> list[Symbol]:
    """The definitions that a citation names as its subject, whatever line it gives."""
    return [found for name in citation.symbols if (found := index.symbol(citation.c_file, name))]


def read_anchors(
    comments: Sequence[Comment],
    declarations: Sequence[Declaration],
    citations: Sequence[Citation],
    index: Index,
) -> Iterator[Anchor]:
    """An anchor names no file: that comes from the citations above it in its declaration."""
    for comment in comments:
        match = ANCHOR.search(comment.text)
        if match and (holder := declaration_at(declarations, comment.line)):
            above = [found for found in citations if holder.start <= found.line <= comment.line]
            if above and (c_lines := parse_lines(match[1].decode())):
                yield Anchor(comment.line, cited_file(above, c_lines[0], index), c_lines)


def cited_file(citations: Sequence[Citation], c_line: int, index: Index) -> str:
    """That of the last citation whose symbol holds the line. Failing any, that of the first."""
    for citation in reversed(citations):
        if any(c_line in symbol for symbol in named_symbols(citation, index)):
            return citation.c_file
    return citations[0].c_file
