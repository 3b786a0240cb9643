"""A scenario that did not pass, beside the C lines that it passes on the mirror."""

import re
from functools import cache, cached_property

from attrs import frozen

from internal.conform.diagnosis.coverage import Coverage
from internal.conform.running.implementation import Implementation
from internal.conform.running.output import (
    DiffLine,
    diff_lines,
    display,
    excerpt,
    lines_at,
    split_lines,
    without_addresses,
)
from internal.conform.running.results import Result, Status, error_log, last_error
from internal.recorder.passages import CLine
from internal.scenarios.catalog import all_scenarios
from internal.scenarios.steps import read_step

REPORTED_ERROR = re.compile(r"\w+Error: ")
"""No scenario prints such a line, but some interpreters report a SyntaxError on standard output."""


@cache
def usual_outcomes() -> set[str]:
    lines = (line for scenario in all_scenarios() for line in scenario.expected.splitlines())
    return {step.outcome for line in lines if (step := read_step(line))}


@frozen
class Failure:
    implementation: Implementation
    result: Result
    coverage: Coverage

    @property
    def name(self) -> str:
        return self.result.scenario.name

    @cached_property
    def at_step(self) -> tuple[CLine, ...]:
        """The C lines that led to the first line that differs."""
        if not self.result.is_located:
            return self.coverage.lines()
        step = self.coverage.source_of(self.result.step)
        return self.coverage.lines(step, step + 1)

    @cached_property
    def so_far(self) -> tuple[CLine, ...]:
        """The C lines of every step up to the wrong one: a fault may show only some steps later."""
        return self.coverage.lines(0, self.result.step + 1 if self.result.is_located else None)

    @property
    def wrong_line(self) -> str | None:
        """The first line that it should not have printed. None if its output only stopped short."""
        return next(iter(self.result.lines[self.result.step :]), None)

    @property
    def dying_words(self) -> str | None:
        """The error that it crashed with, if nothing had gone wrong before."""
        finished = self.result.finished
        if self.result.status is Status.CRASH and not self.wrong_line and error_log(finished):
            return last_error(finished)
        return None

    @cached_property
    def error(self) -> str | None:
        """The error at its first wrong step, if that is a sign of some other trouble.

        An error that CPython itself gives in some scenario is only a wrong answer, and is left out.
        """
        line = self.wrong_line or ""
        step = read_step(line)
        if step and step.outcome.startswith("raises ") and step.outcome not in usual_outcomes():
            return display(without_addresses(step.outcome.removeprefix("raises ")) + "\n")
        if REPORTED_ERROR.match(line):
            return display(line)
        return self.dying_words

    @property
    def headline(self) -> str:
        differs = f"line {self.result.step + 1} of its output differs"
        if self.result.finished.is_clean:
            return differs
        ending = f"it {self.result.finished.ending()}"
        return f"{differs}, and {ending}" if self.wrong_line else ending

    @property
    def diff(self) -> list[DiffLine]:
        return diff_lines(self.result.scenario.expected, self.result.actual)

    @property
    def crux(self) -> list[DiffLine]:
        """Just the first line that differs."""
        expected, actual = self.result.scenario.expected, self.result.actual
        return lines_at(self.result.step, split_lines(expected), split_lines(actual))

    def stderr(self) -> list[str]:
        """What it said as it died. Standard error is never compared."""
        if self.result.status is Status.FAIL:
            return []
        return excerpt(self.result.finished.stderr)

    @property
    def reproduce(self) -> str:
        script = f"{self.name}.py"
        command = self.implementation.command_line(script)
        return f"genmirror conform --show {self.name} > {script} && {command}"
