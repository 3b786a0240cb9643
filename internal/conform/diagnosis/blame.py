"""Grouping failures by likely cause.

A C line is suspect when failing scenarios pass it and passing ones do not. The best suspect takes
all the failures that pass it, and the rest are ranked again. The suspects in one C function make
one cause, since a porter will mend them together.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from attrs import frozen

from internal.conform.diagnosis.coverage import Coverage
from internal.conform.diagnosis.failure import Failure
from internal.conform.diagnosis.needs import Need
from internal.conform.diagnosis.places import Place, places
from internal.trace.passages import CLine

# tests/conform/seeded_faults.py measures the effect of these three.
EARLIER = 0.5
"""The weight of a line that was passed only before the step that differs."""
SMOOTHING = 1.0
"""Imaginary passing scenarios for every line, so that many failures outrank a few."""
WEAKEST = 0.05
"""The lowest score that is worth a porter's look."""

type Weights = Mapping[CLine, float]


@frozen
class Suspect:
    place: Place
    rivals: Sequence[Place]
    """Lines of other functions that the evidence fits as well."""
    failures: Sequence[Failure]
    passing: int
    """How many passing scenarios pass these lines too."""


@frozen
class Cause:
    failures: Sequence[Failure]
    suspects: Sequence[Suspect] = ()
    """All in one function. There are none for an unmet need, or where no line stands out."""
    unmet: Need | None = None

    @property
    def place(self) -> Place | None:
        """The function, with all its suspect lines."""
        found = (suspect.place for suspect in self.suspects)
        return next(iter(places((p.file, p.symbol, n) for p in found for n in p.lines)), None)

    @property
    def title(self) -> str:
        if self.suspects:
            return self.suspects[0].place.symbol
        return f"no {self.unmet.name}" if self.unmet else "no line stands out"


def weigh(failure: Failure) -> Weights:
    """The lines at the step come first, and so win a tie."""
    at_step = dict.fromkeys(failure.at_step, 1.0)
    return at_step | {line: EARLIER for line in failure.so_far if line not in at_step}


def likeliest(failing: Iterable[Weights], passing: Counter[CLine]) -> list[CLine]:
    """The lines with the best score, which is the share of their scenarios that fail."""
    totals: dict[CLine, float] = defaultdict(float)
    for weights in failing:
        for line, weight in weights.items():
            totals[line] += weight
    scores = {line: total / (total + passing[line] + SMOOTHING) for line, total in totals.items()}
    best = max([*scores.values(), WEAKEST])
    return [line for line, score in scores.items() if score == best]


def find_suspects(failures: Sequence[Failure], passed: Sequence[Coverage]) -> Iterator[Suspect]:
    passing = Counter(line for covered in passed for line in covered.lines())
    left = [(failure, weigh(failure)) for failure in failures]
    while lines := likeliest((weights for _, weights in left), passing):
        group = [(failure, weights) for failure, weights in left if lines[0] in weights]
        left = [(failure, weights) for failure, weights in left if lines[0] not in weights]
        place, *rivals = places(n for n in lines if all(n in weights for _, weights in group))
        # The first failure is the example, so it should be one that shows the line at work.
        group.sort(key=lambda pair: -pair[1][lines[0]])
        yield Suspect(place, rivals, [failure for failure, _ in group], passing[lines[0]])


def blame_functions(failures: Sequence[Failure], passed: Sequence[Coverage]) -> list[Cause]:
    """With no passing scenario to set against them, no line stands out."""
    by_function: dict[str, list[Suspect]] = defaultdict(list)
    suspects = find_suspects(failures, passed) if passed else ()
    for suspect in sorted(suspects, key=lambda suspect: -len(suspect.failures)):
        by_function[suspect.place.symbol].append(suspect)
    return [Cause([f for s in found for f in s.failures], found) for found in by_function.values()]


def unexplained(failures: Sequence[Failure], causes: Sequence[Cause]) -> list[Failure]:
    explained = {failure.name for cause in causes for failure in cause.failures}
    return [failure for failure in failures if failure.name not in explained]


def find_causes(
    failures: Sequence[Failure], passed: Sequence[Coverage], unmet: Sequence[Need]
) -> list[Cause]:
    """The largest first, and last whatever is left unexplained."""
    wants: list[Cause] = []
    for need in unmet:
        wanting = [f for f in unexplained(failures, wants) if need.tag in f.result.scenario.tags]
        wants.append(Cause(wanting, unmet=need))
    causes = blame_functions(unexplained(failures, wants), passed) + wants
    causes.sort(key=lambda cause: -len(cause.failures))
    causes.append(Cause(unexplained(failures, causes)))
    return [cause for cause in causes if cause.failures]
