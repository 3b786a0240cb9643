"""What `genmirror diff` prints."""

from collections.abc import Iterator

from rich.text import Text

from internal.conform.diagnosis.places import GoSource
from internal.conform.diff.comparison import Aspect, Difference, Explanation, comparable
from internal.conform.report.terminal import BLANK, diff_text, indented, places_table
from internal.conform.running.output import (
    DiffLine,
    diff_lines,
    display,
    excerpt,
    lines_at,
    split_lines,
    visible,
)
from internal.conform.running.process import Finished
from internal.recorder.text import format_event
from internal.wording import count

CONTEXT = 3
MOST_EVENTS = 30


def agreement_text(name: str, expected: Finished, actual: Finished) -> Iterator[Text]:
    lines = count(len(split_lines(comparable(expected.stdout))), "line")
    both = f"CPython and {name}"
    yield Text(f"No difference: {both} printed the same {lines} and {expected.ending()}.", "green")
    if expected.returncode:
        yield from indented(map(Text, excerpt(expected.stderr)))
    if comparable(expected.stderr) != comparable(actual.stderr):
        yield Text("Their standard error differs: --stderr compares that too.")


def differing_lines(difference: Difference) -> list[DiffLine]:
    index, expected, actual = difference.index, difference.expected, difference.actual
    if difference.aspect is Aspect.ENDING:
        return diff_lines("".join(expected), "".join(actual))
    before = [DiffLine(" ", display(line)) for line in expected[max(0, index - CONTEXT) : index]]
    return before + lines_at(index, expected, actual)


def difference_text(
    name: str, expected: Finished, actual: Finished, difference: Difference
) -> Iterator[Text]:
    headline = f"Line {difference.index + 1} of {difference.aspect} differs"
    if difference.aspect is Aspect.ENDING:
        headline = "The output is the same, but the ending differs"
    yield Text.assemble((headline, "bold"), f" (- CPython, + {name}):")
    yield from indented(diff_text(differing_lines(difference)))
    if actual.stopped or actual.returncode != expected.returncode:
        yield BLANK
        yield Text(f"{name} {actual.ending()}{', saying:' if actual.stderr.strip() else '.'}")
        yield from indented(map(Text, excerpt(actual.stderr)))


def explanation_text(explanation: Explanation, go: GoSource | None) -> Iterator[Text]:
    if explanation.caveat:
        yield BLANK
        yield Text(explanation.caveat, "yellow")
    if explanation.events:
        yield BLANK
        yield Text("The mirror's events that led to it:", "bold")
        if (earlier := len(explanation.events) - MOST_EVENTS) > 0:
            yield Text(f"  ... {count(earlier, 'earlier event')}", "dim")
        events = explanation.events[-MOST_EVENTS:]
        yield from indented(Text(visible(format_event(event))) for event in events)
    if explanation.places:
        yield BLANK
        yield Text("The C lines that they passed, the latest function last:", "bold")
        yield from indented(places_table(explanation.places, go))
