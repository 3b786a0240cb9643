"""Running scenarios on an implementation, and judging each."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import cached_property

from attrs import frozen

from internal.conform.running.errors import TRACEBACK, refusal
from internal.conform.running.implementation import Implementation
from internal.conform.running.output import decode, first_difference, split_lines
from internal.conform.running.process import Finished, Limits, Stop
from internal.scenarios.catalog import Scenario


class Status(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    CRASH = "crash"
    TIMEOUT = "timeout"
    UNSUPPORTED = "unsupported"

    @property
    def is_failure(self) -> bool:
        return self not in (Status.PASS, Status.UNSUPPORTED)


@frozen
class Result:
    scenario: Scenario
    finished: Finished

    @cached_property
    def actual(self) -> str:
        return decode(self.finished.stdout)

    @property
    def lines(self) -> list[str]:
        """What the program itself printed."""
        return split_lines(self.actual.partition(TRACEBACK)[0])

    @cached_property
    def lacks(self) -> str | None:
        """The implementation's reason for not running it all. That excuses no wrong output."""
        return refusal(self.finished) if self.scenario.expected.startswith(self.actual) else None

    @property
    def status(self) -> Status:
        if self.lacks:
            return Status.UNSUPPORTED
        if self.finished.stopped is Stop.TIME:
            return Status.TIMEOUT
        if self.finished.returncode and not self.finished.stopped:
            return Status.CRASH
        return Status.PASS if self.actual == self.scenario.expected else Status.FAIL

    @property
    def is_located(self) -> bool:
        """Whether we know which step failed. A crash with no output may have lost its buffer."""
        return self.status in (Status.PASS, Status.FAIL) or bool(self.lines)

    @cached_property
    def step(self) -> int:
        """The index of the first line that differs. If none does, the number of lines."""
        index = first_difference(self.scenario.expected, self.actual)
        return self.actual.count("\n") if index is None else index


def run_scenarios(
    implementation: Implementation,
    scenarios: Sequence[Scenario],
    limits: Limits,
    jobs: int,
    on_finish: Callable[[], object] = lambda: None,
) -> list[Result]:
    programs = {scenario.name: scenario.program for scenario in scenarios}
    finished = implementation.run_all(programs, limits, jobs, on_finish)
    return [Result(scenario, finished[scenario.name]) for scenario in scenarios]
