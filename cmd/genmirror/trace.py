"""`genmirror trace`."""

import argparse
import os
import sys
from functools import partial
from pathlib import Path

from genmirror.main import new_parser
from genmirror.options import choose_format
from genmirror.run import PROGRAM_USAGE, add_program_arguments, parse_program, target_of
from internal.cpython import ctext
from internal.errors import UsageError
from internal.recorder.destination import STDERR, STDOUT, WRITE_BYTES, Destination, move_up
from internal.recorder.events import DEFAULT_LIMIT, Level
from internal.recorder.job import Job
from internal.recorder.session import Session
from internal.recorder.text import format_event
from internal.recorder.writers import InterleavingWriter, Writer
from internal.runner.scope import Scope
from internal.runner.target import Target
from internal.streams import BROKEN_PIPE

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
FORMATS = ("text", "jsonl", "html")


def parse(argv: list[str]) -> argparse.Namespace:
    parser = new_parser("trace", DESCRIPTION, EXAMPLES)
    parser.usage = f"%(prog)s [OPTIONS] {PROGRAM_USAGE}"
    add = parser.add_argument
    add("--level", choices=Level.__members__, help="default: events, and for html, lines")
    add("--format", choices=FORMATS, help="default: text")
    add("-o", "--output", type=Path, metavar="FILE", help="write the trace here, not to stdout")
    add("--only", metavar="NAME", help="follow the objects of one name, or one object: NAME#3")
    add(
        "--limit",
        type=event_count,
        default=DEFAULT_LIMIT,
        metavar="N",
        help=f"stop recording after N steps, and let the program run on; 0 for no limit "
        f"(default: {DEFAULT_LIMIT})",
    )
    add("--cpython", type=Path, metavar="DIR", help=f"for html: {ctext.OPTION_HELP}")
    add_program_arguments(parser)
    arguments = parse_program(parser, argv)
    arguments.format = choose_format(arguments.format, arguments.output, FORMATS)
    return arguments


def event_count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of steps")
    return int(text)


def check_program(target: Target) -> None:
    """Refuse what cannot be run before an earlier trace is overwritten."""
    Scope(target.path_entry(), target.packages)
    if target.kind == "script" and not os.access(target.name, os.R_OK) and not target.is_archive():
        target.source()


def open_output(arguments: argparse.Namespace, target: Target) -> int:
    """A descriptor of the trace's own, whatever the program does with its standard output."""
    path = arguments.output
    try:
        if path is None:
            return take_stdout(is_shared=arguments.format == "text")
        if target.kind == "script" and path.exists() and path.samefile(target.name):
            raise UsageError(f"-o {path} would overwrite the program")
        return os.open(path, WRITE_BYTES | os.O_CREAT | os.O_TRUNC, 0o666)
    except OSError as error:
        raise cannot_write(path, error) from None


def take_stdout(is_shared: bool) -> int:
    """Copy stdout for the trace. Unless the two share it, the program's output goes to stderr."""
    fd = move_up(os.dup(STDOUT))  # A low number could be that of a closed stderr.
    if not is_shared:
        os.dup2(STDERR if sys.stderr else os.open(os.devnull, WRITE_BYTES), STDOUT)
    return fd


def cannot_write(path: Path | None, error: OSError) -> UsageError:
    return UsageError(f"cannot write {path or 'to standard output'}: {error.strerror}")


def wants_colour(fd: int) -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    # Of the consoles on Windows, only Windows Terminal reads colour codes without being asked.
    return os.isatty(fd) and (sys.platform != "win32" or "WT_SESSION" in os.environ)


def write_events(arguments: argparse.Namespace, target: Target) -> BaseException:
    path = arguments.output and os.path.abspath(arguments.output)
    destination = Destination(open_output(arguments, target), path)
    if arguments.format == "jsonl":
        writer = Writer(destination)
    else:
        as_text = partial(format_event, colour=wants_colour(destination.fd))
        writer = (Writer if path else InterleavingWriter)(destination, as_text)
    level = Level[arguments.level or "events"]
    return Session(writer, level, arguments.limit, arguments.only).launch(target)


def write_page(arguments: argparse.Namespace, target: Target) -> int:
    # These load libraries that a program traced in this process must not find loaded.
    from internal.trace.capture import capture
    from internal.trace.page import render_viewer

    if arguments.output is None and os.isatty(STDOUT):
        raise UsageError("--format html needs a file to write: add -o trace.html")
    c_text = ctext.find_c_text(arguments.cpython)
    fd = open_output(arguments, target)
    level = Level[arguments.level or "lines"]
    captured = capture(Job(target, level, arguments.limit, arguments.only))
    page = render_viewer(captured, c_text).encode()
    try:
        with open(fd, "wb") as file:
            file.write(page)
    except OSError as error:
        if error.errno in BROKEN_PIPE:
            raise BrokenPipeError from None
        raise cannot_write(arguments.output, error) from None
    return captured.status


def main(argv: list[str]) -> int | BaseException:
    arguments = parse(argv)
    target = target_of(arguments)
    check_program(target)
    return (write_page if arguments.format == "html" else write_events)(arguments, target)
