"""What the proof finds for one definition."""

import ast
from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import zip_longest

from attrs import define, field, frozen

from internal.xref.proof.facts import Facts
from internal.xref.proof.rules import Departure
from internal.xref.proof.state import Event


class Status(StrEnum):
    PROVED = "proved"
    DIFFERENT = "different"
    UNPROVED = "unproved"


@frozen
class Difference:
    """The first things that the two sides do differently, in one case."""

    c: Event | None
    """None if the mirror contradicts its own signature."""
    mirror: Event
    conditions: Sequence[str]


@define
class Verdict:
    name: str
    """In the C."""
    cases: int = 0
    assumptions: set[str] = field(factory=set)
    departures: set[Departure] = field(factory=set)
    difference: Difference | None = None
    obstacle: str | None = None
    """Why it is unproved."""
    reached: set[ast.stmt] = field(factory=set)
    """The mirror's statements that some case ran."""

    @property
    def status(self) -> Status:
        if self.difference:
            return Status.DIFFERENT
        return Status.UNPROVED if self.obstacle else Status.PROVED

    def compare(
        self, c: Iterable[Event], mirror: Iterable[Event], imbalances: Iterable[Event], facts: Facts
    ) -> None:
        """Add one case. Each side's events must end with one that says how it ended."""
        self.cases += 1
        for theirs, ours in (*zip_longest(c, mirror), *((None, event) for event in imbalances)):
            if ours != theirs and not self.difference:
                tested = ours.after | theirs.after if theirs else ours.after
                self.difference = Difference(theirs, ours, facts.describe(tested))
