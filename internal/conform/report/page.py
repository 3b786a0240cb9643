"""A report as one self-contained page."""

from collections import Counter
from collections.abc import Sequence

from attrs import frozen

from internal.conform.diagnosis.failure import Failure
from internal.conform.report.findings import Report
from internal.conform.running.results import Status
from internal.conform.suite.catalog import Scenario
from internal.pages import highlight_lines, render_page
from internal.xref.anchors import load_mirror
from internal.xref.gopy import go_name
from internal.xref.index import permalink


@frozen
class ScenarioRow:
    scenario: Scenario
    c_symbols: Sequence[str]
    statuses: Sequence[Status]
    """One for each implementation."""
    failures: Sequence[Failure]


@frozen
class FunctionRow:
    symbol: str
    permalink: str
    mirror: str
    gopy: str | None
    scenarios: int
    """How many reach it."""
    failing: Sequence[int]
    """For each implementation, how many of those do not pass."""
    blamed: Sequence[int]
    """For each implementation, how many failures have it as their likely cause."""


def scenario_rows(report: Report) -> list[ScenarioRow]:
    rows = []
    for results in zip(*(run.results for run in report.runs), strict=True):
        scenario = results[0].scenario
        failures = [f for run in report.runs if (f := run.failures.get(scenario.name))]
        symbols = report.coverage[scenario.name].c_symbols
        rows.append(ScenarioRow(scenario, symbols, [r.status for r in results], failures))
    return rows


def function_rows(report: Report, scenarios: Sequence[ScenarioRow]) -> list[FunctionRow]:
    """The most blamed first, and otherwise in the C's order."""
    reached = Counter(symbol for row in scenarios for symbol in row.c_symbols)
    failing = [
        Counter(
            symbol for failure in run.failures.values() for symbol in failure.coverage.c_symbols
        )
        for run in report.runs
    ]
    blamed = [
        Counter({c.place.symbol: len(c.failures) for c in run.causes if c.place})
        for run in report.runs
    ]
    rows: dict[str, FunctionRow] = {}
    for function in sorted(load_mirror().functions, key=lambda f: (f.c_file, f.c_line)):
        if (symbol := function.c_symbol) in reached and symbol not in rows:
            rows[symbol] = FunctionRow(
                symbol=symbol,
                permalink=permalink(function.c_file, function.c_line),
                mirror=function.name,
                gopy=go_name(symbol).actual,
                scenarios=reached[symbol],
                failing=[counts[symbol] for counts in failing],
                blamed=[counts[symbol] for counts in blamed],
            )
    return sorted(rows.values(), key=lambda row: -sum(row.blamed))


def report_page(report: Report) -> str:
    scenarios = scenario_rows(report)
    return render_page(
        "internal.conform.report",
        "report.html",
        report=report,
        scenarios=scenarios,
        functions=function_rows(report, scenarios),
        highlight=highlight_lines,
    )
