"""Lines of Go, laid out as gofmt would."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from attrs import evolve, frozen


@frozen
class Line:
    cells: tuple[str, ...] = ()
    """The pieces that are aligned with those of the lines around, such as code and its comment."""
    origin: int | None = None
    """The line of Python that it stands for."""
    depth: int = 0
    defines: str | None = None
    """The Python name of the definition that is named on this line."""


BLANK = Line()


def line(*cells: str, origin: int | None = None, defines: str | None = None) -> Line:
    return Line(tuple(cell for cell in cells if cell), origin, defines=defines)


def indented(lines: Iterable[Line]) -> list[Line]:
    return [evolve(line, depth=line.depth + 1) for line in lines]


def block(heading: str | Line, body: Iterable[Line], end: str = "}") -> list[Line]:
    return [line(heading) if isinstance(heading, str) else heading, *indented(body), line(end)]


def separated(blocks: Iterable[Sequence[Line]]) -> list[Line]:
    """The blocks, with a blank line between each and the next."""
    return [line for block in blocks if block for line in (BLANK, *block)][1:]


def render(lines: Sequence[Line]) -> list[str]:
    """A cell is as wide as the widest in its column, among neighbours that have one after it."""
    rows = [list(line.cells) for line in lines]
    for column in range(max(map(len, rows), default=0) - 1):
        shapes = [(line.depth, len(line.cells) > column + 1) for line in lines]
        for (_, goes_on), run in groupby(range(len(rows)), shapes.__getitem__):
            block = [rows[number] for number in run] if goes_on else []
            for row in block:
                row[column] = row[column].ljust(max(len(other[column]) for other in block))
    return [
        "\t" * line.depth + " ".join(row) if row else ""
        for line, row in zip(lines, rows, strict=True)
    ]
