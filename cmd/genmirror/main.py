"""The entry point: picks a subcommand, and loads that one alone."""

import argparse
import importlib
import os
import sys
from collections.abc import Callable

from internal import pin
from internal.errors import UsageError

COMMANDS = {
    "run": "run a program with its generators and coroutines on the mirror",
    "trace": "run a program and show its events, opcodes or C lines",
    "xref": "look up a C function, its mirror and its Go name",
    "conform": "test another Python implementation against CPython's behaviour",
    "diff": "find where a program's output first differs, and why",
    "audit": "check a Go tree's citations of genobject.c",
}

EXAMPLES = """\
examples:
  genmirror run --stats program.py
  genmirror trace --level lines program.py
  genmirror xref gen_close
  genmirror conform --against gopy
  genmirror audit ../gopy

'genmirror COMMAND --help' describes each command."""


class ShowVersion(argparse.Action):
    """`--version`. Reading the installed metadata is slow, so it waits until it is asked for."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"genmirror {version('genmirror')} (mirrors CPython {pin.VERSION})")
        parser.exit()


def new_parser(command: str, description: str, examples: str) -> argparse.ArgumentParser:
    """A parser with the look that every subcommand shares."""
    parser = argparse.ArgumentParser(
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


def main(argv: list[str] | None = None) -> int:
    """Run a subcommand. Each is a module of this package with a `main(argv)`.

    That returns an exit status or, if it ran a guest program, the exception that ended it.
    """
    argv = sys.argv[1:] if argv is None else argv
    try:
        module = importlib.import_module(f"genmirror.{choose_command(argv)}")
        command: Callable[[list[str]], int | BaseException] = module.main
        status = command(argv[1:])
        if isinstance(status, int):
            sys.stdout.flush()
            return status
    except UsageError as error:
        print(f"genmirror: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        # The reader left. Keep the interpreter's last flush from complaining too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    raise status
