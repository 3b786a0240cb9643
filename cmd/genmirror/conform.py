"""`genmirror conform`: run the scenarios on another Python implementation."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from genmirror.main import new_parser
from genmirror.options import choose_format, positive, seconds
from internal import pin
from internal.conform import selection
from internal.conform.diagnosis.coverage import SuiteCoverage, find_coverage
from internal.conform.diagnosis.places import go_source
from internal.conform.diagnosis.probing import find_unmet
from internal.conform.report.as_json import report_json
from internal.conform.report.baseline import (
    Baseline,
    Check,
    check,
    read_baseline,
    updated,
    write_baseline,
)
from internal.conform.report.export import export
from internal.conform.report.findings import Report, Run, assess
from internal.conform.report.junit import report_junit
from internal.conform.report.page import report_page
from internal.conform.report.terminal import columns, plain, print_lines
from internal.conform.report.text import closing_text, report_text
from internal.conform.running.implementation import Implementation, start_up
from internal.conform.running.process import Limits, exit_on_termination
from internal.conform.running.results import Result, Status, run_scenarios
from internal.console import Console
from internal.cpython import ctext
from internal.errors import UsageError
from internal.files import replace_file
from internal.gotree.option import add_port_option, load_port
from internal.gotree.port import Port
from internal.scenarios.catalog import Scenario
from internal.wording import count

DESCRIPTION = f"""\
Run small programs on a Python implementation, compare what they print with CPython {pin.VERSION},
and say what to fix first: a missing feature, a stubbed method, or some lines of the C.

A scenario is set aside if the implementation fails with a last line of 'unsupported: REASON' on
standard error. Exits with 0 for no difference, 1 for differences, and 2 for a usage error."""

EXAMPLES = """\
examples:
  genmirror conform --against gopy --port ../gopy
  genmirror conform --against gopy --skip-tag refcount --skip-tag 'module:*'
  genmirror conform --against gopy --function gen_close --verbose
  genmirror conform --against gopy --baseline known.json --update-baseline
  genmirror conform --against gopy --baseline known.json --format junit -o conform.xml
  genmirror conform --against gopy --against pypy3 --format html -o report.html
  genmirror conform --show gen-close_returns_value
  genmirror conform --export testdata/conform"""

DOCUMENTS = {"json": report_json, "junit": report_junit, "html": report_page}
TIMEOUT = 10
FIRST_RUN_TIMEOUT = 120
"""Longer, since a command such as `go run` has to build the implementation the first time."""


def make_parser() -> argparse.ArgumentParser:
    parser = new_parser("conform", DESCRIPTION, EXAMPLES)
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add(
        "--against",
        action="append",
        metavar="COMMAND",
        help="what runs a Python file, which goes last or in place of {} (repeatable)",
    )
    add("--list", action="store_true", help="list the scenarios and their tags")
    add("--show", metavar="NAME", help="print one scenario's program")
    add("--export", type=Path, metavar="DIR", help="write the programs and their expected output")

    filters = parser.add_argument_group("filters (each may be repeated)")
    for option, metavar, meaning in (
        ("--name", "PATTERN", "only this scenario, or those that match a glob or part of a name"),
        ("--tag", "TAG", "only those with this tag, such as delegation or agen"),
        ("--skip-tag", "TAG", "not those with this tag, such as refcount or 'module:*'"),
        ("--function", "NAME", "only those that reach this C function or opcode"),
    ):
        filters.add_argument(option, action="append", default=[], metavar=metavar, help=meaning)

    add = parser.add_argument_group("running").add_argument
    cores = os.process_cpu_count() or 1
    add("-j", "--jobs", type=positive, default=cores, metavar="N", help="default: one per core")
    add("--timeout", type=seconds, metavar="SECONDS", help=f"for each (default: {TIMEOUT})")

    add = parser.add_argument_group("reporting").add_argument
    add("--format", choices=["text", *DOCUMENTS], help="default: text")
    add("-o", "--output", type=Path, metavar="FILE", help="write the report here")
    add("-v", "--verbose", action="store_true", help="show every failure, or with --list every tag")
    add("--baseline", type=Path, metavar="FILE", help="fail only on a change from this record")
    add("--update-baseline", action="store_true", help="write the results to the baseline")
    add("--cpython", type=Path, metavar="DIR", help=ctext.OPTION_HELP)
    add_port_option(parser, "point at its Go (for the first --against)")
    return parser


def note(message: str) -> None:
    print(message, file=sys.stderr)


def check_writable(path: Path) -> None:
    """Refuse a bad path now, so that the results of a long run are not lost."""
    if path.is_dir():
        raise UsageError(f"cannot write {path}: it is a directory")
    if not path.parent.is_dir():
        raise UsageError(f"cannot write {path}: there is no directory {path.parent}")


def load_baseline(args: argparse.Namespace) -> Baseline | None:
    """None without `--baseline`, or if `--update-baseline` is about to create the file."""
    if args.baseline is None:
        if args.update_baseline:
            raise UsageError("--update-baseline needs --baseline FILE")
        return None
    if len(args.against) > 1:
        raise UsageError("a baseline describes one implementation: give --against once")
    if args.output and args.output.resolve() == args.baseline.resolve():
        raise UsageError(f"the report would overwrite the baseline, {args.baseline}")
    if args.update_baseline and not args.baseline.exists():
        check_writable(args.baseline)
        return None
    return read_baseline(args.baseline)


def check_or_update(
    baseline: Baseline | None, results: Sequence[Result], args: argparse.Namespace
) -> Check | None:
    if not args.update_baseline:
        return None if baseline is None else check(baseline, results)
    latest = updated(baseline or {}, results)
    write_baseline(args.baseline, latest)
    known = sum(status is not Status.PASS for status in latest.values())
    note(f"wrote {args.baseline}, with {count(known, 'known difference')}")
    return check(latest if baseline is None else baseline, results, is_recorded=True)


def trace(scenarios: Sequence[Scenario], jobs: int) -> SuiteCoverage:
    with Console(stderr=True).status("finding each scenario's C lines"):
        return find_coverage(scenarios, jobs)


def choose(args: argparse.Namespace, port: Port | None) -> tuple[list[Scenario], SuiteCoverage]:
    """The coverage takes a while to find, so it is empty unless `--function` needed it."""
    scenarios = selection.select(args.name, args.tag, args.skip_tag)
    if not (symbols := selection.c_symbols_called(args.function, port)):
        return scenarios, {}
    coverage = trace(scenarios, args.jobs)
    return selection.reaching(scenarios, symbols, coverage), coverage


def run_with_progress(
    implementation: Implementation, scenarios: Sequence[Scenario], limits: Limits, jobs: int
) -> list[Result]:
    console = Console(stderr=True)
    title = TextColumn("{task.description}", markup=False)
    parts = (title, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*parts, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(implementation.command, total=len(scenarios))
        return run_scenarios(implementation, scenarios, limits, jobs, lambda: bar.advance(task))


def write_report(report: Report, args: argparse.Namespace) -> None:
    if args.format == "text" and args.output is None:
        print_lines(report_text(report, args.verbose))
        return
    if args.format == "text":
        document = plain(report_text(report, args.verbose))
    else:
        document = DOCUMENTS[args.format](report)
    if args.output is None:
        sys.stdout.buffer.write(document.encode(errors="backslashreplace"))
    else:
        replace_file(args.output, document.encode(errors="backslashreplace"))
        print_lines(closing_text(report), to_stderr=True)
        note(f"wrote {args.output}")


def compare(args: argparse.Namespace, port: Port | None) -> int:
    commands = [Implementation.parse(command) for command in dict.fromkeys(args.against)]
    args.format = choose_format(args.format, args.output, DOCUMENTS)
    baseline = load_baseline(args)
    c_text = ctext.find_c_text(args.cpython)
    if args.output:
        check_writable(args.output)
    limits, first_run = Limits(args.timeout or TIMEOUT), Limits(args.timeout or FIRST_RUN_TIMEOUT)
    implementations = [start_up(command, first_run) for command in commands]
    scenarios, coverage = choose(args, port)

    runs: list[Run] = []
    for implementation in implementations:
        results = run_with_progress(implementation, scenarios, limits, args.jobs)
        checked = check_or_update(baseline, results, args)
        if args.format in ("json", "html") or any(r.status.is_failure for r in results):
            coverage = coverage or trace(scenarios, args.jobs)
        unmet = find_unmet(implementation, results, limits, args.jobs)
        go = go_source(implementation, None if runs else port)
        runs.append(assess(implementation, results, coverage, unmet, checked, go))

    write_report(Report(runs, coverage, c_text), args)
    return 0 if all(run.is_clean for run in runs) else 1


def main(argv: list[str]) -> int:
    args = make_parser().parse_args(argv)
    exit_on_termination()
    port = load_port(args.port)
    if args.against:
        return compare(args, port)
    if args.output or args.baseline or args.update_baseline or args.format not in (None, "text"):
        raise UsageError("--format, --output and --baseline go with --against")
    if args.show is not None:
        print(selection.named(args.show).program, end="")
        return 0
    scenarios, coverage = choose(args, port)
    if args.list:
        rows = [(s.name, " ".join(s.tags if args.verbose else s.main_tags)) for s in scenarios]
        print_lines(columns(rows))
    else:
        export(scenarios, coverage or trace(scenarios, args.jobs), args.export)
        note(f"wrote {count(len(scenarios), 'scenario')} to {args.export}")
    return 0
