"""The whole mirror beside the C and the Go, as a site of one page."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count, zip_longest
from pathlib import Path, PurePosixPath

from attrs import frozen

from internal.cpython.index import GENOBJECT, permalink
from internal.files import replace_file
from internal.gotree.findings import MEANINGS, State, examine
from internal.mirror.table import Entry
from internal.pages import highlight_lines, render_page
from internal.xref.checking.account import account, disposition
from internal.xref.columns import Code, Column
from internal.xref.lookup import LOCATION
from internal.xref.programs import load_programs
from internal.xref.runtime import RuntimeName, runtime_names
from internal.xref.sources import Sources
from internal.xref.terms import Rank, borrowed, terms
from internal.xref.views.align import Section, align, alone
from internal.xref.views.markup import Shown, show
from internal.xref.views.standing import Note, line_name, notes_on, without_card


@frozen
class Line:
    """One column of a row."""

    name: str
    """Its file and number: `genobject.c:410`, `objects/generator.py:60`."""
    id: str
    """What the address calls it: its name, and for a line that is shown again, `@` and its card."""
    number: int
    code: Shown
    ties: Sequence[str]
    """The mirror's statements that it stands for. Lines that share one are highlighted together."""
    has_anchor: bool
    """Whether an anchored statement of the mirror starts on it."""


type Row = tuple[Mapping[Column, Line], Sequence[Note]]


@frozen
class Card:
    """A definition of the C, or a name of the runtime, with its Python and its Go."""

    id: str
    headings: Mapping[Column, Code]
    """The definitions that its first rows show."""
    rows: Sequence[Row]
    others: Sequence[tuple[str, Code, Sequence[Row]]]
    """More Go, each piece with a label: the port's copies, or more of the reference."""
    terms: Sequence[tuple[str, Rank, str]]
    """For the search: each of its names, with its rank and the line that it leads to, if any."""
    entry: Entry | None = None
    state: State | None = None
    """How it stands in the port."""
    contract: str = ""


def write_site(sources: Sources, directory: Path) -> Path:
    """Write `index.html`, and leave whatever else the directory holds."""
    site = Site(sources)
    cards = list(map(site.card, sources.table.entries))
    runtime = list(map(site.runtime_card, runtime_names()))
    search = {  # `static/search.js` describes it.
        "location": LOCATION.pattern,
        "defaultFile": GENOBJECT,
        "portFiles": [file.name for file in sources.port.files] if sources.port else [],
        "ranks": {rank.name.lower(): rank for rank in Rank},
        "terms": {card.id: card.terms for card in cards + runtime},
    }
    page = render_page(
        "internal.xref.views",
        "site.html",
        sources=sources,
        cards=cards,
        runtime=runtime,
        search=search,
        account=account(sources.table),
        programs=load_programs(),
        findings=site.findings,
        line_ids=site.line_ids,
        meanings=MEANINGS,
        without_card=without_card,
        line_name=line_name,
        highlight=highlight_lines,
        permalink=permalink,
        disposition=disposition,
    )
    replace_file(directory / "index.html", page.encode())
    return directory / "index.html"


class Site:
    def __init__(self, sources: Sources) -> None:
        self.sources, self.table = sources, sources.table
        self.findings = examine(sources.port, self.table) if sources.port else None
        self.line_ids: set[str] = set()
        self.links: dict[Column, dict[str, str]] = {column: {} for column in Column}
        """In each column, the card that each name in the code leads to."""
        for entry in self.table.entries:
            card = self.links[Column.C][entry.symbol.name] = entry.symbol.name
            for code in sources.all_code(entry):
                self.links[code.column].setdefault(code.name.rpartition(".")[2], card)
        for name in runtime_names():
            for in_python in name.spellings[1:]:
                self.links[Column.PYTHON].setdefault(in_python, name.go.name)
                self.links[Column.GO].setdefault(name.go.name, name.go.name)

    def card(self, entry: Entry) -> Card:
        ported = self.sources.code(entry, Column.PORT)
        sections = align(self.sources, entry, ported)
        copies = [c for c in ported if all(c != s.code.get(Column.PORT) for s in sections)]
        return Card(
            id=entry.symbol.name,
            entry=entry,
            state=self.findings.state(entry.symbol) if self.findings else None,
            headings=sections[0].code,
            rows=[row for section in sections for row in self.rows(entry, section)],
            others=[("Also cited by", c, list(self.rows(entry, alone(c)))) for c in copies],
            terms=list(self.terms(entry)),
        )

    def runtime_card(self, name: RuntimeName) -> Card:
        """Its Python stands beside its first piece of Go."""

        def rows(*shown: Code) -> list[Row]:
            columns = [self.lines(name.go.name, "", code).values() for code in shown]
            level = (zip(shown, lines, strict=True) for lines in zip_longest(*columns))
            return [({code.column: line for code, line in row if line}, []) for row in level]

        leading = 2 if name.python else 1
        first = [code for _, code in name.shown[:leading]]
        spellings = [prefix + text for prefix in ("", "objects.", "vm.") for text in name.spellings]
        return Card(
            id=name.go.name,
            headings={code.column: code for code in first},
            rows=rows(*first),
            others=[(label, code, rows(code)) for label, code in name.shown[leading:]],
            terms=[(text, Rank.NAME, "") for text in spellings],
            contract=name.contract,
        )

    def terms(self, entry: Entry) -> Iterator[tuple[str, Rank, str]]:
        """An entry's own names, and those of the functions with no card that it is first to use."""
        c_file = PurePosixPath(entry.symbol.file).name
        for term in terms(self.sources, entry):
            line = line_name(c_file, term.c_lines[0]) if term.c_lines else ""
            if term.code and term.code.column is Column.PORT:
                line = line_name(term.code.tree_path, term.code.line)
            yield term.text, term.rank, line
        for used in borrowed(self.table):
            if used.symbol.file == entry.symbol.file and used.symbol.line in entry.symbol:
                line = line_name(c_file, used.symbol.line)
                yield from ((term.text, term.rank, line) for term in terms(self.sources, used))

    def rows(self, entry: Entry, section: Section) -> Iterator[Row]:
        card, c_file = entry.symbol.name, entry.symbol.file
        lines = {column: self.lines(card, c_file, code) for column, code in section.code.items()}
        for row in section.rows:
            notes = list(notes_on(self.findings, entry, section, row)) if self.findings else []
            yield {column: lines[column][number] for column, number in row.items()}, notes

    def lines(self, card: str, c_file: str, code: Code) -> dict[int, Line]:
        file = PurePosixPath(code.path).name if code.column is Column.C else code.tree_path
        if self.sources.port and code.column is Column.GO:
            file = f"mirror:{file}"  # The port may have a file of this name, which then means that.
        links = {name: to for name, to in self.links[code.column].items() if to != card}
        starts = {anchor.line for anchor in code.anchors if code.column is Column.PYTHON}
        found = {}
        for number, text in show(code, links).items():
            name, ties = line_name(file, number), self.ties(c_file, code, number)
            found[number] = Line(
                name, self.new_id(name, card), number, text, ties, number in starts
            )
        return found

    def ties(self, c_file: str, code: Code, line: int) -> list[str]:
        """The statements of the mirror that a line is part of, or stands for."""
        anchor = code.anchor_at(line)
        first = anchor.line if anchor else line
        match code.column:
            case Column.PYTHON:
                return [f"{code.path}:{first}"]
            case Column.GO if first in code.python_lines:
                return [f"{code.path.removesuffix('.go')}.py:{code.python_lines[first]}"]
        return self.table.mirror.places(c_file, anchor.c_lines if anchor else ())

    def new_id(self, name: str, card: str) -> str:
        """A unique id for a line. An op is shown in each opcode that runs it, and a part twice."""
        candidates = chain([name, f"{name}@{card}"], (f"{name}@{card}.{n}" for n in count(2)))
        unused = next(id for id in candidates if id not in self.line_ids)
        self.line_ids.add(unused)
        return unused
