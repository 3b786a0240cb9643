"""The entry point: picks a subcommand, and loads that one alone."""

import argparse
import importlib
import sys
from collections.abc import Callable
from typing import Any

from internal import pin
from internal.errors import UsageError
from internal.streams import checked_streams, complain

COMMANDS = {
    "run": "run a program with its generators and coroutines on the mirror",
    "trace": "run a program and show its events, opcodes or C lines",
    "xref": "look up a C function, its mirror and its Go name",
    "conform": "test another Python implementation against CPython's behaviour",
    "diff": "find where a program's output first differs, and why",
    "port": "translate the mirror to a Go module, with tests",
    "audit": "check a Go tree's citations of the C",
}

RUN_A_PROGRAM = ("run", "trace")
"""The commands that leave the standard streams alone, since the user's program writes to them."""

EXAMPLES = """\
examples:
  genmirror run --stats program.py
  genmirror trace --level lines program.py
  genmirror xref gen_close
  genmirror conform --against gopy
  genmirror port -o mirror
  genmirror audit ../gopy

'genmirror COMMAND --help' describes each command."""


class ShowVersion(argparse.Action):
    """`--version`. Reading the installed metadata is slow, so it waits until it is asked for."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        with checked_streams():
            print(f"genmirror {version('genmirror')} (mirrors CPython {pin.VERSION})")
        parser.exit()


class Parser(argparse.ArgumentParser):
    def print_help(self, file: Any = None) -> None:
        with checked_streams():
            super().print_help(file)


def new_parser(command: str, description: str, examples: str) -> argparse.ArgumentParser:
    """A parser with the look that every subcommand shares."""
    parser = Parser(
        prog=f"genmirror {command}".strip(),
        description=description,
        epilog=examples,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument(
        "--version", action=ShowVersion, nargs=0, help="show the version and the CPython pin"
    )
    return parser


def choose_command(argv: list[str]) -> str:
    if argv and argv[0] in COMMANDS:
        return argv[0]
    listing = "\n".join(f"  {name:<9}{summary}" for name, summary in COMMANDS.items())
    about = f"CPython {pin.VERSION}'s generator machinery, as Python that runs real programs."
    parser = new_parser("", f"{about}\n\ncommands:\n{listing}", EXAMPLES)
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help="one of the above")
    return str(parser.parse_args(argv[:1]).command)


def run_command(argv: list[str]) -> int | BaseException:
    """Each subcommand is a module of this package with a `main(argv)`.

    That returns an exit status or, if it ran a guest program, the exception that ended it.
    """
    name = choose_command(argv)
    module = importlib.import_module(f"genmirror.{name}")
    command: Callable[[list[str]], int | BaseException] = module.main
    if name in RUN_A_PROGRAM:
        return command(argv[1:])
    with checked_streams():
        return command(argv[1:])


def main(argv: list[str] | None = None) -> int:
    try:
        status = run_command(sys.argv[1:] if argv is None else argv)
    except UsageError as error:
        complain(error)
        return 2
    except BrokenPipeError:
        return 141
    except KeyboardInterrupt:
        return 130
    if isinstance(status, BaseException):
        raise status
    return status
