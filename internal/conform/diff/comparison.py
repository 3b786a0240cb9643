"""Comparing two runs of the user's own program, and tracing what led to the difference."""

import sys
import tempfile
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path

from attrs import frozen

from internal.conform.diagnosis.places import Place, places
from internal.conform.running.implementation import Implementation
from internal.conform.running.output import decode, first_difference, split_lines, without_addresses
from internal.conform.running.process import Finished, Limits
from internal.recorder.events import Event, parse_events
from internal.recorder.passages import Passage, c_lines, passages

UNSHOWN_EVENTS = ("c_line", "opcode", "output")
GENMIRROR = (sys.executable, "-m", "genmirror")
HOST = Implementation("CPython", (sys.executable,))
MIRROR = Implementation("the mirror", (*GENMIRROR, "run"))


class Aspect(StrEnum):
    STDOUT = "standard output"
    ENDING = "ending"
    STDERR = "standard error"


@frozen
class Program:
    script: Path
    arguments: Sequence[str]
    limits: Limits

    def run_on(self, implementation: Implementation) -> Finished:
        return implementation.run(self.script, self.limits, self.arguments)


@frozen
class Difference:
    aspect: Aspect
    index: int
    """The index of the first line that differs, or for an ending the number of lines printed."""
    expected: Sequence[str]
    actual: Sequence[str]


@frozen
class Explanation:
    """What the mirror did on its way to a difference."""

    events: Sequence[Event] = ()
    places: Sequence[Place] = ()
    caveat: str | None = None


def comparable(data: bytes) -> str:
    return without_addresses(decode(data))


def compare_stream(aspect: Aspect, expected: bytes, actual: bytes) -> Difference | None:
    left, right = comparable(expected), comparable(actual)
    if (index := first_difference(left, right)) is None:
        return None
    return Difference(aspect, index, split_lines(left), split_lines(right))


def last_words(finished: Finished) -> list[str]:
    """How a run ended, and after a traceback, with which exception."""
    said = comparable(finished.stderr).splitlines() if finished.returncode == 1 else []
    return [f"{line}\n" for line in (finished.ending(), *said[-1:])]


def find_difference(expected: Finished, actual: Finished, with_stderr: bool) -> Difference | None:
    if difference := compare_stream(Aspect.STDOUT, expected.stdout, actual.stdout):
        return difference
    if (left := last_words(expected)) != (right := last_words(actual)):
        return Difference(Aspect.ENDING, expected.stdout.count(b"\n"), left, right)
    return compare_stream(Aspect.STDERR, expected.stderr, actual.stderr) if with_stderr else None


def record(program: Program, limit: int) -> list[Event]:
    with tempfile.TemporaryDirectory(prefix="genmirror-") as folder:
        path = Path(folder, "trace.jsonl")
        path.touch()
        options = ("--level", "lines", "--format", "jsonl", "--limit", str(limit), "-o", str(path))
        program.run_on(Implementation("the tracer", (*GENMIRROR, "trace", *options)))
        return parse_events(path.read_text(encoding="utf-8"))


def explain(program: Program, difference: Difference, limit: int) -> Explanation:
    """Trace the program on the mirror. If its output differed, first see that CPython's repeats."""
    if difference.aspect is Aspect.STDERR:
        return Explanation()
    if difference.aspect is Aspect.STDOUT:
        upto = difference.index + 1
        if (
            split_lines(comparable(program.run_on(HOST).stdout))[:upto]
            != difference.expected[:upto]
        ):
            return Explanation(caveat="CPython's own output changes from run to run, by this line.")
    events = record(program, limit)
    steps = passages(events)
    if difference.index >= len(steps) - 1 and any(event["event"] == "limit" for event in events):
        return Explanation(
            caveat=f"The trace stops short of it, at {limit:,} events: raise --limit."
        )
    if difference.index >= len(steps):
        return Explanation(caveat="The traced run ended before this line.")
    printed = [comparable(step.text.encode(errors="backslashreplace")) for step in steps]
    if printed[: difference.index] != difference.expected[: difference.index] and (
        difference.aspect is Aspect.STDOUT
    ):
        return Explanation(caveat="The traced run printed something else before this line.")
    return explain_step(steps[: difference.index + 1])


def explain_step(steps: Sequence[Passage]) -> Explanation:
    """The last step in which the mirror did anything: a value may be printed some lines later."""
    for earlier, step in enumerate(reversed(steps)):
        if step.c_lines:
            events = [event for event in step.events if event["event"] not in UNSHOWN_EVENTS]
            caveat = f"No generator has run since before line {len(steps) - earlier} of the output."
            latest_last = places(c_lines(reversed(step.events)))[::-1]
            return Explanation(events, latest_last, caveat if earlier else None)
    return Explanation(caveat="No generator or coroutine had run on the mirror by then.")
