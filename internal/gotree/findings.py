"""What is right, stale and missing in a port. `genmirror audit` and xref's site both show this."""

from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property

from attrs import frozen

from internal.cpython.index import Symbol
from internal.cpython.lines import format_lines
from internal.gotree.citations import Citation
from internal.gotree.port import Port, with_opcode
from internal.gotree.source import GoFile
from internal.gotree.statements import Gap, WrongAnchor, gaps, wrong_anchors
from internal.gotree.uncited import Uncited, uncited
from internal.gotree.verdicts import Judgement, judge, named_in
from internal.mirror.table import Table


class State(StrEnum):
    """How a C definition stands in a port, worst first."""

    MISSING = "missing"
    STALE = "stale"
    INCOMPLETE = "incomplete"
    UNCITED = "uncited"
    PORTED = "ported"
    OPTIONAL = "optional"


MEANINGS = {
    State.MISSING: "No Go cites it, or is named after it.",
    State.STALE: "One of its citations or anchors is wrong.",
    State.INCOMPLETE: "Some of its statements have no anchor in the Go.",
    State.UNCITED: "A Go function is named after it, but does not cite it.",
    State.PORTED: "Its citations and anchors are right. That does not show that it behaves alike.",
    State.OPTIONAL: "No Go cites it, but it is only data, or the mirror leaves it out too.",
}


@frozen
class Mark:
    """One thing to point out about a C definition, and where."""

    symbol: Symbol
    state: State
    message: str
    file: GoFile | None = None
    line: int = 0
    """In the Go file."""
    c_lines: tuple[int, ...] = ()
    """The C statements that have no Go."""


@frozen
class Judged:
    file: GoFile
    citation: Citation
    judgement: Judgement

    @property
    def is_fixable(self) -> bool:
        return self.judgement.fix is not None


@frozen
class Findings:
    port: Port
    table: Table
    citations: tuple[Judged, ...]
    """All of them, right or wrong."""
    anchors: tuple[WrongAnchor, ...]
    gaps: tuple[Gap, ...]
    uncited: tuple[Uncited, ...]

    @property
    def flagged(self) -> list[Judged]:
        """The citations that are wrong, or could not be checked."""
        return [judged for judged in self.citations if judged.judgement.message]

    def state(self, symbol: Symbol) -> State:
        states = {mark.state for mark in self.marks(symbol)}
        rest = State.PORTED if self.port.of(symbol) else State.OPTIONAL
        return next((state for state in State if state in states), rest)

    def marks(self, symbol: Symbol) -> list[Mark]:
        return self._marks.get(symbol, [])

    @cached_property
    def _marks(self) -> dict[Symbol, list[Mark]]:
        found: dict[Symbol, list[Mark]] = {}
        for mark in self._all_marks():
            for symbol in with_opcode(mark.symbol, self.table.index):
                found.setdefault(symbol, []).append(mark)
        return found

    def _all_marks(self) -> Iterator[Mark]:
        for fault in (fault for fault in self.flagged if fault.judgement.verdict.is_wrong):
            message, line = str(fault.judgement.message), fault.citation.line
            suggested = [fault.judgement.suggestion] if fault.judgement.suggestion else []
            for symbol in named_in(fault.citation) or suggested:
                yield Mark(symbol, State.STALE, message, fault.file, line)
        for wrong in self.anchors:
            yield Mark(wrong.symbol, State.STALE, wrong.message, wrong.file, wrong.anchor.line)
        for gap in (gap for gap in self.gaps if gap.c_lines):
            go, message = gap.counterpart, f"no anchor in the Go for {format_lines(gap.c_lines)}"
            yield Mark(gap.symbol, State.INCOMPLETE, message, go.file, go.line, gap.c_lines)
        for found in self.uncited:
            symbol, named = found.entry.symbol, found.go
            if named:
                message = f"{named.name} seems to be its port, but does not cite it"
                yield Mark(symbol, State.UNCITED, message, named.file, named.line)
            elif symbol.name not in self.table.excuses.functions:
                yield Mark(symbol, State.MISSING, "no Go cites it, or is named after it")


def examine(port: Port, table: Table) -> Findings:
    return Findings(
        port,
        table,
        tuple(Judged(go, cited, judge(cited, go)) for go in port.files for cited in go.citations),
        tuple(wrong_anchors(port, table.index)),
        tuple(gaps(port, table)),
        tuple(uncited(port, table)),
    )
