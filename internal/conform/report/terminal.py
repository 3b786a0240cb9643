"""Lines and tables for a terminal. Nothing is parsed as markup, so a port's output stays text."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from io import TextIOWrapper
from typing import TextIO

from rich.text import Text

from internal.conform.diagnosis.places import Place
from internal.conform.running.output import DiffLine
from internal.console import Console

STYLES = {" ": "dim", "-": "green", "+": "red"}
BLANK = Text()


def print_lines(lines: Iterable[Text], file: TextIO | None = None) -> None:
    file = file or sys.stdout
    if isinstance(file, TextIOWrapper):
        file.reconfigure(errors="backslashreplace")  # a port may print what the locale cannot
    Console(file=file, soft_wrap=True).print(Text("\n").join(lines))


def indented(lines: Iterable[Text], depth: int = 2) -> Iterator[Text]:
    return (Text(" " * depth) + line if line else line for line in lines)


def columns(rows: Sequence[Sequence[str]], heading: bool = False) -> Iterator[Text]:
    """A table that is never wrapped or cut, so that it reads the same in a CI log."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for index, row in enumerate(rows):
        line = "  ".join(map(str.ljust, row, widths, strict=True)).rstrip()
        yield Text(line, "dim" if heading and index == 0 else "")


def places_table(places: Sequence[Place]) -> Iterator[Text]:
    if not places:
        return iter([Text("none: no generator had run yet")])
    rows = [(p.symbol, p.mirror.name, p.go.actual or "-", p.short_citation) for p in places]
    return columns([("C", "genmirror", "gopy", "lines"), *rows], heading=True)


def diff_text(lines: Iterable[DiffLine]) -> Iterator[Text]:
    return (Text(f"{line.mark} {line.text}", STYLES[line.mark]) for line in lines)
