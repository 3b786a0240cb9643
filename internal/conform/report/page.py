"""A report as one self-contained page."""

from collections import Counter
from collections.abc import Sequence

from attrs import frozen

from internal.conform.diagnosis.failure import Failure
from internal.conform.diagnosis.places import GoCode, GoSource, Place
from internal.conform.report.baseline import Mark, Standing
from internal.conform.report.findings import Report, Run
from internal.conform.report.quotes import quote
from internal.conform.running.results import Status
from internal.mirror import load_mirror
from internal.pages import highlight_lines, render_page
from internal.scenarios.catalog import Scenario


@frozen
class ScenarioRow:
    scenario: Scenario
    tags: Sequence[str]
    """The ones to show: its main tags, and the needs that an implementation does not meet."""
    labels: Sequence[str]
    """What else the page calls it: how it stands to the baseline, and its likely causes."""
    c_symbols: Sequence[str]
    statuses: Sequence[Status]
    """One for each implementation."""
    standing: Standing | None
    failures: Sequence[tuple[Run, Failure]]


@frozen
class FunctionRow:
    place: Place
    go: GoCode | None
    scenarios: int
    """How many reach it."""
    failing: Sequence[int]
    """For each implementation, how many of those do not pass."""
    blamed: Sequence[int]
    """For each implementation, how many failures have it as their likely cause."""


def scenario_rows(report: Report) -> list[ScenarioRow]:
    """Regressions first, and otherwise in the suite's order."""
    unmet = {cause.unmet.need.tag for run in report.runs for cause in run.causes if cause.unmet}
    check = report.runs[0].check  # only a report on one implementation has a baseline
    rows = []
    for results in zip(*(run.results for run in report.runs), strict=True):
        scenario = results[0].scenario
        standing = check.standings.get(scenario.name) if check else None
        failures = [(r, f) for r in report.runs if (f := r.failures.get(scenario.name))]
        labels = [run.cause_of[scenario.name].title.replace("`", "") for run, _ in failures]
        labels += (result.lacks for result in results if result.lacks)
        if standing:
            labels.append(standing.mark.label)
        if standing and standing.mark.is_change:
            labels.append(f"was {standing.before}")
        rows.append(
            ScenarioRow(
                scenario,
                tags=[tag for tag in scenario.tags if tag in scenario.main_tags or tag in unmet],
                labels=labels,
                c_symbols=report.coverage[scenario.name].c_symbols,
                statuses=[result.status for result in results],
                standing=standing,
                failures=failures,
            )
        )
    return sorted(rows, key=lambda row: row.standing.mark.rank if row.standing else len(Mark))


def function_rows(report: Report, go: GoSource | None) -> list[FunctionRow]:
    """The most blamed first, and otherwise in the C's order."""
    names = [result.scenario.name for result in report.runs[0].results]
    reached = Counter(symbol for name in names for symbol in report.coverage[name].c_symbols)
    failing = [
        Counter(symbol for name in run.failures for symbol in report.coverage[name].c_symbols)
        for run in report.runs
    ]
    blamed = [
        Counter(cause.place.symbol for cause in run.causes if cause.place for _ in cause.failures)
        for run in report.runs
    ]
    rows: dict[str, FunctionRow] = {}
    for function in sorted(load_mirror().functions, key=lambda f: (f.c_file, f.c_line)):
        if (symbol := function.c_symbol) in reached and symbol not in rows:
            place = Place(function.c_file, symbol, (function.c_line,))
            rows[symbol] = FunctionRow(
                place,
                go=go.find(place) if go else None,
                scenarios=reached[symbol],
                failing=[counts[symbol] for counts in failing],
                blamed=[counts[symbol] for counts in blamed],
            )
    return sorted(rows.values(), key=lambda row: -sum(row.blamed))


def report_page(report: Report) -> str:
    go = next((run.go for run in report.runs if run.go), None)
    scenarios = scenario_rows(report)
    return render_page(
        "internal.conform.report",
        "report.html",
        report=report,
        scenarios=scenarios,
        functions=function_rows(report, go),
        go=go,
        tags=sorted({tag for row in scenarios for tag in row.scenario.tags}),
        statuses=list(dict.fromkeys(status for run in report.runs for status in run.totals)),
        marks=list(Mark),
        quote=quote,
        highlight=highlight_lines,
    )
