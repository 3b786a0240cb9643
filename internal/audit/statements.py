"""Compares a port's anchors, such as `// C:391`, with the statements of the C."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from attrs import frozen

from internal.audit.verdicts import spans
from internal.cpython.index import Index, Statement, Symbol
from internal.gotree.citations import holds
from internal.gotree.port import Counterpart, Port
from internal.gotree.source import Anchor, GoFile
from internal.mirror.table import Table


@frozen
class StrayAnchor:
    """An anchor to a line that is in none of the C that its Go cites."""

    file: GoFile
    anchor: Anchor
    c_line: int

    @property
    def message(self) -> str:
        return f"the anchor C:{self.c_line} is outside {spans(self.anchor.symbols)}"


@frozen
class Gap:
    """The statements of a C symbol, by first line, that its anchored port has no anchor for."""

    symbol: Symbol
    counterpart: Counterpart
    c_lines: tuple[int, ...]
    excused: Mapping[int, str]
    """Others, which the mirror leaves out too, each with the reason."""


def stray_anchors(port: Port, index: Index) -> Iterator[StrayAnchor]:
    for file in port.files:
        for anchor in file.anchors:
            c = index.files[anchor.c_file]
            symbols = [symbol for symbol in anchor.symbols if symbol.file == c.path]
            stray = (n for n in anchor.c_lines if not any(holds(c, s, n) for s in symbols))
            if (c_line := next(stray, None)) is not None:
                yield StrayAnchor(file, anchor, c_line)


def gaps(port: Port, table: Table) -> Iterator[Gap]:
    """A statement may be anchored anywhere but in a test, since a port splits functions up."""
    anchored: defaultdict[str, set[int]] = defaultdict(set)
    for anchor in (a for file in port.files if not file.is_test for a in file.anchors):
        anchored[anchor.c_file].update(anchor.c_lines)
    for symbol in (s for c in table.index.files.values() for s in c.symbols.values()):
        ports = (go for go in port.of(symbol) if go.symbol == symbol and not go.file.is_test)
        if counterpart := next((go for go in ports if go.anchors), None):
            done, needed = anchored[symbol.file], needing_anchors(symbol, table.index)
            if lines := [s.line for s in needed if done.isdisjoint(s.lines)]:
                done.update(lines)  # Opcodes share ops: list each statement once.
                excused = {n: why for n in lines if (why := table.excuses.reason(symbol.file, n))}
                yield Gap(symbol, counterpart, tuple(n for n in lines if n not in excused), excused)


def needing_anchors(symbol: Symbol, index: Index) -> list[Statement]:
    """Not reference counts, casts, asserts or the like, which Go has no line for."""
    return [s for s in index.files[symbol.file].statements_of(symbol) if s.role.needs_anchor]
