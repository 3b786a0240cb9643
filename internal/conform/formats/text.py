"""A report for the terminal. Nothing here is parsed as markup, so a port's output stays text."""

from collections.abc import Iterable, Iterator, Sequence

from rich.text import Text

from internal.conform.baseline import Change
from internal.conform.blame import Cause, Suspect
from internal.conform.failure import Failure
from internal.conform.output import DiffLine, visible
from internal.conform.places import Place
from internal.conform.report import Report, Run
from internal.conform.results import Status
from internal.xref.ctext import CText

STYLES = {" ": "dim", "-": "green", "+": "red"}
FEW = 5
"""Up to this many failures are all shown in full."""
MOST_SOURCE_LINES = 6
BLANK = Text()


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def indented(lines: Iterable[Text], depth: int = 2) -> Iterator[Text]:
    return (Text(" " * depth) + line if line else line for line in lines)


def columns(rows: Sequence[Sequence[str]], heading: bool = False) -> Iterator[Text]:
    """A table that is never wrapped or cut, so that it reads the same in a CI log."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for index, row in enumerate(rows):
        line = "  ".join(map(str.ljust, row, widths, strict=True)).rstrip()
        yield Text(line, "dim" if heading and index == 0 else "")


def in_gopy(place: Place) -> str:
    return f"{place.go.actual} ({place.go.file})" if place.go.actual else "none found"


def places_table(places: Sequence[Place]) -> Iterator[Text]:
    if not places:
        return iter([Text("none: no generator had run yet")])
    rows = [
        (p.symbol, p.mirror.name, p.go.actual or "-", p.citation.rpartition("/")[2]) for p in places
    ]
    return columns([("C", "genmirror", "gopy", "lines"), *rows], heading=True)


def diff_text(lines: Iterable[DiffLine]) -> Iterator[Text]:
    return (Text(f"{line.mark} {line.text}", STYLES[line.mark]) for line in lines)


def failure_text(failure: Failure) -> Iterator[Text]:
    status = failure.result.status
    yield Text.assemble(
        (status.upper(), "red"), " ", (failure.name, "bold"), ": ", failure.headline
    )
    yield Text("  output (- expected, + actual):")
    yield from indented(diff_text(failure.diff), 4)
    if failure.stderr:
        yield Text("  standard error:")
        yield from indented(map(Text, failure.stderr), 4)
    where = "at that step" if failure.is_located else "in the whole scenario"
    yield Text(f"  C lines {where}:")
    yield from indented(places_table(failure.places), 4)
    yield Text(f"  reproduce: {visible(failure.reproduce)}")


def suspect_text(suspect: Suspect, c_text: CText) -> Iterator[Text]:
    place = suspect.place
    evidence = f"{len(suspect.failures)} failing and {suspect.passing} passing go this way"
    yield Text.assemble((place.citation, "cyan"), f": {evidence}")
    yield from indented(columns(place.source(c_text)[:MOST_SOURCE_LINES]))
    if suspect.rivals:
        yield Text("  as likely: " + "; ".join(f"{p.symbol} {p.numbers}" for p in suspect.rivals))


def examples_text(failures: Sequence[Failure], in_full: int) -> Iterator[Text]:
    for failure in failures[:in_full]:
        yield from failure_text(failure)
    if not in_full:
        yield Text(f"{failures[0].name}:", "bold")
        yield from indented(diff_text(failures[0].crux))
    if rest := [failure.name for failure in failures[max(in_full, 1) :]]:
        more = f" and {len(rest) - 2} more" if len(rest) > 2 else ""
        yield Text(f"also {', '.join(rest[:2])}{more}", "dim")
    yield BLANK


def cause_text(number: int, cause: Cause, c_text: CText, verbose: bool) -> Iterator[Text]:
    place, size = cause.place, len(cause.failures)
    title = f"{number}. {place.symbol if place else 'No line stands out'}"
    if place or number > 1:
        yield Text.assemble((title, "bold cyan"), f": {count(size, 'failure')}")
    if place:
        yield Text(f"  genmirror: {place.mirror.name} ({place.mirror.path})")
        yield Text(f"  gopy:      {in_gopy(place)}")
        yield Text(f"  CPython:   {place.permalink}")
    for tag in cause.needs:
        yield Text(f"  All are tagged {tag}. To set them aside: --skip-tag {tag}")
    yield BLANK
    for index, suspect in enumerate(cause.suspects):
        yield from indented(suspect_text(suspect, c_text))
        yield from indented(examples_text(suspect.failures, size if verbose else index == 0), 4)
    if not cause.suspects:
        yield from indented(examples_text(cause.failures, size if verbose else 1))


def causes_table(causes: Sequence[Cause]) -> Iterator[Text]:
    rows = [("", "failures", "likely cause", "gopy", "lines")]
    for number, cause in enumerate(causes, 1):
        where = ("no line stands out", "", "")
        if place := cause.place:
            where = (place.symbol, place.go.actual or "-", place.numbers)
        rows.append((f"{number:>2}.", f"{len(cause.failures):>8}", *where))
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
        for number, cause in enumerate(run.causes, 1):
            yield from cause_text(number, cause, c_text, in_full)
        if len(run.causes) > 1:
            yield from causes_table(run.causes)
            yield BLANK
        if not in_full:
            yield Text("--verbose shows every failure in full, and --name NAME any one.")
    if run.changes is not None:
        yield from changes_text(run, run.changes)


def report_text(report: Report, verbose: bool = False) -> Iterator[Text]:
    for run in report.runs:
        if len(report.runs) > 1 and run.failures:
            yield Text(f"== {visible(run.implementation.command)}\n", "bold")
        yield from run_text(run, report.c_text, verbose)
    yield from map(totals_text, report.runs)
