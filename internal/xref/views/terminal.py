"""Shows entries on a terminal: their names, and their code in aligned columns."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from textwrap import dedent

from rich.syntax import Syntax
from rich.text import Text

from internal.console import VERTICAL_BAR, Console
from internal.cpython.ctext import HOW_TO_GET
from internal.cpython.index import Kind, permalink
from internal.cpython.lines import format_lines
from internal.mirror.table import Entry, Table
from internal.wording import aligned
from internal.xref.checking.account import disposition
from internal.xref.columns import Code, Column
from internal.xref.lookup import Match
from internal.xref.runtime import RuntimeName
from internal.xref.sources import Sources
from internal.xref.views.align import Section, align, alone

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
        soft_wrap=True,
        markup=False,
        highlight=False,
        emoji=False,
    )


def show_matches(
    console: Console, sources: Sources, matches: Sequence[Match], columns: Sequence[Column]
) -> None:
    if len(matches) > MOST_SHOWN_IN_FULL:
        show_list(console, sources, [match.entry for match in matches])
        return
    lacking = [match for match in matches if match.entry.symbol.file not in sources.c_text]
    for number, match in enumerate(matches):
        if number:
            console.print()
        for label, name, detail in facts(sources, match):
            show_fact(console, f"{label:<9}", name, detail)
        ported = sorted(sources.code(match.entry, Column.PORT), key=lambda code: code != match.code)
        at_hand = [column for column in columns if column is not Column.C or match not in lacking]
        show_code(console, align(sources, match.entry, ported), at_hand, match.c_lines)
    if lacking and Column.C in columns:
        console.print(f"\n{HOW_TO_GET}", style="dim")


def show_runtime_name(console: Console, name: RuntimeName) -> None:
    """Its contract, and then each definition under its place. A blank line ends it."""
    console.print(name.contract or f"{name.go.name} is supplied by the runtime.")
    for label, code in name.shown:
        show_fact(console, f"\n{label:<10}", code.name, code.location)
        side_by_side(console, [alone(code)], [code.column], ())
    console.print()


def show_fact(console: Console, label: str, name: str, detail: str) -> None:
    gap = "  " if name and detail else ""
    console.print(Text.assemble((label, "cyan"), (name, "bold"), gap, detail))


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
        console.print(line, style=None if number else "bold")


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
    if proof := sources.proofs.proof_of(symbol.name):
        yield "Proof", "", proof.sentence
        reasons = [("departure", departure.why) for departure in proof.departures]
        for name, text in (*reasons, *proof.assumptions.items()):
            yield "", name, text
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


def show_code(
    console: Console, sections: Sequence[Section], wanted: Sequence[Column], marked: Sequence[int]
) -> None:
    """Show as many columns side by side as fit, and the others below them."""
    columns = [column for column in wanted if any(column in section.code for section in sections)]
    level = columns[: console.width // NARROWEST_COLUMN]
    if len(level) > 1:
        side_by_side(console, sections, level, marked)
    below = columns[len(level) if len(level) > 1 else 0 :]
    for column in below:
        for section in (section for section in sections if column in section.code):
            side_by_side(console, [section], [column], marked)
    if below and len(columns) > 1:
        advice = (
            f"A width of {NARROWEST_COLUMN * len(columns)} has every column side by side. "
            "--columns chooses among them, as in '--columns c,go'."
        )
        console.print(f"\n{advice}", style="dim", soft_wrap=False)


def side_by_side(
    console: Console, sections: Sequence[Section], columns: Sequence[Column], marked: Sequence[int]
) -> None:
    rows: list[list[Text]] = []
    for section in sections:
        lines = {column: numbered(code, marked) for column, code in section.code.items()}
        rows += (
            [lines[c][row[c]] if c in row else Text() for c in columns] for row in section.rows
        )
    needed = [max(line.cell_len for line in column) for column in zip(*rows, strict=True)]
    widths = share_out(console.width - len(DIVIDER) * (len(columns) - 1), needed)
    console.print()
    for row in rows:
        cells = [folded(console, line, width) for line, width in zip(row, widths, strict=True)]
        for pieces in zip_longest(*cells, fillvalue=Text()):
            padded = (
                p + " " * (width - p.cell_len) for p, width in zip(pieces, widths, strict=True)
            )
            line = Text.assemble((DIVIDER, "dim")).join(padded)
            line.rstrip()
            console.print(line)


def share_out(room: int, needed: Sequence[int]) -> list[int]:
    """Each column gets an equal share, and gives the others what it does not need."""
    widths = list(needed)
    for done, column in enumerate(sorted(range(len(needed)), key=needed.__getitem__)):
        widths[column] = min(needed[column], room // (len(needed) - done))
        room -= widths[column]
    return widths


def numbered(code: Code, c_lines: Sequence[int]) -> dict[int, Text]:
    """Each line after its number. The terminal's own colours suit light and dark alike."""
    plain = (GAP.sub("  ", printable(line.expandtabs(4))) for line in code.text.values())
    source, marked = dedent("\n".join(plain)), code.lines_for(c_lines)
    coloured = Syntax(source, code.column.language, theme="ansi_dark").highlight(source + "\n")
    lines = {}
    for number, line in zip(code.text, coloured.split("\n", allow_blank=True), strict=False):
        gutter = f"{number:>{GUTTER - 1}}", "dim"
        if number in marked:
            gutter = f">{number:>{GUTTER - 2}}", "bold reverse yellow"
        lines[number] = Text.assemble(gutter, " ", line)
    return lines


def printable(line: str) -> str:
    """A port's source is the user's, and a control character in it must not reach the terminal."""
    return "".join(char if char.isprintable() else "\ufffd" for char in line)


def folded(console: Console, line: Text, width: int) -> list[Text]:
    """A line that is too long continues below, further indented."""
    if line.cell_len <= width:
        return [line] if line else []
    start = len(line) - len(line.plain[GUTTER:].lstrip())
    indent = min(start, (width + GUTTER) // 2)
    first, *rest = line[start:].wrap(console, width - indent - 2, no_wrap=False)
    return [line[:indent] + first, *(Text(" " * (indent + 2)) + piece for piece in rest)]
