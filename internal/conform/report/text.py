"""A report as text: the largest causes in detail, the others in brief, and then a summary."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from internal.conform.diagnosis.blame import Cause, Suspect
from internal.conform.diagnosis.failure import Failure
from internal.conform.diagnosis.places import Place
from internal.conform.report.baseline import Change
from internal.conform.report.findings import Report, Run
from internal.conform.report.terminal import (
    BLANK,
    columns,
    diff_text,
    indented,
    places_table,
)
from internal.conform.running.output import visible
from internal.conform.running.results import Status
from internal.wording import count
from internal.xref.ctext import CText

FEW = 5
"""Up to this many failures are all shown in full."""
DETAILED_CAUSES = 3
SUMMARY_ROWS = 10
MOST_SOURCE_LINES = 6


def in_gopy(place: Place) -> str:
    return f"{place.go.actual} ({place.go.file})" if place.go.actual else "none found"


def failure_text(failure: Failure) -> Iterator[Text]:
    status = failure.result.status
    yield Text.assemble(
        (status.upper(), "red"), " ", (failure.name, "bold"), ": ", failure.headline
    )
    yield Text("  output (- expected, + actual):")
    yield from indented(diff_text(failure.diff), 4)
    if stderr := failure.stderr():
        yield Text("  standard error:")
        yield from indented(map(Text, stderr), 4)
    where = "at that step" if failure.is_located else "in the whole scenario"
    yield Text(f"  C lines {where}:")
    yield from indented(places_table(failure.places), 4)
    yield Text(f"  reproduce: {visible(failure.reproduce)}")


def evidence_text(suspect: Suspect) -> Text:
    evidence = f"{len(suspect.failures)} failing and {suspect.passing} passing go this way"
    return Text.assemble((suspect.place.citation, "cyan"), f": {evidence}")


def suspect_text(suspect: Suspect, c_text: CText) -> Iterator[Text]:
    yield evidence_text(suspect)
    yield from indented(columns(suspect.place.source(c_text)[:MOST_SOURCE_LINES]))
    if suspect.rivals:
        yield Text("  as likely: " + "; ".join(f"{p.symbol} {p.numbers}" for p in suspect.rivals))


def crux_text(failure: Failure) -> Iterator[Text]:
    yield Text.assemble((failure.name, "bold"), ": ", failure.headline)
    yield from indented(diff_text(failure.crux))
    yield from indented(map(Text, failure.stderr(keep=1)))


def examples_text(failures: Sequence[Failure], in_full: int) -> Iterator[Text]:
    for failure in failures[:in_full]:
        yield from failure_text(failure)
    if not in_full:
        yield from crux_text(failures[0])
    if rest := [failure.name for failure in failures[max(in_full, 1) :]]:
        more = f" and {len(rest) - 2} more" if len(rest) > 2 else ""
        yield Text(f"also {', '.join(rest[:2])}{more}", "dim")
    yield BLANK


def heading_text(number: int, cause: Cause) -> Iterator[Text]:
    size = count(len(cause.failures), "failure")
    yield Text.assemble((f"{number}. {cause.title}", "bold cyan"), f": {size}")
    if place := cause.place:
        yield Text(f"  genmirror: {place.mirror.name} ({place.mirror.path})")
        yield Text(f"  gopy:      {in_gopy(place)}")
        yield Text(f"  CPython:   {place.permalink}")
    if cause.unmet:
        yield Text(f"  To set these aside: --skip-tag {cause.unmet.tag}")


def detailed_text(cause: Cause, c_text: CText, in_full: bool) -> Iterator[Text]:
    size = len(cause.failures)
    yield BLANK
    for index, suspect in enumerate(cause.suspects):
        yield from suspect_text(suspect, c_text)
        yield from indented(examples_text(suspect.failures, size if in_full else index == 0))
    if not cause.suspects:
        yield from examples_text(cause.failures, size if in_full else 1)


def brief_text(cause: Cause) -> Iterator[Text]:
    yield from map(evidence_text, cause.suspects[:1])
    if not cause.unmet:
        yield from crux_text(cause.failures[0])
        yield Text(f"  reproduce: {visible(cause.failures[0].reproduce)}", "dim")
    yield BLANK


def causes_text(causes: Sequence[Cause], c_text: CText, in_full: bool) -> Iterator[Text]:
    for number, cause in enumerate(causes, 1):
        if len(causes) > 1 or cause.suspects or cause.unmet:
            yield from heading_text(number, cause)
        if in_full or (number <= DETAILED_CAUSES and not cause.unmet):
            yield from indented(detailed_text(cause, c_text, in_full))
        else:
            yield from indented(brief_text(cause))


def summary_text(causes: Sequence[Cause]) -> Iterator[Text]:
    shown = causes if len(causes) <= SUMMARY_ROWS + 1 else causes[:SUMMARY_ROWS]
    rows = [("", "failures", "likely cause", "gopy", "lines")]
    for number, cause in enumerate(shown, 1):
        where = (place.go.actual or "-", place.numbers) if (place := cause.place) else ("", "")
        rows.append((f"{number:>2}.", f"{len(cause.failures):>8}", cause.title, *where))
    if rest := causes[len(shown) :]:
        failures = sum(len(cause.failures) for cause in rest)
        rows.append(("", f"{failures:>8}", f"{len(rest)} more, above", "", ""))
    return columns(rows, heading=True)


def changes_text(run: Run, changes: Sequence[Change]) -> Iterator[Text]:
    for change in changes:
        if change.name in run.failures:
            yield from failure_text(run.failures[change.name])
            yield BLANK
    for change in changes:
        style = "green" if change.after is Status.PASS else "red"
        yield Text(f"{change.name}: {change.before} -> {change.after}", style)
    advice = "; --update-baseline accepts them" if changes else ""
    yield Text(f"{count(len(changes), 'change')} since the baseline{advice}")


def totals_text(run: Run) -> Text:
    totals = ", ".join(f"{number:,} {status}" for status, number in run.totals.items())
    command, size = visible(run.implementation.command), count(len(run.results), "scenario")
    return Text(f"{command}: {size}: {totals}", "bold green" if run.is_clean else "bold red")


def run_text(run: Run, c_text: CText, verbose: bool) -> Iterator[Text]:
    """The details come first, so that the summary is what stays on the screen."""
    in_full = verbose or len(run.failures) <= FEW
    if run.changes is None or verbose:
        yield from causes_text(run.causes, c_text, in_full)
        if len(run.causes) > 1:
            yield from summary_text(run.causes)
            yield BLANK
        if not in_full:
            yield Text(
                "--verbose shows every failure in full; --function and --name narrow the run."
            )
    if run.changes is not None:
        yield from changes_text(run, run.changes)


def report_text(report: Report, verbose: bool = False) -> Iterator[Text]:
    for run in report.runs:
        if len(report.runs) > 1 and run.failures:
            yield Text(f"== {visible(run.implementation.command)}\n", "bold")
        yield from run_text(run, report.c_text, verbose)
    yield from map(totals_text, report.runs)
