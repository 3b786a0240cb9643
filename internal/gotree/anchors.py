"""Reads the anchors in Go comments, such as `// C:391`, and follows them when the C has moved.

An anchor holds only numbers, so a stale one looks like any other. Together, though, a function's
anchors make a pattern that fits the statements of its C in only one place.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby

from attrs import evolve, frozen

from internal.cpython.index import CFile, Symbol
from internal.cpython.lines import parse_lines
from internal.gotree.citations import Citation, holds
from internal.gotree.hints import find_hint
from internal.gotree.syntax import Comment
from internal.mirror import load_mirror

# `// C:391`, `// C:209-210, 215`. Another comment may come before it, and prose may follow it.
ANCHOR = re.compile(rb"(?://|/\*) ?C:(\d{1,5}(?:-\d{1,5})?(?:, ?\d{1,5}(?:-\d{1,5})?)*)\b")
NUMBER = re.compile(r"\d+")
LONGEST_RUN = 1000
FEWEST_TELLING = 3
"""Fewer anchors than this may well fit the C in another place by chance."""


@frozen
class Anchor:
    """A line of Go, and the C lines that it stands for."""

    line: int
    written: str
    """Its numbers, as the Go has them."""
    digits: slice
    """Where in the Go file's bytes those are."""
    c_lines: tuple[int, ...]
    """Where those lines are today."""
    moved_by: int = 0
    seems_off_by: int = 0
    """How far off it and the anchors below it are, if lines came or went within the C function."""
    c_file: str = ""
    symbols: tuple[Symbol, ...] = ()
    """The C definitions that are cited above it in its declaration. Its lines should be in one."""

    @property
    def fix(self) -> str | None:
        """The numbers that it should have, if the C has moved."""
        moved = NUMBER.sub(lambda number: str(int(number[0]) + self.moved_by), self.written)
        return moved if self.moved_by and min(self.c_lines) > 0 else None

    def moved(self, by: int) -> Anchor:
        return evolve(self, c_lines=tuple(line + by for line in self.c_lines), moved_by=by)


def read_anchors(comments: Iterable[Comment]) -> Iterator[Anchor]:
    for comment in comments:
        if match := ANCHOR.search(comment.text):
            written, (first, last) = match[1].decode(), match.span(1)
            numbers = tuple(map(int, NUMBER.findall(written)))
            # No function is that long, so the ends alone show that the anchor is wrong.
            is_huge = max(numbers) - min(numbers) > LONGEST_RUN
            if c_lines := numbers if is_huge else parse_lines(written):
                digits = slice(comment.offset + first, comment.offset + last)
                yield Anchor(comment.line, written, digits, c_lines)


def follow(
    citation: Citation, symbol: Symbol, anchors: Sequence[Anchor]
) -> tuple[Citation, list[Anchor]]:
    """Work out from its anchors whether a citation's C has moved.

    Returns the citation with the line that it should give, and the anchors at their present lines.
    """
    pattern = Pattern(citation.c, symbol, frozenset(anchor.c_lines[0] for anchor in anchors))
    if by := moved_together(citation, pattern):
        citation = evolve(citation, meant=citation.c_lines[0] + by, has_moved=True)
    else:
        by = 0 if pattern.fits_fully(0) else moved_alone(pattern)
        if pattern.fit(by) and not citation.hint:
            citation = evolve(citation, meant=pattern.heading(by))
    line, off_by = moved_in_part(pattern, by)
    moved = (anchor.moved(by) for anchor in anchors)
    return citation, [evolve(a, seems_off_by=off_by) if a.c_lines[0] == line else a for a in moved]


@frozen
class Pattern:
    """The first C line of each of a function's anchors. Each method shifts them `by` lines."""

    c: CFile
    symbol: Symbol
    lines: frozenset[int]

    def at(self, by: int) -> frozenset[int]:
        return frozenset(line + by for line in self.lines)

    def fit(self, by: int) -> int:
        return len(self.at(by) & anchorable(self.c, self.symbol))

    def inside(self, by: int) -> int:
        return sum(holds(self.c, self.symbol, line) for line in self.at(by))

    def fits_fully(self, by: int) -> bool:
        return self.fit(by) == len(self.lines)

    def is_mirrors(self, by: int) -> bool:
        """Whether it is exactly the mirror's, as in Go that `genmirror port` wrote."""
        return self.at(by) in mirror_patterns(self.symbol).values()

    def heading(self, by: int) -> int:
        """The line to cite: the symbol's, or that of the part that has the most of the anchors."""
        shared = {n: len(own & self.at(by)) for n, own in mirror_patterns(self.symbol).items()}
        return max([self.symbol.line, *shared], key=lambda line: shared.get(line, 0))


def moved_together(citation: Citation, pattern: Pattern) -> int:
    """How far a citation and its anchors have both moved, or 0."""
    if not len(citation.c_lines) == len(citation.names) == 1:
        return 0
    symbol, cited = pattern.symbol, citation.c_lines[0]
    hint = find_hint(citation, [symbol])
    moves = (n - cited for n in (hint.lines if hint else [symbol.line, *mirror_patterns(symbol)]))
    by = max(moves, key=lambda by: (pattern.fit(by), pattern.is_mirrors(by)))
    if not holds(citation.c, symbol, cited):
        # Outside the perimeter the index has no statements, so only `inside` can decide.
        moved, unmoved = ((pattern.fit(n), pattern.inside(n)) for n in (by, 0))
        return by if moved >= unmoved and any(moved) else 0
    # The citation may be right as it stands, so only a perfect fit shows otherwise.
    if pattern.fits_fully(0):
        return by if cited + by == symbol.line and pattern.is_mirrors(by) else 0
    is_telling = pattern.is_mirrors(by) or (
        len(pattern.lines) >= FEWEST_TELLING and cited not in mirror_patterns(symbol)
    )
    return by if is_telling and pattern.fits_fully(by) else 0


def moved_alone(pattern: Pattern) -> int:
    """How far anchors have moved beneath a citation that was corrected without them, or 0."""
    patterns = (own for own in mirror_patterns(pattern.symbol).values() if len(own) > 1)
    return next(filter(pattern.is_mirrors, (min(own) - min(pattern.lines) for own in patterns)), 0)


def moved_in_part(pattern: Pattern, by: int) -> tuple[int, int]:
    """Look for a change within the C function, which shifts only the anchors below it.

    Returns the first anchor that no longer fits and how far off it is, or two zeros. The anchors
    just above it may fit by chance, so there is no telling where the change began.
    """
    lines = sorted(pattern.at(by), reverse=True)
    own = sorted(mirror_patterns(pattern.symbol).get(pattern.heading(by), ()), reverse=True)
    distances = (theirs - ours for ours, theirs in zip(lines, own, strict=False))
    off_by, run = next(groupby(distances), (0, ()))
    tail = lines[: len(list(run))]
    misfits = set(tail) - anchorable(pattern.c, pattern.symbol)
    return (min(misfits), off_by) if misfits and len(tail) > 1 else (0, 0)


@cache
def mirror_patterns(symbol: Symbol) -> Mapping[int, frozenset[int]]:
    """The lines that the mirror's own anchors start on, for a symbol's mirror and for each part.

    Each key is the C line that the mirror or the part cites.
    """
    parts = load_mirror().citing.get((symbol.file, symbol.name), ())
    return {part.c_line: frozenset(tie.c_lines[0] for tie in part.ties) for part in parts}


@cache
def anchorable(c: CFile, symbol: Symbol) -> frozenset[int]:
    """The lines that anchors start on: those that need one, and any others that the mirror uses."""
    needed = frozenset(s.line for s in c.statements_of(symbol) if s.role.needs_anchor)
    return needed.union(*mirror_patterns(symbol).values())
