"""Compares a port's anchors, such as `// C:391`, with the statements of the C."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from attrs import frozen

from internal.cpython.index import Index, Statement, Symbol
from internal.gotree.anchors import Anchor
from internal.gotree.citations import holds
from internal.gotree.port import Counterpart, Port
from internal.gotree.source import GoFile
from internal.gotree.verdicts import spans
from internal.mirror.table import Table


@frozen
class WrongAnchor:
    """An anchor whose C has moved, or that is on none of the code that its Go cites, or both."""

    file: GoFile
    anchor: Anchor
    c_line: int
    """The line that is at fault, or else its first."""
    fault: str | None
    """What is still wrong once it has moved with its function."""

    @property
    def is_fixable(self) -> bool:
        return self.fault is None

    @property
    def symbol(self) -> Symbol:
        return next(s for s in self.anchor.symbols if s.file == self.anchor.c_file)

    @property
    def message(self) -> str:
        if not self.anchor.fix:
            return f"the anchor C:{self.c_line - self.anchor.moved_by} is {self.fault}"
        moved = f"the anchor C:{self.anchor.written} has moved to C:{self.anchor.fix}"
        return f"{moved}, which is {self.fault}" if self.fault else moved


@frozen
class Gap:
    """The statements of a C symbol, by first line, that its anchored port has no anchor for."""

    symbol: Symbol
    counterpart: Counterpart
    c_lines: tuple[int, ...]
    excused: Mapping[int, str]
    """By line, the reason for each other statement that it lacks, which the mirror lacks too."""


def wrong_anchors(port: Port, index: Index) -> Iterator[WrongAnchor]:
    for file in port.files:
        for anchor in file.anchors:
            c, first = index.files[anchor.c_file], anchor.c_lines[0]
            symbols = [symbol for symbol in anchor.symbols if symbol.file == c.path]
            stray = (n for n in anchor.c_lines if not any(holds(c, s, n) for s in symbols))
            if (c_line := next(stray, None)) is not None:
                yield WrongAnchor(file, anchor, c_line, f"outside {spans(anchor.symbols)}")
            elif anchor.seems_off_by:
                fault = f"stale, with those below it: they fit the C at {anchor.seems_off_by:+}"
                yield WrongAnchor(file, anchor, first, fault)
            elif c.idle_lines.issuperset(anchor.c_lines):
                fault = "on a line with no code, so those near it may be stale too"
                yield WrongAnchor(file, anchor, first, fault)
            elif anchor.moved_by:
                yield WrongAnchor(file, anchor, first, None)


def gaps(port: Port, table: Table) -> Iterator[Gap]:
    """A statement may be anchored anywhere but in a test, since a port splits functions up."""
    anchored: defaultdict[str, set[int]] = defaultdict(set)
    for c_file, c_line in port.anchored:
        anchored[c_file].add(c_line)
    for symbol in (s for c in table.index.files.values() for s in c.symbols.values()):
        ports = (go for go in port.of(symbol) if go.symbol == symbol and not go.file.is_test)
        if counterpart := next((go for go in ports if go.anchors), None):
            done, needed = anchored[symbol.file], needing_anchors(symbol, table.index)
            if lines := [s.line for s in needed if done.isdisjoint(s.lines)]:
                done.update(lines)  # Opcodes share ops: list each statement once.
                excused = {n: why for n in lines if (why := table.excuses.reason(symbol.file, n))}
                yield Gap(symbol, counterpart, tuple(n for n in lines if n not in excused), excused)


def needing_anchors(symbol: Symbol, index: Index) -> list[Statement]:
    """A symbol's statements, less the casts, asserts and the like, which Go has no line for."""
    return [s for s in index.files[symbol.file].statements_of(symbol) if s.role.needs_anchor]
