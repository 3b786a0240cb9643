"""Shows entries on a terminal: their names, and their code in aligned columns."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, zip_longest
from textwrap import dedent

from attrs import evolve, frozen
from rich.syntax import Syntax
from rich.text import Text

from internal.console import VERTICAL_BAR, Console
from internal.cpython.ctext import HOW_TO_GET, CText
from internal.cpython.index import Kind, permalink
from internal.cpython.lines import format_lines
from internal.mirror.table import Entry, Table
from internal.wording import aligned
from internal.xref.checking.account import disposition
from internal.xref.columns import Code, Column, Sources
from internal.xref.lookup import Match
from internal.xref.proof.record import Record
from internal.xref.runtime import RuntimeName
from internal.xref.views.align import Row, align

NARROWEST_COLUMN = 50
UNLIMITED_COLUMN = 140
MOST_SHOWN_IN_FULL = 3
GUTTER = 6
GAP = re.compile(r"(?<=\S) {3,}(?=//|/\*|\\$)")
"""Spaces that line up comments, and would make a narrow column wrap."""
DIVIDER = f" {VERTICAL_BAR}"


def new_console(width: int | None = None) -> Console:
    """A console as wide as the terminal. With no terminal, it is wide enough for every column."""
    has_width = "COLUMNS" in os.environ or any(map(os.isatty, (0, 1, 2)))
    return Console(
        file=sys.stdout,
        width=width or (None if has_width else UNLIMITED_COLUMN * len(Column)),
        markup=False,
        highlight=False,
        emoji=False,
    )


def show_matches(
    console: Console,
    sources: Sources,
    matches: Sequence[Match],
    c_text: CText,
    columns: Sequence[Column],
) -> None:
    if len(matches) > MOST_SHOWN_IN_FULL:
        show_list(console, sources, [match.entry for match in matches])
        return
    for number, match in enumerate(matches):
        if number:
            console.print()
        for label, name, detail in facts(sources, match):
            parts = Text("  ").join(filter(None, (Text(name, "bold"), Text(detail))))
            console.print(Text.assemble((f"{label:<9}", "cyan"), parts), soft_wrap=True)
        show_code(console, Layout.of(sources, match, c_text, columns))
    if Column.C in columns and any(match.entry.symbol.file not in c_text for match in matches):
        console.print(f"\n{HOW_TO_GET}", style="dim", soft_wrap=True)


def show_runtime_name(console: Console, name: RuntimeName) -> None:
    """Its contract, and then each definition under its place. A blank line ends it."""
    console.print(name.contract or f"{name.go.name} is supplied by the runtime.", soft_wrap=True)
    labelled = [("Python", name.python), *(("Reference", code) for code in name.reference)]
    for label, code in labelled if name.reference else [*labelled, ("Go", name.go)]:
        heading = (f"\n{label:<10}", "cyan"), (code.name, "bold"), f"  {code.location}"
        console.print(Text.assemble(*heading), soft_wrap=True)
        shown = listing(code.text, code.column, ())
        lines = (part for n in shown.lines for part in shown.render(console, n, console.width))
        show_lines(console, lines)
    console.print()


def show_list(console: Console, sources: Sources, entries: Iterable[Entry]) -> None:
    """A line for each entry, without its code."""
    in_go = [column for column in sources.columns if column.language == "go"]
    rows = [("C", "Line", "Python", *(column.heading for column in in_go), "gopy")] + [
        (
            entry.symbol.name,
            f"{entry.symbol.file.rpartition('/')[2]}:{entry.symbol.line}",
            entry.python or f"({str(entry.reason).partition(':')[0]})",
            *(next((code.name for code in sources.code(entry, c)), "-") for c in in_go),
            entry.go.actual or "-",
        )
        for entry in entries
    ]
    for number, line in enumerate(aligned(rows)):
        console.print(line, style=None if number else "bold", soft_wrap=True)


def facts(sources: Sources, match: Match) -> Iterator[tuple[str, str, str]]:
    """The lines above the code, each as a label, a name and a detail."""
    entry, symbol, gopy = match.entry, match.entry.symbol, match.entry.go
    used = " (defined elsewhere; this is its first use)" if symbol.kind is Kind.USE else ""
    yield "C", symbol.name, symbol.location + used
    yield "", "", symbol.permalink
    if not entry.mirrors:
        yield "Python", entry.python or "none", entry.reason or ""
    for column in sources.columns:
        for number, code in enumerate(sources.code(entry, column)):
            is_part = number and column is not Column.PORT
            detail = f"{code.location}, from C line {code.c_line}" if is_part else code.location
            yield "" if number else column.heading, code.name, detail
    if sources.port and not sources.port.of(symbol):
        yield "Port", "none", f"nothing in {sources.port.root} cites it"
    if proof := Record(sources.table.index, sources.table.mirror).proof_of(symbol.name):
        yield "Proof", "", proof.sentence
        reasons = [("departure", departure.why) for departure in proof.departures]
        for name, text in (*reasons, *proof.assumptions.items()):
            yield "", name, " ".join(text.split())
    if gopy.actual or gopy.note:
        yield "gopy", gopy.actual or "none", gopy.file or ""
    if gopy.note:
        yield "", "", gopy.note
    if gopy.documented:
        yield "" if gopy.note else "gopy", "", f"documented as {gopy.documented}"
    if match.c_lines:
        yield "Line", format_lines(match.c_lines), line_status(sources.table, match)
        yield "", "", permalink(symbol.file, min(match.c_lines), max(match.c_lines))


def line_status(table: Table, match: Match) -> str:
    file = match.entry.symbol.file
    if places := table.mirror.places(file, match.c_lines):
        return f"is {', '.join(places)}"
    why = disposition(table, file, match.c_lines[0])
    return f"has no statement of its own: {why}" if why else "has no statement of its own"


@frozen
class Listing:
    """Coloured lines by number. Those that the query asked for are marked."""

    lines: Mapping[int, Text]
    marked: frozenset[int]

    @property
    def width(self) -> int:
        return GUTTER + max(line.cell_len for line in self.lines.values())

    def render(self, console: Console, number: int | None, width: int) -> list[Text]:
        """A line with its number. One that is too long continues below, further indented."""
        if number is None:
            return []
        line, room = self.lines[number], width - GUTTER
        if number in self.marked:
            gutter = Text.assemble((f">{number:>{GUTTER - 2}}", "bold reverse yellow"), " ")
        else:
            gutter = Text.assemble((f"{number:>{GUTTER - 1}} ", "dim"))
        if line.cell_len <= room:
            return [gutter + line]
        depth = len(line) - len(line.plain.lstrip())
        indent = min(depth, room // 2)
        first, *rest = line[depth:].wrap(console, room - indent - 2, no_wrap=False)
        hanging = Text(" " * (GUTTER + indent + 2))
        return [gutter + " " * indent + first, *(hanging + piece for piece in rest)]


def listing(text: Mapping[int, str], column: Column, marked: Iterable[int]) -> Listing:
    """Colours come from the terminal's own palette, which suits light and dark alike."""
    code = dedent("\n".join(GAP.sub("  ", printable(line.expandtabs(4))) for line in text.values()))
    coloured = Syntax(code, column.language, theme="ansi_dark").highlight(code)
    numbered = zip(text, coloured.split("\n", allow_blank=True), strict=False)
    return Listing(dict.fromkeys(text, Text()) | dict(numbered), frozenset(marked))


def printable(line: str) -> str:
    """A port's source is the user's, and a control character in it must not reach the terminal."""
    return "".join(char if char.isprintable() else "\ufffd" for char in line)


def code_listing(code: Code, c_lines: Iterable[int]) -> Listing:
    hits = (anchor for anchor in code.anchors if not set(anchor.c_lines).isdisjoint(c_lines))
    marked = (line for anchor in hits for line in range(anchor.line, anchor.end_line + 1))
    return listing(code.text, code.column, marked)


@frozen
class Layout:
    """An entry's sections, each as its listings by column and its rows."""

    sections: Sequence[tuple[Mapping[Column, Listing], Sequence[Row]]]
    columns: Sequence[Column]
    """Those that were asked for, and have something to show."""

    @classmethod
    def of(cls, sources: Sources, match: Match, c_text: CText, wanted: Sequence[Column]) -> Layout:
        ported = sorted(sources.code(match.entry, Column.PORT), key=lambda c: c != match.code)
        sections = []
        for section in align(sources, match.entry, ported):
            listings = {c: code_listing(code, match.c_lines) for c, code in section.code.items()}
            if lines := c_text.get(match.entry.symbol.file):
                text = {n: lines[n - 1] for row in section.rows if (n := row.get(Column.C))}
                listings[Column.C] = listing(text, Column.C, match.c_lines)
            sections.append((listings, section.rows))
        return cls(sections, [c for c in wanted if any(c in shown for shown, _ in sections)])

    def listings(self, column: Column) -> list[Listing]:
        return [listings[column] for listings, _ in self.sections if column in listings]

    def widths(self, room: int) -> dict[Column, int]:
        """Each column gets an equal share, and gives the others what it does not need."""
        needed = {c: max(listing.width for listing in self.listings(c)) for c in self.columns}
        widths = {}
        for number, column in enumerate(sorted(needed, key=needed.__getitem__)):
            widths[column] = min(needed[column], room // (len(needed) - number))
            room -= widths[column]
        return {column: widths[column] for column in self.columns}


def show_code(console: Console, layout: Layout) -> None:
    """Show as many columns side by side as fit, and the others below them."""
    level = layout.columns[: console.width // NARROWEST_COLUMN]
    if len(level) > 1:
        show_lines(console, side_by_side(console, evolve(layout, columns=level)))
    below = layout.columns[len(level) if len(level) > 1 else 0 :]
    for code in chain.from_iterable(map(layout.listings, below)):
        lines = (part for n in code.lines for part in code.render(console, n, console.width))
        show_lines(console, lines)
    if below and len(layout.columns) > 1:
        advice = (
            f"A width of {NARROWEST_COLUMN * len(layout.columns)} has every column side by side. "
            "--columns chooses among them, as in '--columns c,go'."
        )
        console.print(f"\n{advice}", style="dim")


def side_by_side(console: Console, layout: Layout) -> Iterator[Text]:
    widths = layout.widths(console.width - len(DIVIDER) * (len(layout.columns) - 1))
    for listings, rows in layout.sections:
        for row in rows:
            cells = [
                listings[column].render(console, row.get(column), width)
                if column in listings
                else []
                for column, width in widths.items()
            ]
            for parts in zip_longest(*cells, fillvalue=Text()):
                padded = zip(parts, widths.values(), strict=True)
                yield Text.assemble((DIVIDER, "dim")).join(
                    Text.assemble(part, " " * (width - part.cell_len)) for part, width in padded
                )


def show_lines(console: Console, lines: Iterable[Text]) -> None:
    console.print()
    for line in lines:
        line.rstrip()
        console.print(line, soft_wrap=True)
