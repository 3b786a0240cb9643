"""One Go file, with its citations and its anchors."""

import os
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from heapq import merge
from operator import attrgetter
from pathlib import Path, PurePath

from attrs import evolve, field, frozen

from internal.cpython.index import Index, Symbol
from internal.gotree.anchors import Anchor, follow, read_anchors
from internal.gotree.citations import Citation, holds, read_citations
from internal.gotree.syntax import Declaration, parse

LINE = attrgetter("line")


@frozen(eq=False)
class GoFile:
    path: Path
    """As the user would open it: the tree's path, then `name`."""
    name: str
    """Its path within the tree, with forward slashes."""
    source: bytes = field(repr=False)
    index: Index = field(repr=False)
    declarations: Sequence[Declaration] = ()
    citations: Sequence[Citation] = ()
    """Those of pinned C files."""
    anchors: Sequence[Anchor] = ()

    @property
    def is_test(self) -> bool:
        return self.name.endswith("_test.go")

    def location(self, line: int) -> str:
        """`gopy/objects/generator.go:12`, printable even if the path is not UTF-8."""
        return f"{os.fsencode(self.path).decode(errors='backslashreplace')}:{line}"

    @cached_property
    def lines(self) -> list[str]:
        """Its text, without line ends."""
        text = self.source.decode("utf-8-sig", "replace")
        return [line.removesuffix("\r") for line in text.split("\n")]

    @cached_property
    def cited(self) -> Mapping[Declaration | None, set[Symbol]]:
        """The C that each declaration stands for."""
        return {
            found: {s for citation in within(self.citations, found) for s in citation.subjects}
            for found in self.declarations
        }

    def declaration_at(self, line: int) -> Declaration | None:
        position = bisect_left(self.declarations, line, key=attrgetter("end"))
        nearest = self.declarations[position : position + 1]
        return next((found for found in nearest if found.start <= line), None)


def read_go(path: Path, name: str, source: bytes, index: Index) -> GoFile:
    """A file is parsed only if it names a pinned C file, which most of a large port does not."""
    if not any(pattern.search(source) for pattern in file_names(*index.files)):
        return GoFile(path, name, source, index)
    syntax = parse(source)
    citations = list(read_citations(syntax.comments, index))
    declarations = with_enum_values(syntax.declarations, citations)
    written, joiner = list(read_anchors(syntax.comments)), Joiner(index)
    for declaration in declarations:
        if anchors := within(written, declaration):
            joiner.join(declaration, within(citations, declaration), anchors)
    citations = [joiner.citations.get(citation.digits.start, citation) for citation in citations]
    return GoFile(path, name, source, index, declarations, citations, joiner.anchors())


def with_enum_values(found: Sequence[Declaration], cited: Sequence[Citation]) -> list[Declaration]:
    """Go declares an enum's values apart from its type. Unless they cite the C, they join it."""
    joined: list[Declaration] = []
    for declaration in found:
        values = declaration.values
        if values and not within(cited, values):
            joined.append(evolve(declaration, end=values.end))
        elif not (joined and joined[-1].end > declaration.line):
            joined.append(declaration)
    return joined


class Joiner:
    """Pairs each anchor of a file with a citation, since an anchor alone names no C file."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self.citations: dict[int, Citation] = {}
        """By offset in the file, the citations that have anchors, as `follow` has updated them."""
        self.joined: list[Anchor] = []
        self.loose: list[Anchor] = []
        """The anchors with no citation above them, as in a helper that a branch was moved to."""
        self.moves: dict[Symbol, int] = {}
        """How far the anchors of each symbol have moved."""

    def join(
        self, declaration: Declaration, citations: Sequence[Citation], anchors: Sequence[Anchor]
    ) -> None:
        if len(citations) == 1 and heads(citations[0], declaration, anchors):
            citations = [evolve(citations[0], is_heading=True)]
        above: dict[Symbol, Citation] = {}
        groups: defaultdict[Symbol, list[Anchor]] = defaultdict(list)
        in_order: Iterable[Citation | Anchor] = merge(citations, anchors, key=LINE)
        for item in in_order:
            if isinstance(item, Citation):
                above |= {symbol: item for symbol in item.subjects if symbol not in above}
            elif above:
                symbol = owner(item, above)
                groups[symbol].append(evolve(item, c_file=symbol.file, symbols=tuple(above)))
            else:
                self.loose.append(item)
        for symbol, group in groups.items():
            citation, moved = follow(above[symbol], symbol, group)
            self.citations[citation.digits.start] = citation
            self.moves[symbol] = moved[0].moved_by
            self.joined += moved

    def anchors(self) -> list[Anchor]:
        return sorted([*self.joined, *self.adopted()], key=LINE)

    def adopted(self) -> Iterator[Anchor]:
        """A loose anchor goes with whichever function of the file holds its line, if any does."""
        for anchor in self.loose:
            for symbol, by in self.moves.items():
                c = self.index.files[symbol.file]
                if all(holds(c, symbol, line + by) for line in anchor.c_lines):
                    yield evolve(anchor, c_file=symbol.file, symbols=(symbol,)).moved(by)
                    break


def heads(citation: Citation, declaration: Declaration, anchors: Sequence[Anchor]) -> bool:
    """Whether a citation is of the definition that the Go ports, whatever its line may be."""
    is_anchored = any(line in anchor.c_lines for anchor in anchors for line in citation.c_lines[:1])
    return citation.line < declaration.line and not is_anchored


def owner(anchor: Anchor, above: dict[Symbol, Citation]) -> Symbol:
    """The last symbol cited that holds an anchor's line, or held it before the C moved."""
    line = anchor.c_lines[0]
    now = (s for s in reversed(above) if holds(above[s].c, s, line))
    before = (
        symbol
        for symbol in reversed(above)
        for cited in above[symbol].c_lines[:1]
        if line - cited + symbol.line in symbol
    )
    return next(now, None) or next(before, None) or next(iter(above))


@cache
def file_names(*paths: str) -> list[re.Pattern[bytes]]:
    """A pattern for each, since one that starts with plain text is found far more quickly."""
    return [re.compile(re.escape(PurePath(path).name.encode()) + rb"\b") for path in paths]


def within[T: (Citation, Anchor)](found: Sequence[T], declaration: Declaration) -> Sequence[T]:
    return on_lines(found, declaration.start, declaration.end)


def on_lines[T: (Citation, Anchor)](found: Sequence[T], start: int, end: int) -> Sequence[T]:
    return found[bisect_left(found, start, key=LINE) : bisect_right(found, end, key=LINE)]
