"""Shows entries on a terminal: their names, and the C beside the mirror."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from textwrap import dedent

from attrs import frozen
from rich.syntax import Syntax
from rich.text import Text

from internal.console import VERTICAL_BAR, Console
from internal.xref.anchors import MirrorFunction, format_lines
from internal.xref.ctext import HOW_TO_GET, CText
from internal.xref.index import Kind, permalink
from internal.xref.lookup import Match
from internal.xref.table import Entry, Table
from internal.xref.views.align import Section, align

SIDE_BY_SIDE_WIDTH = 120
UNLIMITED_WIDTH = 220
MOST_SHOWN_IN_FULL = 3
GUTTER = 6
DIVIDER = f" {VERTICAL_BAR}"


def new_console(width: int | None = None) -> Console:
    """Where there is no terminal to fit, nothing is squeezed."""
    has_width = "COLUMNS" in os.environ or any(map(os.isatty, (0, 1, 2)))
    return Console(
        file=sys.stdout,
        width=width or (None if has_width else UNLIMITED_WIDTH),
        markup=False,
        highlight=False,
        emoji=False,
    )


def show_matches(console: Console, table: Table, matches: list[Match], c_text: CText) -> None:
    if len(matches) > MOST_SHOWN_IN_FULL:
        show_list(console, [match.entry for match in matches])
        return
    for number, match in enumerate(matches):
        if number:
            console.print()
        show_names(console, table, match)
        show_code(console, table, match, c_text)
    if any(match.entry.symbol.file not in c_text for match in matches):
        console.print(f"\n{HOW_TO_GET}", style="dim", soft_wrap=True)


def show_list(console: Console, entries: Iterable[Entry]) -> None:
    """A line for each entry. Names are never cut or folded, so the list can be searched."""
    rows = [("C", "Line", "Python", "gopy")] + [
        (
            entry.symbol.name,
            f"{entry.symbol.file.partition('/')[2]}:{entry.symbol.line}",
            entry.python or f"({str(entry.reason).partition(':')[0]})",
            entry.go.actual or "-",
        )
        for entry in entries
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for number, row in enumerate(rows):
        line = "  ".join(map(str.ljust, row, widths, strict=True)).rstrip()
        console.print(line, style=None if number else "bold", soft_wrap=True)


def show_names(console: Console, table: Table, match: Match) -> None:
    entry, symbol, go = match.entry, match.entry.symbol, match.entry.go
    used = " (defined elsewhere; this is its first use)" if symbol.kind is Kind.USE else ""
    facts = [("C", symbol.name, symbol.location + used), ("", "", symbol.permalink)]
    for number, function in enumerate(entry.functions):
        place = f"{function.path}:{function.line}"
        if number:
            facts.append(("", function.dotted, f"{place}, from C line {function.c_line}"))
        else:
            facts.append(("Python", entry.python or "", place))
    if not entry.functions:
        facts.append(("Python", entry.python or "none", entry.reason or ""))
    if go.documented:
        facts.append(("Go docs", go.documented, ""))
    if go.actual or go.note:
        facts.append(("Go code", go.actual or "none", go.file or ""))
    if go.note:
        facts.append(("", "", go.note))
    if match.c_lines:
        link = permalink(symbol.file, min(match.c_lines), max(match.c_lines))
        facts += [("Line", format_lines(match.c_lines), line_status(table, match)), ("", "", link)]
    for label, name, detail in facts:
        parts = Text("  ").join(filter(None, (Text(name, "bold"), Text(detail))))
        console.print(Text.assemble((f"{label:<9}", "cyan"), parts), soft_wrap=True)


def line_status(table: Table, match: Match) -> str:
    line = match.c_lines[0]
    if statements := table.mirror.at(match.entry.symbol.file, line):
        return "is " + ", ".join(f"{f.path}:{anchor.line}" for f, anchor in statements)
    return (
        f"has no statement of its own{f': {why}' if (why := table.excuses.lines.get(line)) else ''}"
    )


@frozen
class Listing:
    """Coloured lines by number. Those that the query asked for are marked."""

    lines: Mapping[int, Text]
    marked: frozenset[int]

    @property
    def width(self) -> int:
        return GUTTER + max(map(len, self.lines.values()))

    def render(self, console: Console, number: int | None, width: int) -> list[Text]:
        """A line with its number. One that is too long continues below, further indented."""
        if number is None:
            return []
        line, room = self.lines[number], width - GUTTER
        if number in self.marked:
            gutter = Text.assemble((f">{number:>{GUTTER - 2}}", "bold reverse yellow"), " ")
        else:
            gutter = Text.assemble((f"{number:>{GUTTER - 1}} ", "dim"))
        if len(line) <= room:
            return [gutter + line]
        depth = len(line) - len(line.plain.lstrip())
        indent = min(depth, room // 2)
        first, *rest = line[depth:].wrap(console, room - indent - 2, no_wrap=False)
        hanging = Text(" " * (GUTTER + indent + 2))
        return [gutter + " " * indent + first, *(hanging + piece for piece in rest)]


def listing(lines: Sequence[str], language: str, shown: range, marked: Iterable[int]) -> Listing:
    """Colours come from the terminal's own palette, which suits light and dark alike."""
    code = dedent("\n".join(lines[shown.start - 1 : shown.stop - 1]))
    coloured = Syntax(code, language, theme="ansi_dark").highlight(code)
    numbered = zip(shown, coloured.split("\n", allow_blank=True), strict=False)
    return Listing(dict(numbered), frozenset(marked))


def python_listing(table: Table, function: MirrorFunction, c_lines: Iterable[int]) -> Listing:
    hits = (a for a in function.anchors if not set(a.c_lines).isdisjoint(c_lines))
    marked = (line for a in hits for line in range(a.line, a.end_line + 1))
    shown = range(function.start, function.end + 1)
    return listing(table.mirror.sources[function.path], "python", shown, marked)


def show_code(console: Console, table: Table, match: Match, c_text: CText) -> None:
    symbol = match.entry.symbol
    pythons = [python_listing(table, f, match.c_lines) for f in match.entry.functions]
    c = None
    if symbol.file in c_text:
        c = listing(c_text[symbol.file], "c", symbol.lines, match.c_lines)
    if c and pythons and console.width >= SIDE_BY_SIDE_WIDTH:
        show_lines(console, side_by_side(console, align(table, match.entry), c, pythons))
        return
    for code in filter(None, (c, *pythons)):
        lines = (part for n in code.lines for part in code.render(console, n, console.width))
        show_lines(console, lines)


def side_by_side(
    console: Console, sections: list[Section], c: Listing, pythons: list[Listing]
) -> Iterator[Text]:
    room = console.width - len(DIVIDER)
    left = min(c.width, max(room // 2, room - max(python.width for python in pythons)))
    for section, python in zip(sections, pythons, strict=True):
        for row in section.rows:
            sides = c.render(console, row.c, left), python.render(console, row.python, room - left)
            for c_part, py_part in zip_longest(*sides, fillvalue=Text()):
                yield Text.assemble(c_part, " " * (left - len(c_part)), (DIVIDER, "dim"), py_part)


def show_lines(console: Console, lines: Iterable[Text]) -> None:
    console.print()
    for line in lines:
        line.rstrip()
        console.print(line, soft_wrap=True)
