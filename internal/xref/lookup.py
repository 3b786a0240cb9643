"""Finds the entries that a name or a location stands for."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from attrs import frozen

from internal.errors import UsageError
from internal.xref.gopy import BORROWED
from internal.xref.index import FILES, GENOBJECT, Kind, Symbol
from internal.xref.spelling import near_misses
from internal.xref.table import Entry, Table

LONGEST_QUERY = 300
MOST_SUGGESTIONS = 5
# `410`, `genobject.c:410`, gopy's `Objects/genobject.c:L410 gen_close`, a permalink, `close.py:60`.
LOCATION = re.compile(r"(?:.*?([\w/.-]+\.(?:c|py))[:#])?L?([0-9]+)(?:-L?[0-9]+)?(?:[: ].*)?")
# A name in one of the notes on gopy: `coroSendMethod`, `(*Coroutine).Send`.
GO_NAME = re.compile(r"\(\*\w+\)\.\w+|\b[A-Za-z]*[a-z][A-Z]\w*")
STRING_OR_COMMENT = re.compile(r'"[^"]*"|#.*')


@frozen
class Match:
    entry: Entry
    c_lines: tuple[int, ...] = ()
    """The lines that were asked for, if the query was a location."""


def look_up(table: Table, query: str) -> list[Match]:
    """At least one match. A miss is a `UsageError` that suggests what might have been meant."""
    query = query.strip().removesuffix("()")
    if len(query) > LONGEST_QUERY:
        raise UsageError(f"the query is longer than {LONGEST_QUERY} characters")
    if location := LOCATION.fullmatch(query):
        return [at_location(table, location[1] or GENOBJECT, int(location[2]))]
    entries = searchable(table)
    for is_match in (
        lambda entry: query in names(entry),
        lambda entry: query.casefold() in map(str.casefold, names(entry)),
        lambda entry: query in noted_names(entry),
    ):
        if found := list(filter(is_match, entries)):
            return [Match(entry) for entry in found]
    for file in table.index.files.values():
        if symbol := file.symbols.get(query):
            return [Match(table.entry(symbol))]
    owners = {name: entry.symbol.name for entry in entries for name in usual_names(entry)}
    best: dict[str, str] = {}
    for name in near_misses(query, owners):
        if not name.endswith("_doc"):  # A docstring's name is seldom what was meant.
            best.setdefault(owners[name], name)
    near = list(best.values())[:MOST_SUGGESTIONS]
    advice = f"did you mean {', '.join(near)}?" if near else "'genmirror xref --all' lists them"
    raise UsageError(f"no function or opcode is called {query!r}; {advice}")


def searchable(table: Table) -> list[Entry]:
    others = table.index.files[GENOBJECT].symbols.values()
    data = [table.entry(symbol) for symbol in others if symbol.kind is not Kind.FUNCTION]
    return table.entries + table.supporting + borrowed(table) + data


def borrowed(table: Table) -> list[Entry]:
    """What gopy documents and genobject.c only uses, each placed at its first use."""
    entries = []
    for name, go in BORROWED.items():
        ours = re.compile(rf"\b{str(go.documented).rpartition('.')[2]}\b")
        uses = [
            anchor.c_lines[0]
            for function in table.mirror.functions
            if function.c_file == GENOBJECT
            for anchor in function.anchors
            for line in table.mirror.sources[function.path][anchor.line - 1 : anchor.end_line]
            if ours.search(STRING_OR_COMMENT.sub("", line))
        ]
        if first := min(uses, default=None):
            symbol = Symbol(GENOBJECT, name, Kind.USE, first, first, first)
            entries.append(Entry(symbol, (), go.documented, None, go))
    return entries


def usual_names(entry: Entry) -> list[str]:
    """One spelling of each of an entry's names."""
    ours = [function.name for function in entry.functions]
    theirs = filter(None, (entry.go.documented, entry.go.actual))
    return list(dict.fromkeys((entry.symbol.name, *ours, *theirs)))


def names(entry: Entry) -> set[str]:
    """Every spelling of an entry's names: with or without package, module and receiver."""
    full = [*usual_names(entry), *(function.dotted for function in entry.functions)]
    full += (f"{f.module.partition('.')[0]}.{f.name}" for f in entry.functions)
    if entry.go.file:
        full.append(f"{PurePosixPath(entry.go.file).parent}.{entry.go.actual}")
    return spellings(full)


def noted_names(entry: Entry) -> set[str]:
    """The other Go names in an entry's note: gopy has a copy of many functions for each type."""
    return spellings(GO_NAME.findall(entry.go.note))


def spellings(dotted_names: Iterable[str]) -> set[str]:
    forms = {form for name in dotted_names for form in (name, re.sub(r"[(*)]", "", name))}
    return {form.split(".", cut)[-1] for form in forms for cut in range(form.count(".") + 1)}


def at_location(table: Table, path: str, line: int) -> Match:
    files = [*FILES, *table.mirror.sources]
    found = [f for f in files if f"/{path}".endswith(f"/{f}") or f.endswith(f"/{path}")]
    if not found:
        raise UsageError(f"{path} is neither {', '.join(FILES)}, nor a file of the mirror")
    if len(found) > 1:
        raise UsageError(f"{path} could be {' or '.join(found)}")
    return (at_c_line if found[0] in FILES else at_mirror_line)(table, found[0], line)


def at_c_line(table: Table, path: str, line: int) -> Match:
    file = table.index.files[path]
    if not 1 <= line <= file.line_count:
        raise UsageError(f"{path} has lines 1 to {file.line_count}")
    if symbol := file.symbol_at(line):
        return Match(table.entry(symbol), (line,))
    near = min(file.symbols.values(), key=lambda s: min(abs(s.start - line), abs(s.end - line)))
    raise UsageError(
        f"{path}:{line} is outside any definition; the nearest is {near.name} at {near.line}"
    )


def at_mirror_line(table: Table, path: str, line: int) -> Match:
    for function in table.mirror.functions:
        symbol = table.index.symbol(function.c_file, function.c_symbol)
        if symbol and function.path == path and function.start <= line <= function.end:
            hits = (a.c_lines for a in function.anchors if a.line <= line <= a.end_line)
            return Match(table.entry(symbol), next(hits, ()))
    raise UsageError(f"{path}:{line} is not in a function that cites the C")
