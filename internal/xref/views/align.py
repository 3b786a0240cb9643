"""Lays a C function and its mirror out in rows, with each statement level with its anchor."""

from collections.abc import Iterator
from itertools import pairwise, zip_longest

from attrs import frozen

from internal.xref.anchors import MirrorFunction
from internal.xref.index import fingerprint
from internal.xref.table import Entry, Table

C_ELSE = frozenset(map(fingerprint, ("else {", "} else {", "else")))


@frozen
class Row:
    """A line number on each side. None is padding."""

    c: int | None
    python: int | None


@frozen
class Section:
    """One Python function beside its share of the C."""

    function: MirrorFunction | None
    rows: tuple[Row, ...]


@frozen
class Level:
    """Two lines that go in the same row."""

    c: int
    python: int
    python_end: int
    """The last Python line that has to stay directly below that row."""


def align(table: Table, entry: Entry) -> list[Section]:
    if not entry.functions:
        return [Section(None, tuple(Row(line, None) for line in entry.symbol.lines))]
    sections = []
    for function, share in zip(entry.functions, shares(entry), strict=True):
        points = with_else(levels(function, share), table, function)
        sections.append(Section(function, tuple(rows(function, share, list(points)))))
    return sections


def shares(entry: Entry) -> list[range]:
    """The C lines to show beside each function of an entry.

    A label at the end takes its lines from the function before it. A part from the middle
    repeats them.
    """
    mirror, *parts = entry.functions
    found = [entry.symbol.lines]
    open_ended, reached = 0, max(mirror.c_lines | {mirror.c_line})
    for part in parts:
        last = min(max(part.c_lines | {part.c_line}), entry.symbol.end)
        if reached < part.c_line <= entry.symbol.end:
            found[open_ended] = range(found[open_ended].start, part.c_line)
            open_ended, reached = len(found), last
            last = entry.symbol.end
        found.append(range(max(part.c_line, entry.symbol.start), last + 1))
    return found


def rows(function: MirrorFunction, share: range, points: list[Level]) -> Iterator[Row]:
    first = points[0]
    # Above the first level both sides hang from the bottom, and below the last from the top.
    above = zip_longest(
        range(share.start, first.c)[::-1], range(function.start, first.python)[::-1]
    )
    yield from (Row(*pair) for pair in reversed(list(above)))
    for level, following in pairwise(points):
        c = range(level.c, following.c)
        own = range(level.python, min(level.python_end + 1, following.python))
        # Comments and unanchored statements lead up to the next anchor.
        leading = range(own.stop, following.python)
        padding = [None] * (len(c) - len(own) - len(leading))
        yield from (Row(*pair) for pair in zip_longest(c, [*own, *padding, *leading]))
    last = points[-1]
    below = zip_longest(range(last.c, share.stop), range(last.python, function.end + 1))
    yield from (Row(*pair) for pair in below)


def levels(function: MirrorFunction, share: range) -> list[Level]:
    """The `def` beside the cited line, then each anchor that moves on in the C."""
    starts = [min(anchor.c_lines) for anchor in function.anchors]
    # A statement anchored to the cited line, or above it, has the better claim to be level.
    top = function.c_line if function.c_line in share else share.start
    top = min([top, *(start - 1 for start in starts if start in share)])
    found = [Level(top, function.line, function.intro_end)] if top in share else []
    for start, anchor in zip(starts, function.anchors, strict=True):
        if start in share and (not found or start > found[-1].c):
            found.append(Level(start, anchor.line, anchor.end_line))
    return found or [Level(share.start, function.line, function.intro_end)]


def with_else(points: list[Level], table: Table, function: MirrorFunction) -> Iterator[Level]:
    """An `else` takes no anchor, but where both sides have one between two, they go together."""
    fingerprints = table.index.files[function.c_file].fingerprints
    source = table.mirror.sources[function.path]
    yield points[0]
    for level, following in pairwise(points):
        c = [n for n in range(level.c + 1, following.c) if fingerprints[n - 1] in C_ELSE]
        between = range(level.python_end + 1, following.python)
        python = [n for n in between if source[n - 1].strip() == "else:"]
        if c and python:
            yield Level(c[-1], python[-1], python[-1])
        yield following
