"""Running scenarios on an implementation, and judging each."""

import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from enum import StrEnum
from pathlib import Path
from threading import Event

from attrs import frozen

from internal.conform.running.implementation import Implementation
from internal.conform.running.output import decode, first_difference
from internal.conform.running.process import Finished, Limits, Stop
from internal.conform.suite.catalog import Scenario


class Status(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    CRASH = "crash"
    TIMEOUT = "timeout"


@frozen
class Result:
    scenario: Scenario
    finished: Finished

    @property
    def actual(self) -> str:
        return decode(self.finished.stdout)

    @property
    def status(self) -> Status:
        if self.finished.stopped is Stop.TIME:
            return Status.TIMEOUT
        if self.finished.returncode and not self.finished.stopped:
            return Status.CRASH
        return Status.PASS if self.actual == self.scenario.expected else Status.FAIL

    @property
    def step(self) -> int:
        """The index of the first line that differs. If none does, the number of lines."""
        index = first_difference(self.scenario.expected, self.actual)
        return self.actual.count("\n") if index is None else index


def write_program(scenario: Scenario, folder: Path) -> Path:
    path = folder / f"{scenario.name}.py"
    path.write_text(scenario.program, encoding="utf-8")
    return path


def run_scenarios(
    implementation: Implementation,
    scenarios: Sequence[Scenario],
    limits: Limits,
    jobs: int,
    on_result: Callable[[Result], object] = lambda result: None,
) -> list[Result]:
    """Run each scenario in a process of its own, `jobs` at a time."""
    cancel = Event()

    def run_one(scenario: Scenario) -> Result:
        script = write_program(scenario, Path(folder))
        result = Result(scenario, implementation.run(script, limits, cancel=cancel))
        on_result(result)
        return result

    with tempfile.TemporaryDirectory(prefix="genmirror-") as folder:
        pool = ThreadPoolExecutor(jobs)
        try:
            return list(pool.map(run_one, scenarios))
        finally:
            # The children are in other sessions, where Ctrl-C does not reach them.
            cancel.set()
            pool.shutdown(cancel_futures=True)
