"""Lines and tables for a terminal. Nothing is parsed as markup, so a port's output stays text."""

from collections.abc import Iterable, Iterator, Sequence

from rich.text import Text

from internal.conform.diagnosis.places import GoSource, Place
from internal.conform.running.output import DiffLine, visible
from internal.console import Console
from internal.wording import aligned

STYLES = {" ": "dim", "-": "green", "+": "red"}
BLANK = Text()


def print_lines(lines: Iterable[Text], to_stderr: bool = False) -> None:
    Console(stderr=to_stderr, soft_wrap=True).print(Text("\n").join(lines))


def plain(lines: Iterable[Text]) -> str:
    return "".join(f"{line.plain}\n" for line in lines)


def indented(lines: Iterable[Text], depth: int = 2) -> Iterator[Text]:
    return (Text(" " * depth) + line if line else line for line in lines)


def columns(rows: Sequence[Sequence[str]], heading: bool = False) -> Iterator[Text]:
    for index, line in enumerate(aligned(rows)):
        yield Text(line, "dim" if heading and index == 0 else "")


def go_text(go: GoSource, place: Place, otherwise: str = "-") -> str:
    return visible(str(go.find(place) or otherwise))


def places_table(places: Sequence[Place], go: GoSource | None) -> Iterator[Text]:
    if not places:
        return iter([Text("none: no generator had run yet")])
    rows = [["C", "genmirror", "lines"]]
    rows += ([place.symbol, place.mirror.name, place.short_citation] for place in places)
    if go:
        for row, cell in zip(rows, [go.title, *(go_text(go, p) for p in places)], strict=True):
            row.insert(2, cell)
    return columns(rows, heading=True)


def diff_text(lines: Iterable[DiffLine]) -> Iterator[Text]:
    return (Text(f"{line.mark} {line.text}", STYLES[line.mark]) for line in lines)
