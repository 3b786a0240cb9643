"""The whole mirror beside the C, as a static site of one page."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath
from textwrap import dedent

from attrs import frozen
from markupsafe import Markup

from internal.errors import UsageError
from internal.pages import highlight_lines, render_page, write_assets
from internal.xref.checking.rules import summarize
from internal.xref.ctext import CText
from internal.xref.index import GENOBJECT, permalink
from internal.xref.lookup import borrowed, names, noted_names
from internal.xref.table import Entry, Table
from internal.xref.views.align import Row, Section, align

PACKAGE = "internal.xref.views"
ASSETS = ("site.css", "site.js")
# Highlighted code is escaped and its tags hold no parenthesis, so this only ever matches text.
CALL = re.compile(r"\b\w+(?=\()")
TAG = re.compile(r"<[^>]*>")


@frozen
class Line:
    """One side of a row."""

    id: str
    """What the URL fragment calls it: `genobject.c:410`, `objects/close.py:60`."""
    number: int
    code: Markup | None
    """None for a C line when the C is not at hand."""
    partners: Sequence[str]
    """The ids of the lines that it corresponds to on the other side."""
    is_logic: bool = False
    permalink: str | None = None
    is_first: bool = True
    """False for a C line that is shown again beside a part of its function."""

    @property
    def indent(self) -> int:
        text = TAG.sub("", self.code or "")
        return len(text) - len(text.lstrip())


@frozen
class Card:
    entry: Entry
    has_c: bool
    search_terms: Sequence[str]
    rows: Sequence[tuple[Line | None, Line | None]]


def write_site(table: Table, c_text: CText, directory: Path) -> Path:
    """Write `index.html` and `static/`, leaving whatever else the directory holds."""
    page = render_page(
        PACKAGE,
        "site.html",
        assets_url="static/",
        groups=group_by_file(Builder(table, c_text).cards()),
        has_c=bool(c_text),
        summary=summarize(table),
    )
    try:
        write_assets(PACKAGE, ASSETS, directory / "static")
        (directory / "index.html").write_text(page, encoding="utf-8")
    except OSError as error:
        raise UsageError(f"cannot write {error.filename}: {error.strerror}") from None
    return directory / "index.html"


def group_by_file(cards: Sequence[Card]) -> dict[str, list[Card]]:
    groups: dict[str, list[Card]] = {}
    for card in cards:
        groups.setdefault(card.entry.symbol.file, []).append(card)
    return groups


def c_id(file: str, line: int) -> str:
    return f"{PurePosixPath(file).name}:{line}"


class Builder:
    def __init__(self, table: Table, c_text: CText) -> None:
        self.table, self.c_text = table, c_text
        self.entries = table.entries + table.supporting
        self.borrowed = borrowed(table)
        self.c_targets = {entry.symbol.name: entry.symbol.name for entry in self.entries}
        self.python_targets = {f.name: f.c_symbol for f in table.mirror.functions}
        self.shown: set[tuple[str, int]] = set()
        self.python_code = {
            path: highlight_lines("\n".join(lines), "python")
            for path, lines in table.mirror.sources.items()
        }

    def cards(self) -> list[Card]:
        return [
            Card(
                entry, entry.symbol.file in self.c_text, self.search_terms(entry), self.rows(entry)
            )
            for entry in self.entries
        ]

    def search_terms(self, entry: Entry) -> list[str]:
        """An entry's names, and the documented names of what it is the first to use."""
        terms = names(entry) | noted_names(entry)
        for used in self.borrowed:
            if used.symbol.file == entry.symbol.file and used.symbol.line in entry.symbol:
                terms |= names(used)
        return sorted(terms)

    def rows(self, entry: Entry) -> list[tuple[Line | None, Line | None]]:
        symbol = entry.symbol
        c_code = {}
        if lines := self.c_text.get(symbol.file):
            source = dedent("\n".join(lines[symbol.start - 1 : symbol.end]))
            c_code = dict(zip(symbol.lines, highlight_lines(source, "c"), strict=True))
        pairs = [
            (self.c_line(entry, row, c_code), self.python_line(section, row))
            for section in align(self.table, entry)
            for row in section.rows
        ]
        if not c_code:
            # A bare number is worth showing only if a statement stands for its line.
            pairs = [(c if c and c.partners else None, python) for c, python in pairs]
        return [pair for pair in pairs if any(pair)]

    def c_line(self, entry: Entry, row: Row, code: Mapping[int, Markup]) -> Line | None:
        if row.c is None:
            return None
        file = entry.symbol.file
        statements = self.table.mirror.at(file, row.c)
        is_first = (file, row.c) not in self.shown
        self.shown.add((file, row.c))
        return Line(
            id=c_id(file, row.c),
            number=row.c,
            code=link_calls(code[row.c], self.c_targets) if code else None,
            partners=[f"{function.path}:{anchor.line}" for function, anchor in statements],
            is_logic=file == GENOBJECT and row.c in self.table.index.logic_lines,
            permalink=permalink(file, row.c),
            is_first=is_first,
        )

    def python_line(self, section: Section, row: Row) -> Line | None:
        function, number = section.function, row.python
        if function is None or number is None:
            return None
        anchors = (a for a in function.anchors if a.line <= number <= a.end_line)
        return Line(
            id=f"{function.path}:{number}",
            number=number,
            code=link_calls(self.python_code[function.path][number - 1], self.python_targets),
            partners=[c_id(function.c_file, line) for a in anchors for line in a.c_lines],
        )


def link_calls(code: Markup, targets: Mapping[str, str]) -> Markup:
    """Make each call of a mirrored function a link to it."""

    def link(match: re.Match[str]) -> str:
        target = targets.get(match[0])
        return f'<a href="#{target}" tabindex="-1">{match[0]}</a>' if target else match[0]

    return Markup(CALL.sub(link, code))
