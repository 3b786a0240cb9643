"""Lays a definition out in rows, with each statement of the Python and the Go beside its C."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise, zip_longest

from attrs import define, frozen

from internal.cpython.index import ELSE, CFile
from internal.mirror import Cited
from internal.mirror.table import Entry, Table
from internal.xref.columns import Code, Column, c_code
from internal.xref.sources import Sources

type Row = Mapping[Column, int]
"""A line number for each column that has one. The others are padding."""


@define
class Section:
    """One definition of the mirror, with the C that it stands for and the Go for it."""

    code: dict[Column, Code]
    rows: Sequence[Row]

    def add(self, code: Code, levels: Iterable[Level]) -> None:
        self.code[code.column], self.rows = code, with_column(self.rows, code, levels)


@frozen(order=True)
class Level:
    """A line of Python or Go that must go in a given row, to be level with its counterpart."""

    row: int
    line: int
    end_line: int
    """The last line that has to stay directly below it."""


def align(sources: Sources, entry: Entry, ported: Sequence[Code] = ()) -> list[Section]:
    """A section for the mirror and for each part, with the first of `ported` that fits it."""
    file = sources.table.index.files[entry.symbol.file]
    parts = {cited.c_line for cited in entry.mirrors[1:]}
    sections: list[Section] = []
    for share, cited, python, go in zip_longest(
        shares(sources.table, entry),
        entry.mirrors,
        sources.code(entry, Column.PYTHON),
        sources.code(entry, Column.GO),
    ):
        section = alone(c_code(entry.symbol, share, sources.c_text))
        if python:
            levels = c_levels(section.rows, python, cited.intro_end)
            section.add(python, [*levels, *else_levels(levels, share, file, python)])
        if go:
            section.add(go, python_levels(section.rows, go))
        for port in ported:
            if port.c_line == cited.c_line if sections else port.c_line not in parts:
                section.add(port, c_levels(section.rows, port, port.line))
                break
        sections.append(section)
    return sections


def alone(code: Code) -> Section:
    """A section that has nothing beside its code."""
    return Section({code.column: code}, [{code.column: line} for line in code.text])


def shares(table: Table, entry: Entry) -> list[list[int]]:
    """The C lines to show beside each definition of an entry's mirror.

    A C function may be mirrored by several Python functions. If one mirrors a label at the end of
    the C, those lines are shown only beside it. If it mirrors lines in the middle, they are shown
    twice, so that the main function has no hole.
    """
    lines = list(chain.from_iterable(table.extent(entry.symbol)))
    if not entry.mirrors:
        return [lines]

    def position(cited: Cited) -> tuple[int, int]:
        first = lines.index(cited.c_line) if cited.c_line in lines else 0
        return first, max(
            (n for n, line in enumerate(lines) if line in cited.c_lines), default=first
        )

    found = [lines]
    open_ended, (_, reached) = 0, position(entry.mirrors[0])
    for first, last in map(position, entry.mirrors[1:]):
        if first > reached:
            found[open_ended] = found[open_ended][: first - len(lines)]
            open_ended, reached, last = len(found), last, len(lines)
        found.append(lines[first : max(first, last) + 1])
    return found


def c_levels(rows: Sequence[Row], code: Code, intro_end: int) -> list[Level]:
    """Put a definition's name beside the line that it cites, and each statement beside its C."""
    row_of = rows_by_line(rows, Column.C)
    # Each line of a range is a candidate, since an earlier statement may have taken the first.
    anchored = [
        Level(row_of[line], anchor.line, anchor.end_line)
        for anchor in code.anchors
        for offset, line in enumerate(anchor.c_lines)
        if line in row_of and line == anchor.c_lines[0] + offset
    ]
    # If a statement is anchored to the cited line or above it, the name moves up to make room.
    top = min([row_of.get(code.c_line, 0), *(level.row - 1 for level in anchored)])
    heading = [Level(top, code.line, intro_end)] if top >= 0 else []
    return advancing([*heading, *anchored])


def else_levels(
    levels: Sequence[Level], share: Sequence[int], file: CFile, python: Code
) -> Iterator[Level]:
    """An `else` has no anchor. Pair those that lie between the same two anchored statements."""
    for level, following in pairwise(levels):
        between = range(level.row + 1, following.row)
        rows = [row for row in between if file.fingerprints[share[row]] in ELSE]
        between = range(level.end_line + 1, following.line)
        lines = [line for line in between if python.text[line].strip() == "else:"]
        if rows and lines:
            yield Level(rows[-1], lines[-1], lines[-1])


def python_levels(rows: Sequence[Row], go: Code) -> list[Level]:
    row_of = rows_by_line(rows, Column.PYTHON)
    return advancing(
        Level(row_of[python], line, anchor.end_line if (anchor := go.anchor_at(line)) else line)
        for line, python in go.python_lines.items()
        if python in row_of
    )


def rows_by_line(rows: Sequence[Row], column: Column) -> dict[int, int]:
    return {row[column]: number for number, row in enumerate(rows) if column in row}


def advancing(levels: Iterable[Level]) -> list[Level]:
    """The longest run in which each is below the one before it on both sides.

    A greedy choice would not do: a branch that a port has moved up would rule out every
    statement that it passed.
    """
    runs: list[list[Level]] = []
    for level in reversed(list(levels)):
        below = (run for run in runs if run[0].row > level.row and run[0].line > level.line)
        runs.insert(0, [level, *max(below, key=len, default=[])])
    return max(runs, key=len, default=[])


def with_column(rows: Sequence[Row], code: Code, levels: Iterable[Level]) -> list[Row]:
    """Add a column to some rows, padding either side so that each level holds."""

    def joined(left: Iterable[Row], right: Iterable[int | None]) -> list[Row]:
        pairs = zip_longest(left, right)
        return [{**(row or {}), **({code.column: line} if line else {})} for row, line in pairs]

    lines = code.lines
    levels = sorted(levels) or [Level(0, lines.start, lines.start)]
    first, last = levels[0], levels[-1]
    # The padding goes at the top above the first level, and at the bottom below the last one.
    found = joined(rows[: first.row][::-1], range(lines.start, first.line)[::-1])[::-1]
    for level, following in pairwise(levels):
        left = rows[level.row : following.row]
        after = range(min(level.end_line + 1, following.line), following.line + 1)
        own = range(level.line, next(n for n in after if n == after[-1] or not closes(code, n)))
        # Comments and statements with no anchor go directly above the next anchored statement.
        leading = range(own.stop, following.line)
        found += joined(left, [*own, *[None] * (len(left) - len(own) - len(leading)), *leading])
    return found + joined(rows[last.row :], range(last.line, lines.stop))


def closes(code: Code, line: int) -> bool:
    """A closing bracket stays with the statement above it."""
    return code.text[line].strip() in ("}", ")", "):")
