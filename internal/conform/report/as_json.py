"""A report as JSON. docs/conform.md lists the fields."""

import json

from internal import pin
from internal.conform.diagnosis.blame import Cause, Suspect
from internal.conform.diagnosis.failure import Failure
from internal.conform.diagnosis.places import Place
from internal.conform.report.baseline import VERSION
from internal.conform.report.findings import Report, Run
from internal.conform.running.output import decode
from internal.conform.running.results import Result

type Fields = dict[str, object]


def place_fields(place: Place) -> Fields:
    return {
        "c_file": place.file,
        "c_symbol": place.symbol,
        "c_lines": place.lines,
        "permalink": place.permalink,
        "mirror": place.mirror.function,
        "gopy": place.go.actual,
        "gopy_file": place.go.file,
    }


def failure_fields(failure: Failure) -> Fields:
    result = failure.result
    return {
        "message": failure.headline,
        "expected": result.scenario.expected,
        "actual": result.actual,
        "stderr": decode(result.finished.stderr),
        "returncode": result.finished.returncode,
        "first_difference": result.step + 1,
        "passed": [place_fields(place) for place in failure.places],
        "reproduce": failure.reproduce,
    }


def scenario_fields(report: Report, run: Run, result: Result) -> Fields:
    name = result.scenario.name
    return {
        "name": name,
        "against": run.implementation.command,
        "status": result.status,
        "tags": result.scenario.tags,
        "c_symbols": report.coverage[name].c_symbols,
        **(failure_fields(run.failures[name]) if name in run.failures else {}),
    }


def suspect_fields(suspect: Suspect) -> Fields:
    return {
        **place_fields(suspect.place),
        "rivals": [place_fields(place) for place in suspect.rivals],
        "failing": [failure.name for failure in suspect.failures],
        "passing": suspect.passing,
    }


def cause_fields(cause: Cause) -> Fields:
    return {
        "c_symbol": cause.place and cause.place.symbol,
        "unmet": cause.unmet and cause.unmet.tag,
        "failing": [failure.name for failure in cause.failures],
        "suspects": [suspect_fields(suspect) for suspect in cause.suspects],
    }


def run_fields(run: Run) -> Fields:
    fields: Fields = {
        "against": run.implementation.command,
        "totals": run.totals,
        "causes": [cause_fields(cause) for cause in run.causes],
    }
    if run.changes is not None:
        fields["changes"] = [
            {"name": change.name, "before": change.before, "after": change.after}
            for change in run.changes
        ]
    return fields


def report_json(report: Report) -> str:
    document = {
        "version": VERSION,
        "cpython": pin.VERSION,
        "implementations": [run_fields(run) for run in report.runs],
        "scenarios": [scenario_fields(report, run, r) for run in report.runs for r in run.results],
    }
    return json.dumps(document, indent=1) + "\n"
