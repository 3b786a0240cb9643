"""Joins the index of the C, the mirror and gopy's names: one entry for each C symbol."""

from functools import cached_property
from pathlib import Path

from attrs import evolve, frozen

from internal.cpython.index import GENOBJECT, Index, Kind, Symbol, load_index
from internal.cpython.perimeter import Perimeter, load_perimeter
from internal.mirror.excuses import Excuses, load_excuses
from internal.mirror.gopy import GoName, go_name
from internal.mirror.reading import ROOT, load_mirror
from internal.mirror.records import Cited, Mirror


@frozen
class Entry:
    symbol: Symbol
    mirrors: tuple[Cited, ...]
    """Its mirror, followed by any parts."""
    python: str | None
    """The dotted name of its mirror."""
    reason: str | None
    """Why it has no mirror."""
    go: GoName


@frozen
class Table:
    index: Index
    mirror: Mirror
    excuses: Excuses
    perimeter: Perimeter

    @cached_property
    def entries(self) -> list[Entry]:
        """Each definition that is mirrored, should be, or is left to the host, in the C's order."""
        return [
            self.entry(symbol)
            for file in self.index.files.values()
            for symbol in file.symbols.values()
            if self.needs_mirror(symbol) or self.host_note(symbol) or self.mirrors_of(symbol)
        ]

    def entry(self, symbol: Symbol) -> Entry:
        go = go_name(symbol.name)
        if mirrors := self.mirrors_of(symbol):
            return Entry(symbol, mirrors, public_name(mirrors[0], go), None, go)
        return Entry(symbol, (), None, self.why_unmirrored(symbol), go)

    def mirrors_of(self, symbol: Symbol) -> tuple[Cited, ...]:
        found = self.mirror.citing.get((symbol.file, symbol.name), ())
        return tuple(sorted(found, key=lambda cited: (cited.c_line != symbol.line, cited.c_line)))

    def extent(self, symbol: Symbol) -> list[range]:
        """The C to show for a symbol. An op that has a mirror of its own is shown with that."""
        file = self.index.files[symbol.file]
        ops = tuple(name for name in symbol.made_of if not self.mirrors_of(file.symbols[name]))
        return file.extent(evolve(symbol, made_of=ops))

    def needs_mirror(self, symbol: Symbol) -> bool:
        """In genobject.c, that is everything but the macros and the docstrings."""
        if symbol.file == GENOBJECT:
            return symbol.kind is not Kind.MACRO and not symbol.name.rstrip("_").endswith("_doc")
        return symbol.name in self.perimeter.mirrored.get(symbol.file, ())

    def host_note(self, symbol: Symbol) -> str | None:
        return self.perimeter.host.get(symbol.file, {}).get(symbol.name)

    def why_unmirrored(self, symbol: Symbol) -> str:
        if note := self.host_note(symbol):
            return f"stays the host's: {note}"
        if self.needs_mirror(symbol):
            return self.excuses.functions.get(symbol.name, "not written yet")
        for ours in self.mirror.ours:
            if ours.name == symbol.name:
                return f"not mirrored line by line: {ours.path}:{ours.lines.start} stands in for it"
        return "outside the mirror"


def load_table(root: Path = ROOT) -> Table:
    return Table(load_index(), load_mirror(root), load_excuses(root), load_perimeter())


def public_name(cited: Cited, go: GoName) -> str:
    """A function that bears gopy's documented name is exported under it."""
    if go.documented and go.documented.endswith(f".{cited.name}"):
        return go.documented
    return cited.dotted
