"""Finds the C that no Go cites, and tells what is left to port from what only lacks a citation."""

import re
from collections.abc import Iterator, Mapping

from attrs import frozen

from internal.cpython.index import Kind
from internal.gotree.port import Port, with_opcode
from internal.gotree.source import GoFile
from internal.gotree.syntax import qualified
from internal.mirror.table import Entry, Table
from internal.spelling import bare

# Parsing every file of a large port for its functions' names alone would take several seconds.
FUNCTION = re.compile(rb"^func (?:\((?:\w+ )?(\*?\w+)\) )?(\w+)", re.MULTILINE)
ATTRIBUTE = re.compile(r"[a-z]+_[gs]et_?(\w+)")


@frozen
class GoFunction:
    name: str
    file: GoFile
    line: int


@frozen
class Uncited:
    entry: Entry
    go: GoFunction | None
    """The function that, by its name, is its port."""


def uncited(port: Port, table: Table) -> list[Uncited]:
    files = [file for file in port.files if not file.is_test]
    subjects = {symbol for file in files for found in file.citations for symbol in found.subjects}
    cited = {symbol for subject in subjects for symbol in with_opcode(subject, table.index)}
    entries = [
        entry
        for entry in table.entries
        if entry.symbol.kind.is_code and table.needs_mirror(entry.symbol)
        if entry.symbol not in cited
    ]
    functions = [function for file in files for function in functions_in(file)]
    taken = {(go.file, go.line) for found in port.counterparts.values() for go in found}
    by_name = {key: f for f in functions if (f.file, f.line) not in taken for key in keys_of(f)}
    by_place = {(function.file.name, function.name): function for function in functions}
    return [Uncited(e, as_in_gopy(e, by_place) or namesake(e, by_name)) for e in entries]


def functions_in(file: GoFile) -> Iterator[GoFunction]:
    line, position = 1, 0
    for match in FUNCTION.finditer(file.source):
        line, position = line + file.source.count(b"\n", position, match.start()), match.start()
        receiver, name = (part.decode() for part in match.groups(b""))
        yield GoFunction(qualified(receiver, name), file, line)


def as_in_gopy(entry: Entry, functions: Mapping[tuple[str, str], GoFunction]) -> GoFunction | None:
    """gopy's own function for it, if the tree has that in the same file.

    gopy registers its getters in one function, so the attribute's name must be in the file too.
    """
    function = functions.get((entry.go.file or "", entry.go.actual or ""))
    if function and (getter := ATTRIBUTE.fullmatch(entry.symbol.name)):
        return function if re.search(rb'%s_*"' % getter[1].encode(), function.file.source) else None
    return function


def namesake(entry: Entry, functions: Mapping[str, GoFunction]) -> GoFunction | None:
    """A function named after the C, after its mirror, or as gopy's documentation has it."""
    name = entry.symbol.name
    names = [f"exec_{name}", f"op_{name}"] if entry.symbol.kind is Kind.OPCODE else [name]
    names += [mirror.name for mirror in entry.mirrors[:1] if mirror.name != name]
    if entry.go.documented:
        names.append(entry.go.documented.partition(".")[2])
    return next(filter(None, (functions.get(key(name)) for name in names)), None)


def keys_of(function: GoFunction) -> set[str]:
    """A method also goes by its name alone, unless that is one word, which any type may have."""
    method = function.name.rpartition(".")[2]
    return {key(function.name), *([key(method)] if re.search("[a-z][A-Z]", method) else [])}


def key(name: str) -> str:
    """A name's essentials: `_PyGen_Finalize`, `genFinalize` and `(*Generator).Finalize` agree."""
    return bare(name).removeprefix("py").replace("generator", "gen").replace("coroutine", "coro")
