"""Finding the few C lines that best explain some failures.

Two explanations are compared. In one there are several faults: the line with the highest share of
failing scenarios is blamed for their failures, and the remaining lines are ranked again. In the
other there is a single fault, at a line that every failure reaches. A field that is not set looks
like that, since it shows only where it is read. The explanation that makes the results likelier is
chosen. Likelihoods are handled as negative logarithms, here called *surprise*, so lower is better.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import isclose, lgamma

from attrs import evolve, frozen

from internal.conform.diagnosis.coverage import Coverage
from internal.conform.diagnosis.failure import Failure
from internal.conform.diagnosis.places import Place, places
from internal.recorder.passages import CLine

# tests/slow/conform/seeded_faults.py measures these on faults that they were not chosen for.
EARLIER = 0.5
"""The weight of a failure that passed a line only before the step that differs."""
SMOOTHING = 1.0
"""Imaginary passing scenarios for every line, so that many failures outrank a few."""
WEAKEST = 0.1
"""With several faults, a line is not reported if a smaller share of its scenarios fail."""
PRICE = 10.0
"""The surprise that each fault adds, so that an explanation with fewer faults is preferred."""
MARGIN = 1.5
"""A line is reported only if blaming it lowers the surprise of its failures by this much."""
MOST_RIVALS = 3

type Group = frozenset[int]
"""Some of the failures, by index."""


@frozen
class Suspect:
    place: Place
    rivals: Sequence[Place]
    """Lines of other functions that may be at fault instead."""
    failures: Sequence[Failure]
    passing: int
    """How many passing scenarios pass these lines too."""

    @property
    def share(self) -> float:
        return len(self.failures) / (len(self.failures) + self.passing)

    @property
    def is_weak(self) -> bool:
        return self.share < 0.25

    @property
    def evidence(self) -> str:
        caveat = ", so it is a weak lead" if self.is_weak else ""
        return f"{len(self.failures):,} failing and {self.passing:,} passing go this way{caveat}"


def surprise(hits: int, misses: int) -> float:
    """The negative log likelihood of these counts, at a rate that is unknown but probably high."""

    def log_beta(a: float, b: float) -> float:
        return lgamma(a) + lgamma(b) - lgamma(a + b)

    return log_beta(1, 0.5) - log_beta(1 + hits, 0.5 + misses)


def by_line(lines_of_each: Iterable[Iterable[CLine]]) -> dict[CLine, Group]:
    found: dict[CLine, set[int]] = defaultdict(set)
    for index, lines in enumerate(lines_of_each):
        for line in lines:
            found[line].add(index)
    return {line: frozenset(group) for line, group in found.items()}


class Evidence:
    """Which failing and which passing scenarios pass each line."""

    def __init__(self, failures: Sequence[Failure], passed: Sequence[Coverage]) -> None:
        self.failures = failures
        self.everything = frozenset(range(len(failures)))
        self.so_far = by_line(failure.so_far for failure in failures)
        self.at_step = defaultdict(frozenset, by_line(failure.at_step for failure in failures))
        self.passing = Counter(line for coverage in passed for line in coverage.lines())
        self.all_passing = len(passed)

    def score(self, line: CLine, group: Group) -> float:
        """The share of the scenarios through a line that fail, counting only these failures."""
        weight = len(group & self.at_step[line]) + EARLIER * len(group - self.at_step[line])
        return weight / (weight + self.passing[line] + SMOOTHING)

    def cost(self, line: CLine, group: Group) -> float:
        """The surprise of these failures, and of where they fail, if this line is at fault."""
        at_step, later = len(group & self.at_step[line]), len(group - self.at_step[line])
        return PRICE + surprise(len(group), self.passing[line]) + surprise(at_step, later)

    def several_faults(self) -> Iterator[tuple[CLine, Group]]:
        left = self.everything
        while offers := [(line, g & left) for line, g in self.so_far.items() if g & left]:
            line, group = max(offers, key=lambda offer: self.score(*offer))
            yield line, group
            left -= group

    def best_lines(self, group: Group) -> list[CLine]:
        """Those that fit a group best: a caller's first, and then those of its helpers."""
        example = self.failures[min(group)]
        reached = (*example.at_step, *example.so_far)
        functions = [symbol for _, symbol, _ in reached]
        costs = {line: self.cost(line, group) for line in reached if group <= self.so_far[line]}
        lowest = min(costs.values(), default=0)
        best = [line for line, cost in costs.items() if isclose(cost, lowest)]
        return sorted(best, key=lambda line: functions.index(line[1]))

    def stands_out(self, line: CLine, group: Group) -> bool:
        failing, passing = len(group), self.passing[line]
        if passing > max(failing, 0.75 * self.all_passing):
            return False  # nearly everything passes it, and mostly without harm
        return surprise(failing, passing) + MARGIN <= surprise(failing, self.all_passing)

    def suspect(self, group: Group) -> Suspect | None:
        """None if no line stands out, as when there are no passing scenarios to compare with."""
        lines = self.best_lines(group)
        if not lines or not self.stands_out(lines[0], group):
            return None
        passing = self.passing[lines[0]]
        # The first failure is the example, so it should be one that shows the line at work.
        order = [*sorted(group & self.at_step[lines[0]]), *sorted(group - self.at_step[lines[0]])]
        place, *rivals = places(lines)
        return Suspect(place, rivals, [self.failures[index] for index in order], passing)


def common_suspect(failures: Sequence[Failure], passed: Sequence[Coverage]) -> Suspect | None:
    """The one line that would account for them all."""
    evidence = Evidence(failures, passed)
    return evidence.suspect(evidence.everything)


def with_rivals(single: Suspect, several: Sequence[Suspect]) -> Suspect:
    """Add the other explanation's suspects to a weak one, since its failures may be unrelated."""
    named = {place.symbol for place in (single.place, *single.rivals)}
    others = [suspect.place for suspect in several if suspect.place.symbol not in named]
    return evolve(single, rivals=[*others[:MOST_RIVALS], *single.rivals])


def find_suspects(failures: Sequence[Failure], passed: Sequence[Coverage]) -> list[Suspect]:
    """The largest first. A failure belongs to one of them at most."""
    if not failures:
        return []
    evidence = Evidence(failures, passed)
    several = list(evidence.several_faults())
    found = filter(None, (evidence.suspect(group) for _, group in several))
    suspects = sorted((s for s in found if s.share >= WEAKEST), key=lambda s: -len(s.failures))
    if single := evidence.suspect(evidence.everything):
        cost = evidence.cost(evidence.best_lines(evidence.everything)[0], evidence.everything)
        if cost <= sum(evidence.cost(*fault) for fault in several):
            return [with_rivals(single, suspects) if single.is_weak else single]
    return suspects
