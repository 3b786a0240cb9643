"""`genmirror xref drift`: compares another release of CPython with the index, line by line."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from enum import StrEnum

from attrs import evolve, frozen

from internal import pin
from internal.cpython.ctext import split_lines
from internal.cpython.index import FILES, GENOBJECT, CFile, Symbol
from internal.cpython.indexing.cparse import describe
from internal.cpython.lines import format_lines
from internal.mirror import Cited
from internal.mirror.table import Entry, Table

RENAME_SIMILARITY = 0.6
MOST_QUOTED_LINES = 8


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
    revisit: Sequence[str]
    """Statements of the mirror, as `path:line`."""


@frozen
class Change:
    status: Status
    file: str
    name: str
    old: Entry | None
    new: Symbol | None
    hunks: Sequence[Hunk] = ()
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


def drift(table: Table, texts: Mapping[str, str]) -> Iterator[Change]:
    """What has become of each definition that is mirrored or described, in the files given.

    genobject.c's macros and docstrings are listed only if they have done more than move.
    """
    for path in (path for path in FILES if path in texts):
        pinned, other = table.index.files[path], describe(path, texts[path])
        added = [symbol for name, symbol in other.symbols.items() if name not in pinned.symbols]
        for entry in followed(table, pinned):
            change = compare(entry, pinned, other, added)
            is_extra = path == GENOBJECT and not table.needs_mirror(entry.symbol)
            if not (is_extra and change.status in (Status.SAME, Status.MOVED)):
                yield change
        if path == GENOBJECT:
            yield from (Change(Status.NEW, path, symbol.name, None, symbol) for symbol in added)


def followed(table: Table, file: CFile) -> list[Entry]:
    """The definitions to compare: each entry, and any op or macro that it uses from elsewhere."""
    if file.path == GENOBJECT:
        return [table.entry(symbol) for symbol in file.symbols.values()]
    found = {entry.symbol: entry for entry in table.entries if entry.symbol.file == file.path}
    for entry in list(found.values()):
        for op in (file.symbols[name] for name in entry.symbol.made_of):
            if op.line not in entry.symbol:
                found.setdefault(op, evolve(entry, symbol=op))
    return list(found.values())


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
        Hunk(old.lines[i:j], new.lines[k:m], to_revisit(entry.mirrors, old.lines[i:j]))
        for tag, i, j, k, m in matcher(new).get_opcodes()
        if tag != "equal"
    )
    status = Status.CHANGED if hunks else Status.SAME if new.start == old.start else Status.MOVED
    return Change(status, old.file, old.name, entry, new, hunks)


def to_revisit(functions: Iterable[Cited], lines: range) -> list[str]:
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
    return list(dict.fromkeys(places))


def report(changes: list[Change], texts: Mapping[str, str]) -> Iterator[str]:
    """What needs work comes first."""
    lines = {path: split_lines(text) for path, text in texts.items()}
    for status in Status.CHANGED, Status.GONE, Status.NEW, Status.MOVED:
        if group := [change for change in changes if change.status is status]:
            yield "Only moved:" if status is Status.MOVED else f"{status.capitalize()}:"
            for change in group:
                yield f"  {headline(change)}"
                for hunk in change.hunks:
                    yield from (f"    {line}" for line in show_hunk(hunk, lines[change.file]))
            yield ""
    if absent := [path for path in FILES if path not in texts]:
        yield f"Absent, and not compared: {', '.join(absent)}."
    counts = Counter(change.status for change in changes)
    if set(counts) == {Status.SAME}:
        yield f"No drift: all {len(changes)} definitions are as in CPython {pin.VERSION}."
    else:
        tally = ", ".join(f"{counts[status]} {status}" for status in Status)
        yield f"Against CPython {pin.VERSION}: {tally}."


def headline(change: Change) -> str:
    old, new = change.old, change.new
    words = [change.name]
    if old and new:
        shift = f" ({new.start - old.symbol.start:+})" if change.status is Status.MOVED else ""
        words.append(f"{old.symbol.location} -> {new.start}-{new.end}{shift}")
    elif symbol := old.symbol if old else new:
        words.append(symbol.location)
    if old and change.status is not Status.MOVED:
        words.append(old.python or "(no mirror)")
    if change.status is Status.GONE and change.revisit:
        words.append(f"revisit {', '.join(change.revisit)}")
    if change.renamed_to:
        words.append(f"(perhaps now {change.renamed_to})")
    return "  ".join(words)


def show_hunk(hunk: Hunk, lines: Sequence[str]) -> Iterator[str]:
    if not hunk.old:
        what = f"added before {hunk.old.start}"
    else:
        what = f"{format_lines(hunk.old)} {'rewritten' if hunk.new else 'removed'}"
    yield f"{what}: revisit {', '.join(hunk.revisit)}" if hunk.revisit else what
    for number in hunk.new[:MOST_QUOTED_LINES]:
        yield f"  +{number:>5} {lines[number - 1]}".rstrip()
    if len(hunk.new) > MOST_QUOTED_LINES:
        yield f"  + and {len(hunk.new) - MOST_QUOTED_LINES} more"
