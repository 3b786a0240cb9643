"""Finding the entry points that an implementation lacks, or has only as stubs.

Every line beneath a stubbed `throw` fails too, so line counts cannot tell it from its helpers. What
gives it away is that it answers every call alike.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import mode

from attrs import frozen

from internal.conform.diagnosis.coverage import Coverage, SuiteCoverage
from internal.conform.running.output import display, split_lines
from internal.conform.running.results import Result, last_error
from internal.scenarios.steps import read_step

ENTRY_POINTS = {
    "send": "gen_send coro_wrapper_send async_gen_asend_send async_gen_athrow_send",
    "throw": "gen_throw coro_wrapper_throw async_gen_asend_throw async_gen_athrow_throw",
    "close": "gen_close coro_wrapper_close async_gen_asend_close async_gen_athrow_close",
    "next": "gen_iternext coro_wrapper_iternext async_gen_asend_iternext async_gen_athrow_iternext",
    "asend": "async_gen_asend",
    "athrow": "async_gen_athrow",
    "aclose": "async_gen_aclose",
    "__anext__": "async_gen_anext",
    "__await__": "coro_await",
    "__sizeof__": "gen_sizeof",
    "gi_running": "gen_getrunning",
    "gi_suspended": "gen_getsuspended",
    "gi_yieldfrom": "gen_getyieldfrom",
    "gi_frame": "gen_getframe",
    "gi_code": "gen_getcode",
    "cr_running": "cr_getrunning",
    "cr_suspended": "cr_getsuspended",
    "cr_await": "coro_get_cr_await",
    "cr_frame": "cr_getframe",
    "cr_code": "cr_getcode",
    "ag_suspended": "ag_getsuspended",
    "ag_await": "coro_get_cr_await",
    "ag_frame": "ag_getframe",
    "ag_code": "ag_getcode",
}
"""The C functions behind each name that Python code uses."""
MAKE_AN_AWAITABLE = ("asend", "athrow", "aclose", "__anext__", "__await__")
SAYS_IT_IS_MISSING = re.compile(r"AttributeError|(not|un) ?(yet )?(implemented|supported)", re.I)
FEWEST_WRONG_CALLS = 3
"""How many wrong calls make a method a stub, unless its error says that it is not implemented."""


@frozen
class Entry:
    """A method or attribute of one kind of object. A port may implement it once for each kind."""

    name: str
    symbol: str
    kind: str


@frozen
class Call:
    outcome: str
    is_right: bool
    ran_code: bool
    """The program printed something from within it."""


@frozen
class Stub:
    entry: Entry
    outcome: str
    """What it does, whatever it is asked: `raises NotImplementedError()`, or `-> None`."""


def entries_in(label: str, reached: Iterable[str], kind: str) -> Iterator[Entry]:
    """For each name in a step's expression, the first function behind it that the step reaches."""
    for name in ENTRY_POINTS.keys() & re.findall(r"\w+", label):
        behind = ENTRY_POINTS[name].split()
        if symbol := next((symbol for symbol in reached if symbol in behind), None):
            yield Entry(name, symbol, kind)


def calls_in(result: Result, coverage: Coverage) -> Iterator[tuple[Entry, Call]]:
    """What each step gave, up to the first line that is wrong."""
    actual, start = result.lines, 0
    if not result.is_located:
        return
    for index, line in enumerate(split_lines(result.scenario.expected)):
        if start > result.step or not (expected := read_step(line)):
            continue
        end = min(index, result.step)
        if end < len(actual):
            given = read_step(actual[end])
            outcome = given.outcome if given and given.label == expected.label else None
        else:
            outcome = None if result.finished.is_clean else f"ends in {last_error(result.finished)}"
        if outcome:
            reached = [symbol for _, symbol, _ in coverage.lines(start, end + 1)]
            call = Call(outcome, is_right=index < result.step, ran_code=end > start)
            for entry in entries_in(expected.label, reached, result.scenario.kind):
                yield entry, call
        start = index + 1


def fixed_outcome(calls: Sequence[Call]) -> str | None:
    """What a stub gives, or None if these calls show a real function."""
    wrong = [call.outcome for call in calls if not call.is_right]
    admissions = [outcome for outcome in wrong if SAYS_IT_IS_MISSING.search(outcome)]
    if 2 * len(admissions) > len(calls):
        return mode(admissions)
    is_alike = all(call.outcome == calls[0].outcome and not call.ran_code for call in calls)
    return wrong[0] if is_alike and len(wrong) >= FEWEST_WRONG_CALLS else None


def find_stubs(results: Sequence[Result], coverage: SuiteCoverage) -> list[Stub]:
    calls: dict[Entry, list[Call]] = defaultdict(list)
    has_worked: set[str] = set()
    for result in results:
        covered = coverage[result.scenario.name]
        has_worked.update(symbol for _, symbol, _ in covered.lines(0, result.step))
        for entry, call in calls_in(result, covered):
            calls[entry].append(call)
    return [
        Stub(entry, display(f"{outcome}\n"))
        for entry, made in calls.items()
        if (outcome := fixed_outcome(made))
        # Such a step runs the awaitable too. If making one has worked, the stub is in running it.
        and not (entry.name in MAKE_AN_AWAITABLE and entry.symbol in has_worked)
    ]
