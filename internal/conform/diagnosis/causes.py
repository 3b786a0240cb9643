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
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from attrs import evolve, frozen

from internal.conform.diagnosis.coverage import Coverage, SuiteCoverage
from internal.conform.diagnosis.failure import Failure
from internal.conform.diagnosis.places import Place, places
from internal.conform.diagnosis.probing import Unmet
from internal.conform.diagnosis.stubs import Stub, find_stubs
from internal.conform.diagnosis.suspects import Suspect, common_suspect, find_suspects
from internal.conform.running.results import Result, Status
from internal.wording import count

NEVER_FROM_THE_C = re.compile(r"\b(Syntax|Indentation|Name|Import|ModuleNotFound)Error\b")
ABOUT_SYNTAX = ("grammar", "syntax_errors", "managers", "comprehensions")


@frozen
class Cause:
    title: str
    failures: Sequence[Failure]
    problem: str | None = None
    """The words that follow "Fix first:". None for the failures that nothing explains."""
    symptom: str | None = None
    """What its failures have in common, other than the C lines that they reach."""
    where: str = ""
    """A few words for the summary: its lines, or its tag."""
    is_about_the_c: bool = True
    """Whether to show the C lines of its failures. For a missing feature they would mislead."""
    suspects: Sequence[Suspect] = ()
    """All in one function, since a porter will mend them together."""
    stub: Stub | None = None
    unmet: Unmet | None = None
    still_blocked: int = 0
    """How many of its failures have another unmet need as well."""

    @property
    def place(self) -> Place | None:
        return place_of(self.suspects) if self.suspects else None

    @property
    def unlocks(self) -> int:
        """How many scenarios could pass once it is fixed."""
        return len(self.failures) - self.still_blocked

    @property
    def payoff(self) -> str:
        if not self.unlocks:
            return f"It blocks {count(self.still_blocked, 'scenario')}, together with other needs."
        gain = f"That would unlock up to {count(self.unlocks, 'scenario')}"
        if self.still_blocked:
            return f"{gain}, and {self.still_blocked:,} more once their other needs are met."
        return f"{gain}."

    def lines_of(self, failure: Failure) -> tuple[str, tuple[Place, ...]]:
        """The C to show for one of its failures, after the words that say which lines those are."""
        if place := self.place:
            own = (line for line in failure.so_far if line[:2] == (place.file, place.symbol))
            blamed = (line for line in own if self.stub or line[2] in place.lines)
            if earlier := [line for line in blamed if line not in failure.at_step]:
                which = "of the likely cause, passed earlier, and at that step"
                return which, places([*earlier, *failure.at_step])
        which = "at that step" if failure.result.is_located else "in the whole scenario"
        return which, places(failure.at_step)


def place_of(suspects: Sequence[Suspect]) -> Place:
    """Their function, with all its suspect lines."""
    lines = {line for suspect in suspects for line in suspect.place.lines}
    return evolve(suspects[0].place, lines=tuple(sorted(lines)))


def shared_error(failures: Sequence[Failure]) -> str | None:
    errors = {failure.error for failure in failures}
    return errors.pop() if len(errors) == 1 else None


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
    return [
        Cause(
            f"no {first.need.name}",
            group,
            problem=f"no {first.need.name}",
            symptom=f"A probe for it {first.evidence}",
            where=first.need.tag,
            is_about_the_c=False,
            unmet=first,
            still_blocked=sum(len(lacks[failure.name]) > 1 for failure in group),
        )
        for first, group in grouped(failures, lambda f: next(iter(lacks[f.name]), None)).items()
    ]


def blame_stubs(
    failures: Sequence[Failure], stubs: Sequence[Stub], passed: Sequence[Coverage]
) -> Iterator[Cause]:
    """A failure goes to the first stub that its wrong step reaches.

    If there is none it goes to the last stub before that step, which may have failed in silence.
    """
    by_entry = {(stub.entry.symbol, stub.entry.kind): stub for stub in stubs}

    def stub_of(failure: Failure) -> str | None:
        symbols = (symbol for _, symbol, _ in (*failure.at_step, *reversed(failure.so_far)))
        return next((s for s in symbols if (s, failure.result.scenario.kind) in by_entry), None)

    for symbol, group in grouped(failures, stub_of).items():
        stub = by_entry[symbol, group[0].result.scenario.kind]
        outcome = stub.outcome.replace("-> ", "gives ", 1)
        first_line = min(line for line in group[0].so_far if line[1] == symbol)
        passing = sum(first_line in coverage.lines() for coverage in passed)
        yield Cause(
            symbol,
            group,
            problem=f"{symbol}, which is missing or a stub",
            symptom=f"Whatever it is asked, `{stub.entry.name}` {outcome}",
            where="missing or a stub",
            suspects=[Suspect(places([first_line])[0], (), group, passing)],
            stub=stub,
        )


def by_error(failures: Sequence[Failure]) -> Iterator[Cause]:
    for error, group in grouped(failures, lambda failure: failure.error).items():
        symptom = "They all end in this error, and no line of the C stands out"
        yield Cause(
            error,
            group,
            problem=f"whatever raises {error}",
            symptom=symptom if len(group) > 1 else None,
            is_about_the_c=not NEVER_FROM_THE_C.search(error),
        )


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


def blame_functions(failures: Sequence[Failure], passed: Sequence[Coverage]) -> Iterator[Cause]:
    by_function = grouped(find_suspects(failures, passed), lambda suspect: suspect.place.symbol)
    for symbol, suspects in by_function.items():
        group = [failure for suspect in suspects for failure in suspect.failures]
        where, error = place_of(suspects).short_citation, shared_error(group)
        caveat = " (a weak lead)" if all(suspect.is_weak for suspect in suspects) else ""
        symptom = f"They all end in {error}" if error and len(group) > 1 else None
        problem = f"{symbol}, at {where}{caveat}"
        yield Cause(symbol, group, problem, symptom, where, suspects=suspects)


def blame_compiler(failures: Sequence[Failure]) -> Iterator[Cause]:
    if group := [f for f in failures if f.result.scenario.topic in ABOUT_SYNTAX]:
        symptom = "What fails is about syntax, and no line of the C stands out"
        yield Cause("the compiler", group, "the compiler", symptom, is_about_the_c=False)


def unexplained(failures: Sequence[Failure]) -> Cause:
    if shared_error(failures):
        return next(by_error(failures))
    topic, size = Counter(failure.result.scenario.topic for failure in failures).most_common(1)[0]
    symptom = f"{size:,} of them have the tag `{topic}`" if size > 1 else None
    return Cause("no line stands out", failures, symptom=symptom)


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
    causes += blame_compiler(left())
    causes.sort(key=lambda cause: -len(cause.failures))
    return [*causes, unexplained(rest)] if (rest := left()) else causes
