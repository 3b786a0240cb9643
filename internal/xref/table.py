"""Joins the index, the anchors and gopy's names: one entry for each C symbol."""

from pathlib import Path

from attrs import frozen

from internal.xref.anchors import ROOT, Mirror, MirrorFunction, load_mirror
from internal.xref.excuses import Excuses, load_excuses
from internal.xref.gopy import GoName, go_name
from internal.xref.index import FILES, GENOBJECT, Index, Kind, Symbol, load_index


@frozen
class Entry:
    symbol: Symbol
    functions: tuple[MirrorFunction, ...]
    """Its mirror, then the functions that mirror its labels and parts."""
    python: str | None
    """The dotted name of its mirror."""
    reason: str | None
    """Why it has no mirror."""
    go: GoName

    def as_json(self) -> dict[str, object]:
        mirror = self.functions[0] if self.functions else None
        return {
            "c_file": self.symbol.file,
            "c_symbol": self.symbol.name,
            "c_kind": self.symbol.kind,
            "c_start": self.symbol.start,
            "c_line": self.symbol.line,
            "c_end": self.symbol.end,
            "permalink": self.symbol.permalink,
            "python": self.python,
            "python_file": mirror and mirror.path,
            "python_line": mirror and mirror.line,
            "python_parts": [part.dotted for part in self.functions[1:]],
            "reason": self.reason,
            "go_documented": self.go.documented,
            "go_actual": self.go.actual,
            "go_file": self.go.file,
            "go_note": self.go.note or None,
        }


@frozen
class Table:
    index: Index
    mirror: Mirror
    excuses: Excuses

    @property
    def entries(self) -> list[Entry]:
        """Every function of genobject.c, then the generator opcodes."""
        return [self.entry(symbol) for symbol in self.index.functions + self.index.opcodes]

    @property
    def supporting(self) -> list[Entry]:
        """Whatever else the mirror cites, such as helpers from ceval.c."""
        cited = {self.index.symbol(f.c_file, f.c_symbol) for f in self.mirror.functions}
        others = cited.difference(self.index.functions, self.index.opcodes)
        symbols = sorted(filter(None, others), key=lambda s: (FILES.index(s.file), s.start))
        return [self.entry(symbol) for symbol in symbols]

    def entry(self, symbol: Symbol) -> Entry:
        cited = self.mirror.of(symbol.file, symbol.name)
        functions = sorted(cited, key=lambda function: function.c_line != symbol.line)
        go = go_name(symbol.name)
        if functions:
            return Entry(symbol, tuple(functions), public_name(functions[0], go), None, go)
        return Entry(symbol, (), None, self.why_unmirrored(symbol), go)

    def why_unmirrored(self, symbol: Symbol) -> str:
        if symbol.kind is not Kind.FUNCTION and symbol.file == GENOBJECT:
            return "only functions are mirrored line by line"
        if symbol.file != GENOBJECT and symbol not in self.index.opcodes:
            return "not part of the generator machinery"
        return str(self.excuses.functions.get(symbol.name, "not written yet"))


def load_table(root: Path = ROOT) -> Table:
    return Table(load_index(), load_mirror(root), load_excuses(root))


def public_name(function: MirrorFunction, go: GoName) -> str:
    """A function that bears gopy's documented name is exported under it."""
    if go.documented and go.documented.endswith(f".{function.name}"):
        return go.documented
    return function.dotted
