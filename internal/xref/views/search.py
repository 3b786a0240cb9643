"""The command's names and places as data for the site, in the shape of `static/types.d.ts`."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from internal.cpython.index import GENOBJECT
from internal.mirror.table import Entry
from internal.xref.columns import Code, Column, Sources
from internal.xref.lookup import LOCATION
from internal.xref.terms import Rank, Term, borrowed, terms


def c_file_id(file: str) -> str:
    """A line's id is its file's, a colon and its number."""
    return PurePosixPath(file).name


def file_id(code: Code) -> str:
    """A port's files may have the same names as the translation's."""
    return "port:" * (code.column is Column.PORT) + re.sub(r"\s", "_", code.path)


def search_data(sources: Sources) -> dict[str, object]:
    used = borrowed(sources.table)
    cards = [
        {
            "id": entry.symbol.name,
            "terms": [term_data(entry, term) for term in card_terms(sources, entry, used)],
            "spans": list(spans(sources, entry)),
        }
        for entry in sources.table.entries
    ]
    ranks = {rank.name.lower(): rank for rank in Rank}
    return {"location": LOCATION.pattern, "defaultFile": GENOBJECT, "ranks": ranks, "cards": cards}


def card_terms(sources: Sources, entry: Entry, used: Sequence[Entry]) -> Iterator[Term]:
    """An entry's own, and the names of what it is the first to use, which has no card."""
    yield from terms(sources, entry)
    for other in used:
        if other.symbol.file == entry.symbol.file and other.symbol.line in entry.symbol:
            yield from (Term(t.text, t.rank, (other.symbol.line,)) for t in terms(sources, other))


def term_data(entry: Entry, term: Term) -> list[object]:
    if term.code and term.code.column is Column.PORT:
        return [term.text, term.rank, f"{file_id(term.code)}:{term.code.line}"]
    lines = (f"{c_file_id(entry.symbol.file)}:{line}" for line in term.c_lines[:1])
    return [term.text, term.rank, *lines]


def spans(sources: Sources, entry: Entry) -> Iterator[dict[str, object]]:
    def span(name: str, path: str, lines: range, rank: int = 1) -> dict[str, object]:
        return {"id": name, "file": path, "start": lines[0], "end": lines[-1], "rank": rank}

    file = entry.symbol.file
    for lines in sources.table.extent(entry.symbol):
        yield span(c_file_id(file), file, lines)
    for code in sources.all_code(entry):
        yield span(file_id(code), code.path, code.lines, 0 if code.column is Column.PORT else 1)
