"""`genmirror run`, and the arguments that name a program, which other commands share."""

import argparse

from genmirror.main import new_parser
from internal.errors import UsageError
from internal.runner.target import Target

PROGRAM_USAGE = "[--mirror PACKAGE]... (SCRIPT | -m MODULE | -c CODE | -) [ARGS...]"

DESCRIPTION = """\
Run a program as python does, with its generators, coroutines and async generators on the mirror.
That covers the program's own code, the modules beside it, and whatever it gives to exec or eval.
This is no sandbox: the program runs with your rights."""

EXAMPLES = """\
examples:
  genmirror run program.py --its-own-flag
  genmirror run --stats -c 'print(sum(n for n in range(10)))'
  genmirror run --go program.py
  genmirror run --mirror asyncio server.py
  genmirror run --mirror more_itertools -m pytest tests"""


def add_program_arguments(parser: argparse.ArgumentParser) -> None:
    """As with `python`, everything after the program's name is the program's."""
    rest = argparse.REMAINDER
    parser.add_argument(
        "--mirror",
        action="append",
        default=[],
        metavar="PACKAGE",
        help="also mirror an installed or standard package, such as asyncio (repeatable)",
    )
    parser.add_argument("-m", dest="module", nargs=rest, help="run a module: -m MODULE")
    parser.add_argument("-c", dest="code", nargs=rest, help="run a string: -c CODE")
    parser.add_argument("script", nargs=rest, metavar="SCRIPT", help="a file, or - to read stdin")


def parse_program(parser: argparse.ArgumentParser, argv: list[str]) -> argparse.Namespace:
    """Split `-mMODULE` or `-cCODE` in two, or argparse would take what follows for our options."""
    for index, word in enumerate(argv):
        if word.startswith(("-m", "-c")):
            if word[2:] and not parser.parse_known_args(argv[:index])[0].script:
                argv = [*argv[:index], word[:2], word[2:], *argv[index + 1 :]]
            break
    return parser.parse_args(argv)


def target_of(arguments: argparse.Namespace) -> Target:
    # argparse ends an option's values at "--", and gives that and the rest to the positional.
    words = arguments.script
    if arguments.module is not None:
        words = ["-m", *arguments.module, *words]
    elif arguments.code is not None:
        words = ["-c", *arguments.code, *words]
    return _named_by(words, tuple(arguments.mirror))


def _named_by(words: list[str], packages: tuple[str, ...] = ()) -> Target:
    match words:
        case [] | ["-m" | "-c" | "--"]:
            raise UsageError("name a program to run: SCRIPT, -m MODULE, -c CODE or -")
        case ["-m", name, *args]:
            return Target("module", name, tuple(args), packages)
        case ["-c", name, *args]:
            return Target("code", name, tuple(args), packages)
    name, *args = words[1:] if words[0] == "--" else words
    return Target("stdin" if name == "-" else "script", name, tuple(args), packages)


def run_on_python(target: Target, stats: bool = False) -> BaseException:
    from internal.runner.launcher import launch  # It loads the VM, which --go does not need.

    return launch(target, stats)


def main(argv: list[str]) -> int | BaseException:
    if argv and (argv[0] in ("-m", "-c") or not argv[0].startswith("-")):
        # All the arguments are the program's. Building a parser would slow start-up by a fifth.
        return run_on_python(_named_by(argv))
    parser = new_parser("run", DESCRIPTION, EXAMPLES)
    parser.usage = f"%(prog)s [--stats | --go | --go-checked] {PROGRAM_USAGE}"
    how = parser.add_mutually_exclusive_group()
    how.add_argument(
        "--stats",
        action="store_true",
        help="at exit, print how many frames the VM ran, and any in scope that the host ran",
    )
    how.add_argument("--go", action="store_true", help="run it on the Go interpreter; needs Go")
    how.add_argument(
        "--go-checked", action="store_true", help="as --go, and check every reference count"
    )
    add_program_arguments(parser)
    arguments = parse_program(parser, argv)
    if arguments.go or arguments.go_checked:
        from internal.port.run import run_on_go

        return run_on_go(target_of(arguments), arguments.go_checked)
    return run_on_python(target_of(arguments), arguments.stats)
