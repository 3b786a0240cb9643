"""`genmirror conform`: run the scenarios on another Python implementation."""

import argparse
import math
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from genmirror.main import new_parser
from internal import pin
from internal.conform.diagnosis.coverage import SuiteCoverage, find_coverage
from internal.conform.diagnosis.needs import find_unmet
from internal.conform.report.as_json import report_json
from internal.conform.report.baseline import Baseline, read_baseline, write_baseline
from internal.conform.report.findings import Report, assess
from internal.conform.report.junit import report_junit
from internal.conform.report.page import report_page
from internal.conform.report.terminal import columns, print_lines
from internal.conform.report.text import report_text, totals_text
from internal.conform.running.implementation import Implementation
from internal.conform.running.process import Limits, exit_on_termination
from internal.conform.running.results import Result, run_scenarios
from internal.conform.suite import selection
from internal.conform.suite.catalog import Scenario
from internal.conform.suite.export import export
from internal.errors import UsageError
from internal.wording import count
from internal.xref import ctext

DESCRIPTION = f"""\
Run small programs on a Python implementation, compare what they print with CPython {pin.VERSION},
and group the differences by the C lines that are likely to blame.

Exits with 0 for no difference, 1 for differences, and 2 for a usage error."""

EXAMPLES = """\
examples:
  genmirror conform --against gopy
  genmirror conform --against gopy --skip-tag refcount --skip-tag 'module:*'
  genmirror conform --against gopy --function gen_close --verbose
  genmirror conform --against gopy --baseline known.json --update-baseline
  genmirror conform --against gopy --baseline known.json --format junit -o conform.xml
  genmirror conform --against gopy --against pypy3 --format html -o report.html
  genmirror conform --show gen-close_returns_value
  genmirror conform --export testdata/conform"""

DOCUMENTS = {"json": report_json, "junit": report_junit, "html": report_page}


def seconds(text: str) -> float:
    if not 0 < (value := float(text)) < math.inf:
        raise argparse.ArgumentTypeError("it must be a positive number of seconds")
    return value


def positive(text: str) -> int:
    if (value := int(text)) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return value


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
    add(
        "-j", "--jobs", type=positive, default=cores, metavar="N", help="default: one for each core"
    )
    add("--timeout", type=seconds, default=10, metavar="SECONDS", help="for each (default: 10)")

    add = parser.add_argument_group("reporting").add_argument
    add("--format", choices=["text", *DOCUMENTS], default="text", help="default: text")
    add("-o", "--output", type=Path, metavar="FILE", help="write the report here")
    add("-v", "--verbose", action="store_true", help="show every failure in full")
    add("--baseline", type=Path, metavar="FILE", help="fail only on a change from this record")
    add("--update-baseline", action="store_true", help="write the results to the baseline")
    add("--cpython", type=Path, metavar="DIR", help=ctext.OPTION_HELP)
    return parser


def note(message: str) -> None:
    print(message, file=sys.stderr)


@contextmanager
def writing(path: Path) -> Iterator[TextIO]:
    try:
        with path.open("w", encoding="utf-8") as file:
            yield file
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


def load_baseline(args: argparse.Namespace) -> Baseline | None:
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
        return {}
    return read_baseline(args.baseline)


def check_writable(path: Path) -> None:
    """Find out before the run, not after it."""
    if path.is_dir():
        raise UsageError(f"cannot write {path}: it is a directory")
    if not path.parent.is_dir():
        raise UsageError(f"cannot write {path}: there is no directory {path.parent}")


def choose(args: argparse.Namespace) -> tuple[list[Scenario], SuiteCoverage]:
    scenarios = selection.select(args.name, args.tag, args.skip_tag)
    symbols = selection.c_symbols_called(args.function)
    if args.list and not symbols:
        return scenarios, {}
    with Console(stderr=True).status("finding each scenario's C lines"):
        coverage = find_coverage(scenarios, args.jobs)
    return selection.reaching(scenarios, symbols, coverage) if symbols else scenarios, coverage


def run_with_progress(
    implementation: Implementation, scenarios: Sequence[Scenario], args: argparse.Namespace
) -> list[Result]:
    console = Console(stderr=True)
    title = TextColumn("{task.description}", markup=False)
    parts = (title, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*parts, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(implementation.command, total=len(scenarios))
        limits = Limits(args.timeout)
        return run_scenarios(
            implementation, scenarios, limits, args.jobs, lambda _: bar.advance(task)
        )


def write_report(report: Report, args: argparse.Namespace, file: TextIO) -> None:
    if args.format == "text":
        print_lines(report_text(report, args.verbose), file)
    else:
        file.buffer.write(DOCUMENTS[args.format](report).encode(errors="backslashreplace"))


def compare(args: argparse.Namespace) -> int:
    implementations = [Implementation.parse(command) for command in args.against]
    baseline = load_baseline(args)
    c_text = ctext.find_c_text(args.cpython)
    if args.output:
        check_writable(args.output)
    for implementation in implementations:
        implementation.check(Limits(args.timeout))
    scenarios, coverage = choose(args)

    runs = []
    for implementation in implementations:
        results = run_with_progress(implementation, scenarios, args)
        if args.update_baseline:
            write_baseline(args.baseline, baseline or {}, results)
            note(f"wrote {args.baseline}")
            baseline = read_baseline(args.baseline)
        unmet = find_unmet(implementation, results, Limits(args.timeout))
        runs.append(assess(implementation, results, coverage, unmet, baseline))

    report = Report(runs, coverage, c_text)
    if args.output is None:
        write_report(report, args, sys.stdout)
    else:
        with writing(args.output) as file:
            write_report(report, args, file)
        print_lines(map(totals_text, runs), sys.stderr)
        note(f"wrote {args.output}")
    return 0 if all(run.is_clean for run in runs) else 1


def main(argv: list[str]) -> int:
    args = make_parser().parse_args(argv)
    exit_on_termination()
    if args.against:
        return compare(args)
    if args.output or args.baseline or args.update_baseline or args.format != "text":
        raise UsageError("--format, --output and --baseline go with --against")
    if args.show is not None:
        print(selection.named(args.show).program, end="")
    elif args.list:
        print_lines(columns([(s.name, " ".join(s.tags)) for s in choose(args)[0]]))
    else:
        scenarios, coverage = choose(args)
        export(scenarios, coverage, args.export)
        note(f"wrote {count(len(scenarios), 'scenario')} to {args.export}")
    return 0
