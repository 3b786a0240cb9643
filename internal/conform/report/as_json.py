"""A report as JSON. docs/formats.md lists the fields."""

import json

from attrs import asdict

from internal import pin
from internal.conform.diagnosis.causes import Cause, shared_error
from internal.conform.diagnosis.failure import Failure
from internal.conform.diagnosis.places import Place
from internal.conform.diagnosis.suspects import Suspect
from internal.conform.report.baseline import VERSION, Mark
from internal.conform.report.findings import Report, Run
from internal.conform.running.output import decode
from internal.conform.running.results import Result
from internal.mirror.gopy import go_name

type Fields = dict[str, object]


def place_fields(run: Run, place: Place) -> Fields:
    cited = run.go.find(place) if run.go and run.go.port else None
    return {
        "c_file": place.file,
        "c_symbol": place.symbol,
        "c_lines": place.lines,
        "permalink": place.permalink,
        "mirror": place.mirror.dotted,
        "gopy": go_name(place.symbol).actual,
        "gopy_file": go_name(place.symbol).file,
        "port": cited and asdict(cited),
    }


def failure_fields(run: Run, failure: Failure) -> Fields:
    result, (_, passed) = failure.result, run.cause_of[failure.name].lines_of(failure)
    return {
        "message": failure.headline,
        "expected": result.scenario.expected,
        "actual": result.actual,
        "stderr": decode(result.finished.stderr),
        "returncode": result.finished.returncode,
        "first_difference": result.step + 1,
        "passed": [place_fields(run, place) for place in passed],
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
        **({"reason": result.lacks} if result.lacks else {}),
        **({"mark": run.mark_of(name)} if run.check else {}),
        **(failure_fields(run, run.failures[name]) if name in run.failures else {}),
    }


def suspect_fields(run: Run, suspect: Suspect) -> Fields:
    return {
        **place_fields(run, suspect.place),
        "rivals": [place_fields(run, place) for place in suspect.rivals],
        "failing": [failure.name for failure in suspect.failures],
        "passing": suspect.passing,
    }


def cause_fields(run: Run, cause: Cause) -> Fields:
    return {
        "title": cause.title,
        "c_symbol": cause.place and cause.place.symbol,
        "unmet": cause.unmet and cause.unmet.need.tag,
        "stub": cause.stub and cause.stub.outcome,
        "error": shared_error(cause.failures),
        "unlocks": cause.unlocks,
        "failing": [failure.name for failure in cause.failures],
        "suspects": [suspect_fields(run, suspect) for suspect in cause.suspects],
    }


def run_fields(run: Run) -> Fields:
    fields: Fields = {
        "against": run.implementation.command,
        "totals": run.totals,
        "causes": [cause_fields(run, cause) for cause in run.causes],
    }
    if run.check:
        fields["changes"] = [asdict(change) for change in run.check.changes]
        fields["new"] = [standing.name for standing in run.check.marked(Mark.NEW)]
    return fields


def report_json(report: Report) -> str:
    document = {
        "version": VERSION,
        "cpython": pin.VERSION,
        "implementations": [run_fields(run) for run in report.runs],
        "scenarios": [scenario_fields(report, run, r) for run in report.runs for r in run.results],
    }
    return json.dumps(document, indent=1) + "\n"
