"""Finds the entries that a name or a location stands for."""

import re
from collections.abc import Mapping, Sequence

from attrs import frozen

from internal.cpython.index import GENOBJECT, CFile
from internal.errors import UsageError
from internal.mirror.table import Entry, Table
from internal.spelling import near_misses
from internal.xref.columns import Code
from internal.xref.runtime import runtime_names
from internal.xref.sources import Sources
from internal.xref.terms import Rank, borrowed, terms

LONGEST_QUERY = 300
MOST_SUGGESTIONS = 5
# `410`, `genobject.c:409-410`, `frame.py:60`, `frame.go:60`, an anchor, a citation, a permalink.
# The site's search uses it too, so it must mean the same to JavaScript.
LOCATION = re.compile(
    r"(?:.*?([^\s:`'\"(]+\.(?:c|h|py|go))[:#]|(?:# ?|// ?)?C:)?"
    r"L?([0-9]+)(?:-L?([0-9]+))?(?:[:,)` ].*)?"
)


@frozen
class Match:
    entry: Entry
    c_lines: tuple[int, ...] = ()
    """The lines to mark: those that were asked for, or that hold the name."""
    code: Code | None = None
    """The Python or Go that was asked for."""


def look_up(sources: Sources, query: str) -> list[Match]:
    """At least one match. A miss is a `UsageError` that suggests what might have been meant."""
    query = query.strip().removesuffix("()").replace("\\", "/")
    if len(query) > LONGEST_QUERY:
        raise UsageError(f"the query is longer than {LONGEST_QUERY} characters")
    if location := LOCATION.fullmatch(query):
        first, last = int(location[2]), int(location[3] or 0)
        return [at_location(sources, location[1] or GENOBJECT, range(first, max(first, last) + 1))]
    return by_name(sources, query)


def by_name(sources: Sources, query: str) -> list[Match]:
    table = sources.table
    found: dict[Rank, dict[str, Match]] = {rank: {} for rank in Rank}
    owners: dict[str, str] = {}
    for entry in table.entries + borrowed(table):
        for term in terms(sources, entry):
            if term.text == query or (
                term.rank is Rank.NAME and term.text.lower() == query.lower()
            ):
                matches = found[term.rank if term.text == query else Rank.OTHER_CASE]
                matches.setdefault(entry.symbol.name, Match(entry, term.c_lines, term.code))
            if term.rank <= Rank.MEMBER:
                owners[term.text] = entry.symbol.name
    # A definition outside the mirror is a better answer than the places that use it.
    if defined := [f.symbols[query] for f in table.index.files.values() if query in f.symbols]:
        found[Rank.MENTION] = {symbol.file: Match(table.entry(symbol)) for symbol in defined}
    if best := next(filter(None, found.values()), None):
        return list(best.values())
    for ours in table.mirror.ours:
        if ours.name == query.rpartition(".")[2]:
            place = f"{ours.path}:{ours.lines.start}"
            raise UsageError(f"{query}, at {place}, mirrors no C and is ours: {ours.reason}")
    owners |= {text: name.go.name for name in runtime_names() for text in name.spellings}
    raise UsageError(f"nothing in the mirror is called {query!r}; {advice(query, owners)}")


def advice(query: str, owners: Mapping[str, str]) -> str:
    """The nearest name of each of the nearest entries."""
    best: dict[str, str] = {}
    for name in near_misses(query, owners):
        best.setdefault(owners[name], name)
    near = list(best.values())[:MOST_SUGGESTIONS]
    return f"did you mean {', '.join(near)}?" if near else "'genmirror xref --all' lists them"


def is_path(file: str, path: str) -> bool:
    """Whether the user's path, which may be longer or shorter, names a file."""
    path = re.sub(r"^(\.\.?/)+", "", path)  # Go's tools write ./generator.go.
    return f"/{path}".endswith(f"/{file}") or file.endswith(f"/{path}")


def at_location(sources: Sources, path: str, lines: range) -> Match:
    table = sources.table
    if path.endswith((".c", ".h")):
        file = one_file([file for file in table.index.files if is_path(file, path)], path)
        return at_c_lines(table, table.index.files[file], lines)
    every = ((entry, code) for entry in table.entries for code in sources.all_code(entry))
    found = [(entry, code) for entry, code in every if is_path(code.tree_path, path)]
    column = max((code.column for _, code in found), key=sources.columns.index, default=None)
    file = one_file(sorted({code.path for _, code in found if code.column is column}), path)
    for entry, code in found:
        if (code.column, code.path) == (column, file) and lines.start in code.lines:
            anchors = (a for a in code.anchors if a.line < lines.stop and a.end_line >= lines.start)
            return Match(entry, tuple(sorted({n for a in anchors for n in a.c_lines})), code)
    raise UsageError(f"{file}:{lines.start} is not in a definition that cites the C")


def one_file(files: Sequence[str], path: str) -> str:
    if not files:
        hint = "; for your own Go, add --port DIR" if path.endswith(".go") else ""
        raise UsageError(f"{path} is neither pinned C nor a file that cites it{hint}")
    if len(files) > 1:
        raise UsageError(f"{path} could be {' or '.join(files)}")
    return files[0]


def at_c_lines(table: Table, file: CFile, lines: range) -> Match:
    line = lines.start
    if not 1 <= line <= file.line_count:
        raise UsageError(f"{file.path} has lines 1 to {file.line_count}")
    for entry in (entry for entry in table.entries if entry.symbol.file == file.path):
        for span in table.extent(entry.symbol):
            if line in span:
                return Match(entry, tuple(range(line, min(lines.stop, span.stop))))
    if symbol := file.symbol_at(line):
        return Match(table.entry(symbol), tuple(range(line, min(lines.stop, symbol.end + 1))))
    near = min(file.symbols.values(), key=lambda s: min(abs(s.start - line), abs(s.end - line)))
    raise UsageError(
        f"{file.path}:{line} is outside any definition; the nearest is {near.name} at {near.line}"
    )
