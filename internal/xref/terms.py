"""The names that find an entry, for the command and for the site's search."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import chain
from pathlib import PurePosixPath

from attrs import frozen

from internal.cpython.index import GENOBJECT, Kind, Symbol
from internal.mirror.gopy import BORROWED
from internal.mirror.table import Entry, Table
from internal.xref.columns import Code, Column
from internal.xref.sources import Sources

# A name in one of the notes on gopy: `coroSendMethod`, `(*Coroutine).Send`.
GO_NAME = re.compile(r"\(\*\w+\)\.\w+|\b[A-Za-z]*[a-z][A-Z]\w*")
# What a program calls something that is left to the host, from its note: `anext()`, `yield from`.
PYTHON_NAME = re.compile(r"`(\w[\w. ]*)[^`]*`")


class Rank(IntEnum):
    """How well a query matches an entry. Only the matches of the lowest rank are shown."""

    NAME = 0
    OTHER_CASE = 1
    MEMBER = 2
    """A field, a value, a slot, a row or a parameter."""
    NOTE = 3
    """gopy has a copy of many functions for each type, which only a note names."""
    MENTION = 4
    """Any other name in its C, such as a variable or a function that it calls."""


@frozen
class Term:
    text: str
    rank: Rank
    c_lines: tuple[int, ...] = ()
    """The lines to mark."""
    code: Code | None = None
    """The definition that has this name."""


def terms(sources: Sources, entry: Entry) -> Iterator[Term]:
    yield from (Term(text, Rank.NAME) for text in spellings(own_names(entry)))
    for code in sources.all_code(entry):
        package = PurePosixPath(code.path).parent.name
        full = code.name if code.column is not Column.PORT else f"{package}.{code.name}"
        yield from (Term(text, Rank.NAME, code=code) for text in spellings([full]))
    for cited in entry.mirrors:
        yield from (Term(a.name, Rank.MEMBER, a.c_lines) for a in cited.anchors if a.name)
    yield from (Term(text, Rank.NOTE) for text in spellings(GO_NAME.findall(entry.go.note)))
    in_python = PYTHON_NAME.findall(sources.table.host_note(entry.symbol) or "")
    yield from (Term(text, Rank.NAME) for text in spellings(in_python))
    yield from mentions(sources.table, entry.symbol)


def own_names(entry: Entry) -> Iterator[str]:
    yield from filter(None, (entry.symbol.name, entry.go.documented, entry.go.actual))
    if entry.go.file:
        yield f"{PurePosixPath(entry.go.file).parent}.{entry.go.actual}"
    for cited in entry.mirrors:
        yield cited.dotted
        yield f"{cited.module.partition('.')[0]}.{cited.name}"


def spellings(dotted_names: Iterable[str]) -> list[str]:
    """Each name with and without its package, its module and its receiver."""
    forms = (form for name in dotted_names for form in (name, re.sub(r"[(*)]", "", name)))
    tails = (form.split(".", cut)[-1] for form in forms for cut in range(form.count(".") + 1))
    return list(dict.fromkeys(tails))


def mentions(table: Table, symbol: Symbol) -> Iterator[Term]:
    if symbol.kind is not Kind.USE:
        own = set(chain.from_iterable(table.extent(symbol)))
        for name, lines in table.index.files[symbol.file].mentions.items():
            if not own.isdisjoint(lines):
                is_parameter = symbol.line in lines and name.islower()
                rank = Rank.MEMBER if is_parameter else Rank.MENTION
                yield Term(name, rank, tuple(line for line in lines if line in own))


def borrowed(table: Table) -> list[Entry]:
    """An entry, at its first use, for each name that gopy documents and genobject.c only uses."""
    entries = []
    for name, go in BORROWED.items():
        for first in table.index.files[GENOBJECT].mentions.get(name, ())[:1]:
            symbol = Symbol(GENOBJECT, name, Kind.USE, first, first, first)
            entries.append(Entry(symbol, (), go.documented, None, go))
    return entries
