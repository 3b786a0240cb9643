"""The whole mirror beside the C and the Go, as a static site of one page."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

from attrs import frozen

from internal.cpython.ctext import CText
from internal.cpython.index import permalink
from internal.files import replace_file
from internal.mirror.table import Entry
from internal.pages import highlight_lines, render_page, write_assets
from internal.xref.checking.account import account, disposition
from internal.xref.columns import Code, Column, Sources
from internal.xref.programs import Program, load_programs
from internal.xref.views.align import Row, Section, align
from internal.xref.views.markup import Shown, show
from internal.xref.views.search import c_file_id, file_id, search_data

PACKAGE = "internal.xref.views"
SCRIPTS = ["dom.js", "lines.js", "columns.js", "search.js", "site.js"]
STYLES = ["site.css"]


@frozen
class Line:
    """One column of a row."""

    id: str
    """What the URL fragment calls it: `genobject.c:410`, `objects/generator.py:60`."""
    number: int
    code: Shown | None
    """None for a C line when the C is not at hand."""
    ties: Sequence[str]
    """Lines that share one of these are lit together."""
    is_first: bool
    """False for a line that is shown again, as an op is in each opcode that runs it."""
    has_anchor: bool = False
    """Whether an anchored statement of the mirror starts on it."""
    permalink: str | None = None
    note: str | None = None
    """Why a C line has no statement in the mirror."""


@frozen
class Card:
    entry: Entry
    has_c: bool
    code: Mapping[Column, Sequence[Code]]
    rows: Sequence[Mapping[Column, Line]]
    copies: Sequence[tuple[Code, Sequence[Line]]]
    """The rest of a port's Go that cites it."""
    program: Program | None

    @property
    def id(self) -> str:
        return self.entry.symbol.name


def write_site(sources: Sources, c_text: CText, directory: Path) -> Path:
    """Write `index.html` and `static/`, leaving whatever else the directory holds."""
    builder, programs = Builder(sources, c_text), load_programs()
    cards = [builder.card(entry) for entry in sources.table.entries]
    page = render_page(
        PACKAGE,
        "site.html",
        assets_url="static/",
        scripts=SCRIPTS,
        styles=STYLES,
        columns=sources.columns,
        groups=[(f, list(group)) for f, group in groupby(cards, lambda c: c.entry.symbol.file)],
        lacking=list(dict.fromkeys(card.entry.symbol.file for card in cards if not card.has_c)),
        has_c=bool(c_text),
        account=list(account(sources.table)),
        programs=[(p, highlight_lines(p.source, "python")) for p in programs],
        search=search_data(sources),
    )
    replace_file(directory / "index.html", page.encode())
    write_assets(PACKAGE, STYLES + SCRIPTS, directory / "static")
    return directory / "index.html"


class Builder:
    def __init__(self, sources: Sources, c_text: CText) -> None:
        self.sources, self.table, self.c_text = sources, sources.table, c_text
        self.shown: set[str] = set()
        self.targets: dict[Column, dict[str, str]] = {column: {} for column in Column}
        for entry in self.table.entries:
            self.targets[Column.C][entry.symbol.name] = entry.symbol.name
            for code in sources.all_code(entry):
                self.targets[code.column].setdefault(
                    code.name.rpartition(".")[2], entry.symbol.name
                )

    def card(self, entry: Entry) -> Card:
        code = {column: self.sources.code(entry, column) for column in self.sources.columns}
        ported = code.get(Column.PORT, [])
        sections = align(self.sources, entry, ported)
        beside = [section.code.get(Column.PORT) for section in sections]
        programs = (program for program in load_programs() if entry.symbol.name in program.reaches)
        return Card(
            entry=entry,
            has_c=entry.symbol.file in self.c_text,
            code=code,
            rows=[row for section in sections for row in self.rows(entry, section) if row],
            copies=[(c, list(self.lines(entry, c).values())) for c in ported if c not in beside],
            program=next(programs, None),
        )

    def rows(self, entry: Entry, section: Section) -> Iterator[dict[Column, Line]]:
        lines = {column: self.lines(entry, code) for column, code in section.code.items()}
        lines[Column.C] = self.c_lines(entry, section.rows)
        for row in section.rows:
            yield {column: lines[column][n] for column, n in row.items() if n in lines[column]}

    def c_lines(self, entry: Entry, rows: Sequence[Row]) -> dict[int, Line]:
        """Without the C's text, a bare number is worth showing only if it is anchored."""
        file, numbers = entry.symbol.file, [row[Column.C] for row in rows if Column.C in row]
        code = {}
        if text := self.c_text.get(file):
            code = self.highlighted({n: text[n - 1] for n in numbers}, Column.C, entry)
        found = {}
        for number in numbers:
            name, ties = f"{c_file_id(file)}:{number}", self.table.mirror.places(file, [number])
            if code or ties:
                note = disposition(self.table, file, number) if entry.mirrors and not ties else None
                link, is_first = permalink(file, number), self.is_first(name)
                found[number] = Line(
                    name, number, code.get(number), ties, is_first, permalink=link, note=note
                )
        return found

    def lines(self, entry: Entry, code: Code) -> dict[int, Line]:
        found = {}
        starts = {a.line for a in code.anchors if code.column is Column.PYTHON}
        for number, text in self.highlighted(code.text, code.column, entry).items():
            name, ties = f"{file_id(code)}:{number}", self.ties(entry, code, number)
            found[number] = Line(name, number, text, ties, self.is_first(name), number in starts)
        return found

    def ties(self, entry: Entry, code: Code, line: int) -> list[str]:
        """The statements of the mirror that a line of Python or Go is part of, or stands for."""
        anchor = code.anchor_at(line)
        first = anchor.line if anchor else line
        match code.column:
            case Column.PYTHON:
                return [f"{code.path}:{first}"]
            case Column.GO if first in code.python_lines:
                return [f"{code.path.removesuffix('.go')}.py:{code.python_lines[first]}"]
        return self.table.mirror.places(entry.symbol.file, anchor.c_lines if anchor else ())

    def is_first(self, name: str) -> bool:
        is_new = name not in self.shown
        self.shown.add(name)
        return is_new

    def highlighted(
        self, text: Mapping[int, str], column: Column, entry: Entry
    ) -> dict[int, Shown]:
        links = {name: to for name, to in self.targets[column].items() if to != entry.symbol.name}
        return show(text, column.language, links)
