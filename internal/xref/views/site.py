"""The whole mirror beside the C and the Go, as a static site of one page."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count, groupby
from pathlib import Path

from attrs import frozen

from internal.cpython.ctext import CText
from internal.cpython.index import permalink
from internal.files import replace_file
from internal.gotree.findings import MEANINGS, examine
from internal.mirror.table import Entry
from internal.pages import highlight_lines, render_page, write_assets
from internal.xref.checking.account import account, disposition
from internal.xref.columns import Code, Column, Sources
from internal.xref.programs import Program, load_programs
from internal.xref.proof.record import Proof, Record
from internal.xref.views.align import Row, Section, align, alone
from internal.xref.views.markup import Shown, show
from internal.xref.views.search import c_file_id, file_id, port_line_name, search_data
from internal.xref.views.standing import Note, notes_on, overview

PACKAGE = "internal.xref.views"
SCRIPTS = ["dom.js", "lines.js", "columns.js", "search.js", "site.js"]
STYLES = ["site.css"]


@frozen
class Line:
    """One column of a row."""

    name: str
    """Its file and number: `genobject.c:410`, `objects/generator.py:60`."""
    id: str
    """What the address calls it: its name, and for a line that is shown again, `@` and its card."""
    number: int
    code: Shown | None
    """None for a C line when the C is not at hand."""
    ties: Sequence[str]
    """The mirror's statements that it stands for. Lines that share one are highlighted together."""
    has_anchor: bool = False
    """Whether an anchored statement of the mirror starts on it."""
    permalink: str | None = None
    note: str | None = None
    """Why a C line has no statement in the mirror."""


@frozen
class CardRow:
    lines: Mapping[Column, Line]
    notes: Sequence[Note]


@frozen
class Card:
    """One C definition on the page, with its Python and its Go."""

    entry: Entry
    has_c: bool
    is_only_c: bool
    headings: Mapping[Column, Code]
    """The definitions that its first rows show."""
    rows: Sequence[CardRow]
    copies: Sequence[tuple[Code, Sequence[CardRow]]]
    """Any other Go in the port that cites the same C."""
    program: Program | None
    proof: Proof | None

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
        findings=builder.findings,
        overview=builder.findings and overview(builder.findings),
        meanings=MEANINGS,
        line_ids=builder.shown,
        port_line_name=port_line_name,
    )
    replace_file(directory / "index.html", page.encode())
    write_assets(PACKAGE, STYLES + SCRIPTS, directory / "static")
    return directory / "index.html"


class Builder:
    def __init__(self, sources: Sources, c_text: CText) -> None:
        self.sources, self.table, self.c_text = sources, sources.table, c_text
        self.findings = sources.port and examine(sources.port, self.table)
        self.record = Record(self.table.index, self.table.mirror)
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
            is_only_c=not any(code.values()),
            headings=sections[0].code,
            rows=[row for section in sections for row in self.rows(entry, section)],
            copies=[(c, list(self.rows(entry, alone(c)))) for c in ported if c not in beside],
            program=next(programs, None),
            proof=self.record.proof_of(entry.symbol.name),
        )

    def rows(self, entry: Entry, section: Section) -> Iterator[CardRow]:
        lines = {column: self.lines(entry, code) for column, code in section.code.items()}
        lines[Column.C] = self.c_lines(entry, section.rows)
        for row in section.rows:
            shown = {column: lines[column][n] for column, n in row.items() if n in lines[column]}
            notes = list(notes_on(self.findings, entry, section, row)) if self.findings else []
            if shown or notes:
                yield CardRow(shown, notes)

    def c_lines(self, entry: Entry, rows: Sequence[Row]) -> dict[int, Line]:
        """Without the C's text, a bare number is worth showing only if it is anchored."""
        file, numbers = entry.symbol.file, [row[Column.C] for row in rows if Column.C in row]
        code = {}
        if numbers and (text := self.c_text.get(file)):
            code = self.highlighted({n: text[n - 1] for n in numbers}, Column.C, entry)
        found = {}
        for number in numbers:
            name, ties = f"{c_file_id(file)}:{number}", self.table.mirror.places(file, [number])
            if code or ties:
                note = disposition(self.table, file, number) if entry.mirrors and not ties else None
                link, id = permalink(file, number), self.new_id(name, entry)
                found[number] = Line(
                    name, id, number, code.get(number), ties, permalink=link, note=note
                )
        return found

    def lines(self, entry: Entry, code: Code) -> dict[int, Line]:
        found = {}
        starts = {a.line for a in code.anchors if code.column is Column.PYTHON}
        for number, text in self.highlighted(code.text, code.column, entry).items():
            name, ties = f"{file_id(self.sources, code)}:{number}", self.ties(entry, code, number)
            id = self.new_id(name, entry)
            found[number] = Line(name, id, number, text, ties, has_anchor=number in starts)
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

    def new_id(self, name: str, entry: Entry) -> str:
        """A unique id for a line. An op is shown in each opcode that runs it, and a part twice."""
        in_card = f"{name}@{entry.symbol.name}"
        candidates = chain([name, in_card], (f"{in_card}.{n}" for n in count(2)))
        unused = next(id for id in candidates if id not in self.shown)
        self.shown.add(unused)
        return unused

    def highlighted(
        self, text: Mapping[int, str], column: Column, entry: Entry
    ) -> dict[int, Shown]:
        links = {name: to for name, to in self.targets[column].items() if to != entry.symbol.name}
        return show(text, column.language, links)
