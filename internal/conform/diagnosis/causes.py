"""Grouping failures by their likely cause: the one thing to fix that would mend them all.

A failure goes to the first of these that explains it:

1. a need that the implementation does not meet;
2. an error that the C never raises, such as a SyntaxError;
3. an entry point that is missing or stubbed;
4. any other error that failures end in, and that no one line of the C accounts for;
5. a C function, with the lines in it that stand out;
6. the compiler, if the scenario is about syntax.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from attrs import frozen

from internal.conform.diagnosis.coverage import Coverage, SuiteCoverage
from internal.conform.diagnosis.failure import Failure
from internal.conform.diagnosis.places import Place, places
from internal.conform.diagnosis.probing import Unmet
from internal.conform.diagnosis.stubs import Stub, find_stubs
from internal.conform.diagnosis.suspects import Suspect, common_suspect, find_suspects
from internal.conform.running.results import Result, Status
from internal.recorder.passages import CLine

NEVER_FROM_THE_C = re.compile(r"\b(Syntax|Indentation|Name|Import|ModuleNotFound)Error\b")
ABOUT_SYNTAX = ("grammar", "syntax_errors", "managers", "comprehensions")


@frozen
class Cause:
    failures: Sequence[Failure]
    suspects: Sequence[Suspect] = ()
    """All in one function, since a porter will mend them together."""
    unmet: Unmet | None = None
    still_blocked: int = 0
    """How many of its failures have another unmet need as well."""
    stub: Stub | None = None
    is_compiler: bool = False

    @property
    def place(self) -> Place | None:
        """The function, with all its suspect lines."""
        found = (suspect.place for suspect in self.suspects)
        return next(iter(places((p.file, p.symbol, n) for p in found for n in p.lines)), None)

    def passed_earlier(self, failure: Failure) -> tuple[CLine, ...]:
        """This cause's C lines that a failure reached only before the step that differs."""
        if not (place := self.place):
            return ()
        own = (line for line in failure.so_far if line[:2] == (place.file, place.symbol))
        blamed = (line for line in own if self.stub or line[2] in place.lines)
        return tuple(line for line in blamed if line not in failure.at_step)

    @property
    def error(self) -> str | None:
        """The error that all its failures end in, if they share one."""
        errors = {failure.error for failure in self.failures}
        return errors.pop() if len(errors) == 1 else None

    @property
    def unlocks(self) -> int:
        """How many scenarios could pass once it is fixed."""
        return len(self.failures) - self.still_blocked

    @property
    def is_known(self) -> bool:
        return bool(self.unmet or self.suspects or self.is_compiler or self.error)

    @property
    def is_about_the_c(self) -> bool:
        """Whether to show the C lines of its failures. For a missing feature they would mislead."""
        return not (self.unmet or self.is_compiler or NEVER_FROM_THE_C.search(self.error or ""))

    @property
    def title(self) -> str:
        if self.unmet:
            return f"no {self.unmet.need.name}"
        if self.suspects:
            return self.suspects[0].place.symbol
        if self.is_compiler:
            return "the compiler"
        return self.error or "no line stands out"


def grouped[T, K: Hashable](items: Iterable[T], key: Callable[[T], K | None]) -> dict[K, list[T]]:
    """An item whose key is None is left out."""
    groups: dict[K, list[T]] = defaultdict(list)
    for item in items:
        if (found := key(item)) is not None:
            groups[found].append(item)
    return groups


def blame_needs(failures: Sequence[Failure], unmet: Sequence[Unmet]) -> list[Cause]:
    """A failure goes to the first unmet need that its program comes up against."""
    lacks = {f.name: [u for u in unmet if u.need.tag in f.result.scenario.needs] for f in failures}
    groups = grouped(failures, lambda f: next((u.need.tag for u in lacks[f.name]), None))
    return [
        Cause(
            group,
            unmet=lacks[group[0].name][0],
            still_blocked=sum(len(lacks[failure.name]) > 1 for failure in group),
        )
        for group in groups.values()
    ]


def blame_stubs(
    failures: Sequence[Failure], stubs: Sequence[Stub], passed: Sequence[Coverage]
) -> list[Cause]:
    """A failure goes to the first stub that its wrong step reaches.

    If there is none it goes to the last stub before that step, which may have failed in silence.
    """
    by_entry = {(stub.entry.symbol, stub.entry.kind): stub for stub in stubs}

    def stub_of(failure: Failure) -> Stub | None:
        for _, symbol, _ in (*failure.at_step, *reversed(failure.so_far)):
            if stub := by_entry.get((symbol, failure.result.scenario.kind)):
                return stub
        return None

    causes = []
    for symbol, group in grouped(failures, lambda f: (s := stub_of(f)) and s.entry.symbol).items():
        first_line = min(line for line in group[0].so_far if line[1] == symbol)
        passing = sum(first_line in coverage.lines() for coverage in passed)
        suspect = Suspect(places([first_line])[0], (), group, passing)
        causes.append(Cause(group, [suspect], stub=stub_of(group[0])))
    return causes


def by_error(failures: Sequence[Failure]) -> list[Cause]:
    return [Cause(group) for group in grouped(failures, lambda failure: failure.error).values()]


def blame_errors(failures: Sequence[Failure], passed: Sequence[Coverage]) -> list[Cause]:
    """A cause for each error that several failures end in, unless a C line explains them better."""
    shared = [cause for cause in by_error(failures) if len(cause.failures) > 1]
    overall = find_suspects(failures, passed) if shared else []

    def has_a_line(cause: Cause) -> bool:
        names = {failure.name for failure in cause.failures}
        suspects = [s for s in overall if names <= {failure.name for failure in s.failures}]
        own = common_suspect(cause.failures, passed)
        return any(suspect and suspect.share >= 0.5 for suspect in (own, *suspects))

    return [cause for cause in shared if not has_a_line(cause)]


def blame_functions(failures: Sequence[Failure], passed: Sequence[Coverage]) -> list[Cause]:
    groups = grouped(find_suspects(failures, passed), lambda suspect: suspect.place.symbol)
    return [Cause([f for s in found for f in s.failures], found) for found in groups.values()]


def find_causes(
    results: Sequence[Result],
    failures: Sequence[Failure],
    coverage: SuiteCoverage,
    unmet: Sequence[Unmet],
) -> list[Cause]:
    """The largest first, and last whatever is left unexplained."""
    if not failures:
        return []
    passing = [result for result in results if result.status is Status.PASS]
    passed = [coverage[result.scenario.name] for result in passing]

    def left() -> list[Failure]:
        explained = {failure.name for cause in causes for failure in cause.failures}
        return [failure for failure in failures if failure.name not in explained]

    causes = blame_needs(failures, unmet)
    causes += [cause for cause in by_error(left()) if not cause.is_about_the_c]
    stubs = find_stubs([*passing, *(failure.result for failure in left())], coverage)
    causes += blame_stubs(left(), stubs, passed)
    causes += blame_errors(left(), passed)
    causes += blame_functions(left(), passed)
    if compiled := [f for f in left() if f.result.scenario.topic in ABOUT_SYNTAX]:
        causes.append(Cause(compiled, is_compiler=True))
    causes.sort(key=lambda cause: -len(cause.failures))
    return [*causes, Cause(rest)] if (rest := left()) else causes
