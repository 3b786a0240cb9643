"""Compares another CPython checkout with the index, a line's fingerprint at a time."""

from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from enum import StrEnum

from attrs import evolve, frozen

from internal.cpython.index import FILES, GENOBJECT, CFile, Symbol
from internal.cpython.indexing.cparse import describe
from internal.mirror import Cited
from internal.mirror.table import Entry, Table

RENAME_SIMILARITY = 0.6


class Status(StrEnum):
    CHANGED = "changed"
    GONE = "gone"
    NEW = "new"
    MOVED = "moved"
    SAME = "same"


@frozen
class Hunk:
    """Lines of the pin, and the lines that replace them. Either may be empty."""

    old: range
    new: range
    revisit: tuple[str, ...]
    """Statements of the mirror, as `path:line`."""


@frozen
class Change:
    status: Status
    file: str
    name: str
    old: Entry | None
    new: Symbol | None
    hunks: tuple[Hunk, ...] = ()
    renamed_to: str | None = None

    @property
    def revisit(self) -> list[str]:
        if self.old and self.status is Status.GONE:
            return [f"{function.path}:{function.line}" for function in self.old.mirrors]
        return list(dict.fromkeys(place for hunk in self.hunks for place in hunk.revisit))

    def as_json(self) -> dict[str, object]:
        return {
            "status": self.status,
            "c_file": self.file,
            "c_symbol": self.name,
            "old": self.old and [self.old.symbol.start, self.old.symbol.end],
            "new": self.new and [self.new.start, self.new.end],
            "python": self.old and self.old.python,
            "renamed_to": self.renamed_to,
            "revisit": self.revisit,
            "hunks": [
                {"old": list(hunk.old), "new": list(hunk.new), "revisit": hunk.revisit}
                for hunk in self.hunks
            ],
        }


def drift(table: Table, texts: Mapping[str, str]) -> list[Change]:
    """What has become of each definition that is mirrored or described, in the files given.

    genobject.c's macros and docstrings are listed only if they have done more than move.
    """
    changes: list[Change] = []
    for path in (path for path in FILES if path in texts):
        pinned, other = table.index.files[path], describe(path, texts[path])
        added = [symbol for name, symbol in other.symbols.items() if name not in pinned.symbols]
        changes += (compare(entry, pinned, other, added) for entry in followed(table, pinned))
        if path == GENOBJECT:
            changes += (Change(Status.NEW, path, symbol.name, None, symbol) for symbol in added)
    return [change for change in changes if not is_idle(table, change)]


def followed(table: Table, file: CFile) -> list[Entry]:
    """The definitions to compare: each entry, and any op or macro that it uses from elsewhere."""
    if file.path == GENOBJECT:
        return [table.entry(symbol) for symbol in file.symbols.values()]
    found = {entry.symbol: entry for entry in table.entries if entry.symbol.file == file.path}
    for entry in list(found.values()):
        for part in (file.symbols[name] for name in entry.symbol.made_of):
            if part.line not in entry.symbol:
                found.setdefault(part, evolve(entry, symbol=part))
    return list(found.values())


def is_idle(table: Table, change: Change) -> bool:
    """Whether it is a macro or a docstring of genobject.c that has at most moved."""
    is_extra = change.old and change.file == GENOBJECT and not table.needs_mirror(change.old.symbol)
    return bool(is_extra) and change.status in (Status.SAME, Status.MOVED)


def compare(entry: Entry, pinned: CFile, other: CFile, added: Iterable[Symbol]) -> Change:
    old = entry.symbol

    def matcher(new: Symbol) -> SequenceMatcher[str | None]:
        before, after = (
            map(pinned.fingerprints.get, old.lines),
            map(other.fingerprints.get, new.lines),
        )
        return SequenceMatcher(None, [*before], [*after], autojunk=False)

    new = other.symbols.get(old.name)
    if new is None:
        likeness, name = max(((matcher(s).ratio(), s.name) for s in added), default=(0.0, ""))
        renamed_to = name if likeness > RENAME_SIMILARITY else None
        return Change(Status.GONE, old.file, old.name, entry, None, renamed_to=renamed_to)
    hunks = tuple(
        Hunk(old.lines[i:j], new.lines[k:m], tuple(to_revisit(entry.mirrors, old.lines[i:j])))
        for tag, i, j, k, m in matcher(new).get_opcodes()
        if tag != "equal"
    )
    status = Status.CHANGED if hunks else Status.SAME if new.start == old.start else Status.MOVED
    return Change(status, old.file, old.name, entry, new, hunks)


def to_revisit(functions: Iterable[Cited], lines: range) -> Iterator[str]:
    """The statements anchored to some C lines. If there are none, those on either side."""
    anchored = sorted(
        (c_line, f"{function.path}:{anchor.line}")
        for function in functions
        for anchor in function.anchors
        for c_line in anchor.c_lines
    )
    places = [place for c_line, place in anchored if c_line in lines]
    if not places:
        places += [place for c_line, place in anchored if c_line < lines.start][-1:]
        places += [place for c_line, place in anchored if c_line >= lines.stop][:1]
    return iter(dict.fromkeys(places))
