"""The names and lines that the site's search can find, in the shape of `static/types.d.ts`."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from internal.cpython.index import GENOBJECT
from internal.gotree.source import GoFile
from internal.mirror.table import Entry
from internal.xref.columns import Code, Column, Sources
from internal.xref.lookup import LOCATION
from internal.xref.terms import Rank, Term, borrowed, terms


def c_file_id(file: str) -> str:
    """How a C file is named in the ids of its lines, such as `genobject.c:410`."""
    return PurePosixPath(file).name


def file_id(sources: Sources, code: Code) -> str:
    """A port's files may have the translation's names. The plain name then means the port's."""
    prefix = "mirror:" if sources.port and code.column is Column.GO else ""
    return prefix + without_spaces(code.tree_path)


def port_line_name(file: GoFile, line: int) -> str:
    return f"{without_spaces(file.name)}:{line}"


def without_spaces(path: str) -> str:
    return re.sub(r"\s", "_", path)


def search_data(sources: Sources) -> dict[str, object]:
    used = borrowed(sources.table)
    cards = [
        {
            "id": entry.symbol.name,
            "terms": [term_data(sources, entry, term) for term in card_terms(sources, entry, used)],
            "spans": list(spans(sources, entry)),
        }
        for entry in sources.table.entries
    ]
    ranks = {rank.name.lower(): rank for rank in Rank}
    return {
        "location": LOCATION.pattern,
        "defaultFile": GENOBJECT,
        "portFiles": [file.name for file in sources.port.files] if sources.port else [],
        "ranks": ranks,
        "cards": cards,
    }


def card_terms(sources: Sources, entry: Entry, used: Sequence[Entry]) -> Iterator[Term]:
    """An entry's own names, and those of the CPython functions with no card that it first uses."""
    yield from terms(sources, entry)
    for other in used:
        if other.symbol.file == entry.symbol.file and other.symbol.line in entry.symbol:
            yield from (Term(t.text, t.rank, (other.symbol.line,)) for t in terms(sources, other))


def term_data(sources: Sources, entry: Entry, term: Term) -> list[object]:
    if term.code and term.code.column is Column.PORT:
        return [term.text, term.rank, f"{file_id(sources, term.code)}:{term.code.line}"]
    lines = (f"{c_file_id(entry.symbol.file)}:{line}" for line in term.c_lines[:1])
    return [term.text, term.rank, *lines]


def spans(sources: Sources, entry: Entry) -> Iterator[dict[str, object]]:
    def span(name: str, path: str, lines: range, column: Column) -> dict[str, object]:
        return {"id": name, "file": path, "start": lines[0], "end": lines[-1], "column": column}

    file = entry.symbol.file
    for lines in sources.table.extent(entry.symbol):
        yield span(c_file_id(file), file, lines, Column.C)
    for code in sources.all_code(entry):
        yield span(file_id(sources, code), code.tree_path, code.lines, code.column)
