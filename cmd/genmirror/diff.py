"""`genmirror diff`: find where a program's output first differs from CPython's, and why."""

import argparse
import os
import stat
from pathlib import Path

from genmirror.main import new_parser
from genmirror.options import positive, seconds
from internal.conform.diagnosis.places import go_source
from internal.conform.diff.comparison import HOST, MIRROR, Program, explain, find_difference
from internal.conform.diff.text import agreement_text, difference_text, explanation_text
from internal.conform.report.terminal import print_lines
from internal.conform.running.implementation import Implementation, start_up
from internal.conform.running.output import visible
from internal.conform.running.process import Limits, exit_on_termination
from internal.errors import UsageError
from internal.gotree.option import add_port_option, load_port
from internal.streams import complain

DESCRIPTION = """\
Run your program on CPython and on another implementation (or on the mirror), and show the first
line of output that differs, with the mirror's events and the C lines that led to it.

The program runs twice, or up to four times if there is a difference, with no standard input.
Exits with 0 for no difference, 1 for a difference, and 2 for a usage error."""

EXAMPLES = """\
examples:
  genmirror diff program.py --against gopy --port ../gopy
  genmirror diff program.py --against 'go run ./cmd/gopy' -- --its-own-flag
  genmirror diff program.py --stderr"""

OUTPUT_BYTES = 16 * 1024 * 1024


def make_parser() -> argparse.ArgumentParser:
    parser = new_parser("diff", DESCRIPTION, EXAMPLES)
    add = parser.add_argument
    add("script", type=Path, metavar="SCRIPT", help="the program")
    add("arguments", nargs="*", metavar="ARG", help="the program's arguments, after --")
    add("--against", metavar="COMMAND", help="what runs a Python file (default: the mirror)")
    add("--stderr", action="store_true", help="compare standard error too")
    add("--timeout", type=seconds, default=60, metavar="SECONDS", help="for each run (default: 60)")
    add(
        "--limit",
        type=positive,
        default=300_000,
        metavar="N",
        help="trace at most N events (default: %(default)s)",
    )
    add_port_option(parser, "point at its Go")
    return parser


def locate(script: Path) -> Path:
    """Where other processes can find the script: to them, /dev/stdin would be an empty program."""
    try:
        if script.exists() and not script.is_file():
            raise UsageError(f"{script} is not a regular file, and the program runs more than once")
        script.open("rb").close()
    except OSError as error:
        raise UsageError(f"cannot read {script}: {error.strerror}") from None
    return script.resolve()


def has_piped_input() -> bool:
    try:
        status = os.fstat(0)
    except OSError:  # it is closed
        return False
    return stat.S_ISFIFO(status.st_mode) or (stat.S_ISREG(status.st_mode) and status.st_size > 0)


def main(argv: list[str]) -> int:
    args = make_parser().parse_intermixed_args(argv)
    exit_on_termination()
    program = Program(locate(args.script), args.arguments, Limits(args.timeout, OUTPUT_BYTES))
    port = load_port(args.port)
    if has_piped_input():
        complain("standard input is ignored: the program runs more than once, each time with none")
    implementation = MIRROR
    if args.against is not None:
        implementation = start_up(Implementation.parse(args.against), program.limits)
    os.environ.setdefault("PYTHONHASHSEED", "0")  # so that a set of strings keeps its order

    if (expected := program.run_on(HOST)).stopped:
        ending = expected.ending()
        raise UsageError(f"on CPython, {program.script} {ending}: nothing to compare with")
    name, actual = visible(implementation.command), program.run_on(implementation)
    if not (difference := find_difference(expected, actual, args.stderr)):
        print_lines(agreement_text(name, expected, actual))
        return 0
    print_lines(difference_text(name, expected, actual, difference))
    explanation = explain(program, difference, args.limit)
    print_lines(explanation_text(explanation, go_source(implementation, port)))
    return 1
