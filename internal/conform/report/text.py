"""A report as text: what to fix first, the largest causes in detail, the rest in brief, a summary.

With a baseline it is about the changes instead, regressions first.
"""

from collections.abc import Iterator, Sequence

from attrs import frozen
from rich.text import Text

from internal.conform.diagnosis.causes import Cause
from internal.conform.diagnosis.failure import Failure
from internal.conform.diagnosis.places import GoSource
from internal.conform.diagnosis.suspects import Suspect
from internal.conform.report.baseline import Check, Mark
from internal.conform.report.findings import Report, Run
from internal.conform.report.quotes import Quote, quote
from internal.conform.report.terminal import (
    BLANK,
    columns,
    diff_text,
    go_text,
    indented,
    places_table,
)
from internal.conform.running.output import visible
from internal.cpython.ctext import CText
from internal.scenarios.needs import GENERATORS
from internal.wording import count

FEW = 5
"""Up to this many failures are all shown in full."""
DETAILED_CAUSES = 3
SUMMARY_ROWS = 10
WIDEST_TITLE = 48


def failure_text(run: Run, name: str) -> Iterator[Text]:
    failure, cause = run.failures[name], run.cause_of[name]
    status = failure.result.status
    yield Text.assemble(
        (status.upper(), "red"), " ", (failure.name, "bold"), ": ", failure.headline
    )
    yield Text("  output (- expected, + actual):")
    yield from indented(diff_text(failure.diff), 4)
    if stderr := failure.stderr():
        yield Text("  standard error:")
        yield from indented(map(Text, stderr), 4)
    if cause.is_about_the_c:
        which, places = cause.lines_of(failure)
        yield Text(f"  C lines {which}:")
        yield from indented(places_table(places, run.go), 4)
    yield Text(f"  reproduce: {visible(failure.reproduce)}")


def explained_failure_text(run: Run, name: str) -> Iterator[Text]:
    """A failure that is shown away from its cause."""
    if name in run.unsupported:
        yield Text.assemble(("UNSUPPORTED ", "red"), (name, "bold"), ": ", run.unsupported[name])
        return
    yield from failure_text(run, name)
    if problem := run.cause_of[name].problem:
        yield Text(f"  likely cause: {problem}")


def crux_text(failure: Failure) -> Iterator[Text]:
    yield Text.assemble((failure.name, "bold"), ": ", failure.headline)
    yield from indented(diff_text(failure.crux))
    if failure.dying_words:
        yield Text(f"  {failure.dying_words}")


def quote_text(quoted: Quote) -> Iterator[Text]:
    if quoted.caption:
        yield Text(f"{quoted.caption}:", "dim")
    width = max(len(str(row.number or "")) for row in quoted.rows)
    for row in quoted.rows:
        yield Text(f"{row.number or '':>{width}}  {row.text}", "" if row.number else "dim")


def evidence_text(suspect: Suspect) -> Text:
    return Text.assemble((suspect.place.citation, "cyan"), f": {suspect.evidence}")


@frozen
class Causes:
    """Writes the causes of one run."""

    run: Run
    c_text: CText
    in_full: bool
    """Whether every failure is shown."""

    def text(self) -> Iterator[Text]:
        for number, cause in enumerate(self.run.causes, 1):
            if cause.problem or number > 1:
                size = count(len(cause.failures), "failure")
                yield Text.assemble((f"{number}. {cause.title}", "bold cyan"), f": {size}")
            yield from indented(self.whereabouts(cause))
            is_detailed = self.in_full or number <= DETAILED_CAUSES
            yield from indented(self.detailed(cause) if is_detailed else self.brief(cause))

    def whereabouts(self, cause: Cause) -> Iterator[Text]:
        if cause.symptom:
            yield Text(cause.symptom)
        if cause.unmet:
            yield Text(f"To set these aside: --skip-tag {cause.unmet.need.tag}")
        if place := cause.place:
            go = self.run.go
            rows = [(f"{go.title}:", go_text(go, place, "none found"))] if go else []
            rows.append(("genmirror:", f"{place.mirror.name} ({place.mirror.path})"))
            yield from columns([*rows, ("CPython:", place.permalink)])

    def detailed(self, cause: Cause) -> Iterator[Text]:
        if cause.unmet:
            yield Text("The probe:")
            yield from indented(Text(line, "dim") for line in cause.unmet.need.probe.splitlines())
        yield BLANK
        if cause.unmet and not self.in_full:
            return
        if cause.stub or not cause.suspects:
            yield from self.examples(cause.failures, is_first=True)
            return
        for index, suspect in enumerate(cause.suspects):
            yield evidence_text(suspect)
            yield from indented(self.suspect_lines(suspect))
            yield from indented(self.examples(suspect.failures, is_first=index == 0))

    def suspect_lines(self, suspect: Suspect) -> Iterator[Text]:
        yield from quote_text(quote(suspect.place, self.c_text))
        if suspect.rivals:
            yield Text("or else: " + "; ".join(f"{p.symbol} {p.numbers}" for p in suspect.rivals))

    def examples(self, failures: Sequence[Failure], is_first: bool) -> Iterator[Text]:
        shown = failures if self.in_full else failures[:1]
        for failure in shown:
            if self.in_full or is_first:
                yield from failure_text(self.run, failure.name)
            else:
                yield from crux_text(failure)
        if rest := [failure.name for failure in failures[len(shown) :]]:
            more = f" and {len(rest) - 2:,} more" if len(rest) > 2 else ""
            yield Text(f"also {', '.join(rest[:2])}{more}", "dim")
        yield BLANK

    def brief(self, cause: Cause) -> Iterator[Text]:
        if cause.suspects and not cause.stub:
            yield evidence_text(cause.suspects[0])
        if not (cause.unmet or cause.stub):
            yield from crux_text(cause.failures[0])
            yield Text(f"  reproduce: {visible(cause.failures[0].reproduce)}", "dim")
        yield BLANK


def summary_row(number: int, cause: Cause, go: GoSource | None) -> tuple[str, ...]:
    title = Text(cause.title)
    title.truncate(WIDEST_TITLE, overflow="ellipsis")
    in_go = go_text(go, cause.place) if go and cause.place else ""
    return f"{number:>2}.", f"{len(cause.failures):>8,}", title.plain, cause.where, in_go


def summary_text(run: Run) -> Iterator[Text]:
    causes = run.causes
    shown = causes if len(causes) <= SUMMARY_ROWS + 1 else causes[:SUMMARY_ROWS]
    rows = [summary_row(number, cause, run.go) for number, cause in enumerate(shown, 1)]
    if rest := causes[len(shown) :]:
        failures = sum(len(cause.failures) for cause in rest)
        rows.append(("", f"{failures:>8,}", f"{len(rest)} more, above", "", ""))
    heading = ("", "failures", "likely cause", "lines or tag", run.go.title if run.go else "")
    return columns([heading, *rows], heading=True)


def first_to_fix_text(run: Run) -> Iterator[Text]:
    if cause := run.first_to_fix:
        yield Text.assemble(("Fix first: ", "bold"), (str(cause.problem), "bold cyan"))
        if run.go and cause.place and run.go.find(cause.place):
            yield Text(f"See {go_text(run.go, cause.place)}.")
        yield Text(cause.payoff)
        yield BLANK


def diagnosis_text(run: Run, c_text: CText, verbose: bool) -> Iterator[Text]:
    in_full = verbose or len(run.failures) <= FEW
    yield from first_to_fix_text(run)
    yield from Causes(run, c_text, in_full).text()
    if len(run.causes) > 1:
        yield from summary_text(run)
        yield BLANK
    if not in_full:
        yield Text("--verbose shows every failure in full; --function and --name narrow the run.")


def unsupported_text(run: Run, verbose: bool) -> Iterator[Text]:
    if run.unsupported:
        yield Text("Unsupported, by its own account:", "bold")
        for reason, size in run.reasons:
            yield Text(f"{size:>7,}  {reason}")
            names = (name for name, given in run.unsupported.items() if verbose and given == reason)
            yield from indented((Text(name, "dim") for name in names), 11)
        yield BLANK


def changes_text(run: Run, check: Check) -> Iterator[Text]:
    for change in check.changes:
        line = f"{change.name}: {change.before} -> {change.after}"
        style = "green" if change.mark is Mark.FIXED else "red"
        yield Text(f"{line} ({change.mark.label})", style)
    if check.changes:
        yield BLANK
    if worse := check.setbacks:
        for change in worse[:FEW]:
            yield from explained_failure_text(run, change.name)
            yield BLANK
        if len(worse) > FEW:
            yield Text(f"That was {FEW} of {len(worse):,}: --verbose shows every failure in full.")


def check_text(check: Check) -> Iterator[Text]:
    advice = "; they are now recorded" if check.is_recorded else "; --update-baseline records them"
    yield Text(check.summary + (advice if check.changes else ""))
    if check.additions:
        yield Text(check.additions + advice)


def lacks_generators(run: Run) -> Cause | None:
    return next((c for c in run.causes if c.unmet and c.unmet.need.tag == GENERATORS), None)


def totals_text(run: Run) -> Text:
    totals = ", ".join(f"{number:,} {status}" for status, number in run.totals.items())
    command, size = visible(run.implementation.command), count(len(run.results), "scenario")
    line = f"{command}: {size}: {totals}"
    if (cause := lacks_generators(run)) and cause.unmet:
        line += f". It has no generators: a function with `yield` {cause.unmet.evidence}"
    return Text(line, "bold green" if run.is_clean else "bold red")


def run_text(run: Run, c_text: CText, verbose: bool) -> Iterator[Text]:
    if run.check:
        yield from changes_text(run, run.check)
    if verbose or not (run.check or lacks_generators(run)):
        yield from diagnosis_text(run, c_text, verbose)
        yield from unsupported_text(run, verbose)


def closing_text(report: Report) -> Iterator[Text]:
    """What stays on the screen, and all that is printed when the report goes to a file."""
    for run in report.runs:
        if run.check:
            yield from check_text(run.check)
        yield totals_text(run)


def report_text(report: Report, verbose: bool = False) -> Iterator[Text]:
    for run in report.runs:
        lines = list(run_text(run, report.c_text, verbose))
        if lines and len(report.runs) > 1:
            yield Text(f"== {visible(run.implementation.command)}\n", "bold")
        yield from lines
    yield from closing_text(report)
