"""A scenario that did not pass, beside the way that the mirror took through it."""

import shlex

from attrs import frozen

from internal.conform.diagnosis.coverage import Coverage
from internal.conform.diagnosis.places import Place, places
from internal.conform.running.implementation import Implementation
from internal.conform.running.output import DiffLine, diff_lines, excerpt, lines_at, split_lines
from internal.conform.running.results import Result, Status
from internal.trace.passages import CLine


@frozen
class Failure:
    implementation: Implementation
    result: Result
    coverage: Coverage

    @property
    def name(self) -> str:
        return self.result.scenario.name

    @property
    def is_located(self) -> bool:
        """Whether the step is known. One that dies in silence may just have buffered its output."""
        return self.result.status is Status.FAIL or bool(self.result.finished.stdout)

    @property
    def at_step(self) -> tuple[CLine, ...]:
        """The C lines that led to the first line that differs."""
        if not self.is_located:
            return self.coverage.lines()
        step = self.coverage.source_of(self.result.step)
        return self.coverage.lines(step, step + 1)

    @property
    def so_far(self) -> tuple[CLine, ...]:
        """The same, and all those before: a wrong state may show only some steps later."""
        return self.coverage.lines(0, self.result.step + 1 if self.is_located else None)

    @property
    def places(self) -> tuple[Place, ...]:
        return places(self.at_step)

    @property
    def headline(self) -> str:
        finished = self.result.finished
        if finished.stopped or finished.returncode:
            return f"it {finished.ending()}"
        return f"line {self.result.step + 1} of its output differs"

    @property
    def diff(self) -> list[DiffLine]:
        return diff_lines(self.result.scenario.expected, self.result.actual)

    @property
    def crux(self) -> list[DiffLine]:
        """Just the first line that differs."""
        expected, actual = self.result.scenario.expected, self.result.actual
        return lines_at(self.result.step, split_lines(expected), split_lines(actual))

    def stderr(self, keep: int = 5) -> list[str]:
        """What it said as it died. Standard error is never compared."""
        if self.result.status is Status.FAIL:
            return []
        return excerpt(self.result.finished.stderr, keep)

    @property
    def reproduce(self) -> str:
        script = f"{self.name}.py"
        command = shlex.join(self.implementation.argv(script))
        return f"genmirror conform --show {self.name} > {script} && {command}"
