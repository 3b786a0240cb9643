"""`genmirror port`: translate the mirror to Go, in a module of its own or in a port's."""

import argparse
import os
from pathlib import Path

from genmirror import port_into
from genmirror.main import new_parser
from internal.errors import UsageError
from internal.gogen.program import read_program
from internal.gogen.translation import DEFAULT_MODULE, Translation
from internal.port.into.saved import SETTINGS
from internal.port.module import check_module_path, program_files, recording_files, source_files
from internal.port.output import INTERPRETER, Outdated, Written, write_module
from internal.port.recordings import Recorded, record_covering_set, record_script
from internal.scenarios.catalog import all_scenarios
from internal.streams import complain
from internal.wording import count

ABOUT = """\
Translate the mirror to Go, a statement for a statement. It needs no Go.

--into adds the code to your interpreter's module, and when run again merges in what has changed.
-o writes a module of its own, with tests and an example. The status is 1 if your files or edits are
in the way."""

EXAMPLES = """\
examples:
  genmirror port --into ../gopy --prefix gen_ --use Object
  genmirror port --into ../gopy --diff
  genmirror port -o mirror && cd mirror && go test ./...
  genmirror port -o mirror --record program.py
  genmirror port --check"""


def directory(name: str) -> Path:
    if not name:  # An unset shell variable would otherwise mean the working directory.
        raise argparse.ArgumentTypeError("the name is empty")
    return Path(name)


def parse(argv: list[str]) -> argparse.Namespace:
    parser = new_parser("port", ABOUT, EXAMPLES)
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("-o", "--output", type=directory, metavar="DIR", help="write a module")
    where.add_argument("--into", type=directory, metavar="TREE", help="add the Go to this module")
    where.add_argument(
        "--check", action="store_true", help="only check that the mirror can be translated"
    )
    parser.add_argument(
        "--force", action="store_true", help="overwrite files that you have changed"
    )
    for_tree = port_into.add_options(parser)
    module = parser.add_argument_group("options for -o")
    module.add_argument(
        "--module", metavar="PATH", help=f"the module's import path (default: {DEFAULT_MODULE})"
    )
    module.add_argument(
        "--record",
        type=Path,
        action="append",
        default=[],
        metavar="SCRIPT",
        help="run a program of yours, and add its calls to the tests (repeatable)",
    )
    module.add_argument(
        "--mirror",
        action="append",
        default=[],
        metavar="PACKAGE",
        help="with --record, also mirror this package, as 'run' does (repeatable)",
    )
    args = parser.parse_args(argv)
    for option in for_tree:
        if not args.into and getattr(args, option.dest) != option.default:
            parser.error(f"{option.option_strings[0]} applies only to --into")
    if args.into and (args.module is not None or args.record):
        parser.error("--module and --record apply only to -o")
    if args.check and (args.record or args.force):
        parser.error("--check writes nothing, so --record and --force do not apply")
    if args.mirror and not args.record:
        parser.error("--mirror applies only to a program named by --record")
    return args


def record(script: Path, packages: list[str]) -> Recorded:
    recorded, status = record_script(script, packages)
    if status:
        complain(f"{script} ended with status {status}; its calls are recorded all the same")
    summary = f"{script}: recorded {count(recorded.made, 'call')}, {len(recorded.calls):,} distinct"
    if recorded.left_out:
        summary += f"; left out {recorded.left_out:,} that cannot be replayed"
    print(summary, flush=True)
    return recorded


def main(argv: list[str]) -> int:
    args = parse(argv)
    if args.into:
        return port_into.main(args)
    module = DEFAULT_MODULE if args.module is None else args.module
    check_module_path(module)
    if args.output and os.path.lexists(args.output) and not args.output.is_dir():
        raise UsageError(f"{args.output} is not a directory")
    if args.output and (args.output / SETTINGS).exists():
        raise UsageError(f"--into has written to {args.output}; use that to update it")
    for script in args.record:
        if not script.is_file():
            raise UsageError(f"cannot record {script}: it is not a file")

    translation = Translation(read_program(), module)
    files = dict(source_files(translation))
    if args.check:
        print(f"The mirror's {count(len(translation.files), 'file')} can be translated to Go.")
        return 0

    scripts = [record(script, args.mirror) for script in dict.fromkeys(args.record)]
    scenarios = record_covering_set({s.name: s.program for s in all_scenarios()})
    files |= recording_files(scenarios, scripts) | program_files(all_scenarios())
    try:
        return report(write_module(args.output, files, args.force), args.output)
    except Outdated as outdated:
        complain(
            "nothing was written, since you have changed these files and so has this version. "
            "Add .orig to their names, run this again, and put your edits back:",
            *(str(args.output / path) for path in outdated.args),
        )
        return 1


def report(written: Written, root: Path) -> int:
    files = count(written.count, "file")
    print(f"Wrote {files} to {root}. Test them there with: go test ./...", flush=True)
    for path in written.kept:
        complain(f"kept {root / path}, which you have changed; --force overwrites it")
    for path, name in written.set_aside.items():
        complain(f"{root / path} is no longer part of the module; your changes are in {name}")
    if written.lacks_interpreter:
        complain(f"did not write {INTERPRETER}, which needs the runtime.go files as they come")
    return 1 if written.kept or written.set_aside else 0
