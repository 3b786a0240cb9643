"""Compares another CPython checkout with the index, a line's fingerprint at a time."""

from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from enum import StrEnum

from attrs import frozen

from internal.xref.anchors import MirrorFunction
from internal.xref.index import FILES, GENOBJECT, CFile, Kind, Symbol
from internal.xref.indexing.cparse import describe
from internal.xref.table import Entry, Table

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
            return [f"{function.path}:{function.line}" for function in self.old.functions]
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
    """Each function of genobject.c, and whatever the mirror cites in the other files given.

    The file's tables, types and macros are listed too, unless they at most moved.
    """
    changes: list[Change] = []
    for path in (path for path in FILES if path in texts):
        pinned, other = table.index.files[path], describe(path, texts[path])
        if path == GENOBJECT:
            followed = [table.entry(symbol) for symbol in pinned.symbols.values()]
        else:
            followed = [e for e in table.entries + table.supporting if e.symbol.file == path]
        added = [symbol for name, symbol in other.symbols.items() if name not in pinned.symbols]
        changes += (compare(entry, pinned, other, added) for entry in followed)
        if path == GENOBJECT:
            changes += (Change(Status.NEW, path, symbol.name, None, symbol) for symbol in added)
    return [change for change in changes if not is_idle_data(change)]


def is_idle_data(change: Change) -> bool:
    is_data = change.file == GENOBJECT and change.new and change.new.kind is not Kind.FUNCTION
    return bool(is_data) and change.status in (Status.SAME, Status.MOVED)


def compare(entry: Entry, pinned: CFile, other: CFile, added: Iterable[Symbol]) -> Change:
    old = entry.symbol

    def matcher(new: Symbol) -> SequenceMatcher[str]:
        before, after = pinned.fingerprints_of(old), other.fingerprints_of(new)
        return SequenceMatcher(None, before, after, autojunk=False)

    new = other.symbols.get(old.name)
    if new is None:
        likeness, name = max(((matcher(s).ratio(), s.name) for s in added), default=(0.0, ""))
        renamed_to = name if likeness > RENAME_SIMILARITY else None
        return Change(Status.GONE, old.file, old.name, entry, None, renamed_to=renamed_to)
    hunks = tuple(
        Hunk(old.lines[i:j], new.lines[k:m], tuple(to_revisit(entry.functions, old.lines[i:j])))
        for tag, i, j, k, m in matcher(new).get_opcodes()
        if tag != "equal"
    )
    status = Status.CHANGED if hunks else Status.SAME if new.start == old.start else Status.MOVED
    return Change(status, old.file, old.name, entry, new, hunks)


def to_revisit(functions: Iterable[MirrorFunction], lines: range) -> Iterator[str]:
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
