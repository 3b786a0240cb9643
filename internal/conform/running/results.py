"""Running scenarios on an implementation, and judging each by its output and by how it ended."""

import re
from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import cached_property

from attrs import frozen

from internal.conform.running.implementation import Implementation
from internal.conform.running.output import (
    decode,
    display,
    first_difference,
    split_lines,
    without_addresses,
)
from internal.conform.running.process import FIRST_WINDOWS_FAULT, Finished, Limits, Stop
from internal.scenarios.catalog import Scenario

TRACEBACK = "Traceback (most recent call last):"
PANIC = re.compile(r"^(?:panic:|fatal error:|thread .* panicked at) .*", re.MULTILINE)
"""As Go or Rust reports one."""
GO_FRAME = re.compile(r"^\t(?!.*/src/runtime/).*/([^/\n]+\.go:\d+)", re.MULTILINE)
EXCEPTION = re.compile(r"^(?:Exception )?((?:\w+\.)*[A-Z]\w*[a-z](?:: .*|$))", re.MULTILINE)
UNSUPPORTED = re.compile(r"(?:.*:\d+: )?unsupported: (\S.*)")
"""How an implementation says that it lacks a feature, perhaps after a file and a line."""
SCRIPT = re.compile(r"[^\s'\"(]*\.py\b")


def error_log(finished: Finished) -> str:
    """A traceback at the end of its standard output, as on MicroPython, or its standard error."""
    traceback = decode(finished.stdout).partition(TRACEBACK)[2]
    return (traceback or decode(finished.stderr)).strip()


def refusal(finished: Finished) -> str | None:
    """What a process says that it lacks, if that is why it exited."""
    last_line = decode(finished.stderr).rstrip().rpartition("\n")[2]
    is_own_exit = 0 < finished.returncode < FIRST_WINDOWS_FAULT and not finished.stopped
    found = UNSUPPORTED.fullmatch(last_line)
    return display(f"{found[1]}\n") if found and is_own_exit else None


def last_error(finished: Finished) -> str:
    """Why a process died. Addresses and file names are left out, so that like errors are equal."""
    if finished.stopped is Stop.TIME:
        return "a timeout"
    log = error_log(finished)
    if finished.stopped or not log:
        return f"no message: it {finished.ending()}"
    if panic := PANIC.search(log):
        frame = GO_FRAME.search(log, panic.end())
        error = f"{panic[0]} ({frame[1]})" if frame else panic[0]
    else:
        error = (EXCEPTION.findall(log) or log.splitlines())[-1]
    return display(SCRIPT.sub("SCRIPT", without_addresses(error)) + "\n")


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
