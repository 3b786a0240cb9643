"""`genmirror trace`."""

import argparse
import os
from functools import partial
from pathlib import Path

from genmirror.main import new_parser
from genmirror.run import PROGRAM_USAGE, add_program_arguments, parse_program, target_of
from internal.errors import UsageError
from internal.runner import Target
from internal.runner.scope import Scope
from internal.trace import DEFAULT_LIMIT, Level, format_event, trace_program
from internal.trace.recorder.session import Session
from internal.trace.writers import STDERR, STDOUT, SharedWriter, Writer
from internal.xref import ctext

DESCRIPTION = """\
Run a program on the mirror, and show what its generators, coroutines and async generators do.

levels:
  events   create, send, throw, close, yield, await, return, delegation, state, finalization
  opcodes  adds each instruction, with its value stack
  lines    adds each line of CPython's C that is passed"""

EXAMPLES = """\
examples:
  genmirror trace program.py
  genmirror trace --level lines --only worker program.py
  genmirror trace --format jsonl -o trace.jsonl program.py
  genmirror trace --format html -o trace.html program.py
  genmirror trace -c 'print(sum(n for n in range(3)))'"""


def parse(argv: list[str]) -> argparse.Namespace:
    parser = new_parser("trace", DESCRIPTION, EXAMPLES)
    parser.usage = f"%(prog)s [OPTIONS] {PROGRAM_USAGE}"
    add = parser.add_argument
    add("--level", choices=Level.__members__, help="default: events, and for html, lines")
    add("--format", choices=("text", "jsonl", "html"), default="text", help="default: text")
    add("-o", "--output", type=Path, metavar="FILE", help="write the trace here, not to stdout")
    add("--only", metavar="NAME", help="follow the objects of one name, or one object: NAME#3")
    add(
        "--limit",
        type=event_count,
        default=DEFAULT_LIMIT,
        metavar="N",
        help=f"stop recording after N events, and let the program run on; 0 for no limit "
        f"(default: {DEFAULT_LIMIT})",
    )
    add("--cpython", type=Path, metavar="DIR", help=f"for html: {ctext.OPTION_HELP}")
    add_program_arguments(parser)
    return parse_program(parser, argv)


def event_count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of events")
    return int(text)


def check_program(target: Target) -> None:
    """Refuse what cannot be run before an earlier trace is overwritten."""
    Scope(target.path_entry(), target.packages)
    if target.kind == "script" and not os.access(target.name, os.R_OK) and not target.is_archive():
        target.source()


def open_destination(arguments: argparse.Namespace, target: Target) -> int:
    """A descriptor of the trace's own, whatever the program does with its standard output."""
    path = arguments.output
    if path is None:
        fd = os.dup(STDOUT)
        if arguments.format != "text":
            os.dup2(STDERR, STDOUT)  # what the program prints would spoil the format
        return fd
    if target.kind == "script" and path.exists() and path.samefile(target.name):
        raise UsageError(f"-o {path} would overwrite the program")
    try:
        return os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


def writer_for(arguments: argparse.Namespace, fd: int) -> Writer:
    is_stdout = arguments.output is None
    if arguments.format == "jsonl":
        return Writer(fd, is_stdout=is_stdout)
    colour = os.isatty(fd) and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    as_text = partial(format_event, colour=colour)
    return SharedWriter(fd, as_text) if is_stdout else Writer(fd, as_text)


def write_page(arguments: argparse.Namespace, target: Target) -> int | BaseException:
    from internal.trace.viewer.capture import Capture, capture

    if arguments.output is None and os.isatty(STDOUT):
        raise UsageError("--format html needs a file to write: add -o trace.html")
    c_text = ctext.find_c_text(arguments.cpython)
    fd = open_destination(arguments, target)
    captured = capture(target, Level[arguments.level or "lines"], arguments.limit, arguments.only)
    if not isinstance(captured, Capture):
        return captured

    from internal.trace.viewer.page import (
        render_viewer,  # only now: the program must not find it loaded
    )

    try:
        with open(fd, "w", encoding="utf-8") as page:
            page.write(render_viewer(captured, c_text))
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(
            f"cannot write {arguments.output or 'the page'}: {error.strerror}"
        ) from None
    return captured.status


def main(argv: list[str]) -> int | BaseException:
    arguments = parse(argv)
    target = target_of(arguments)
    check_program(target)
    if arguments.format == "html":
        return write_page(arguments, target)
    writer = writer_for(arguments, open_destination(arguments, target))
    level = Level[arguments.level or "events"]
    return trace_program(target, Session(writer, level, arguments.limit, arguments.only))
