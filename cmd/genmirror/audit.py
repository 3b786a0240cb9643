"""`genmirror audit`: check a Go tree's citations of the C."""

import argparse
import json
import sys
from pathlib import Path

from genmirror.main import new_parser
from internal import pin
from internal.audit import fixing, text
from internal.audit.as_json import as_json
from internal.gotree.findings import examine
from internal.gotree.port import read_port
from internal.mirror.table import load_table
from internal.streams import complain

ABOUT = f"""\
Check a Go tree's '// CPython: FILE:LINE SYMBOL' citations and '// C:LINE' anchors against CPython
{pin.VERSION}, and list the C that is left to port. It needs neither Go nor the C.
Exits with 1 if a wrong citation or anchor is left, and 2 if a file could not be read or fixed."""

EXAMPLES = """\
examples:
  genmirror audit ../gopy
  genmirror audit --format json ../gopy
  genmirror audit --diff ../gopy
  genmirror audit --fix ../gopy"""


def parse(argv: list[str]) -> argparse.Namespace:
    parser = new_parser("audit", ABOUT, EXAMPLES)
    parser.add_argument("root", type=Path, metavar="GOPY_DIR", help="a Go tree, or one Go file")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="default: text")
    parser.add_argument(
        "--fix", action="store_true", help="rewrite each stale line number that has one clear fix"
    )
    parser.add_argument(
        "--diff", action="store_true", help="print what --fix would do as a patch; change nothing"
    )
    args = parser.parse_args(argv)
    if args.diff and args.format == "json":
        parser.error("--diff prints a patch; in JSON, each citation has its 'fix'")
    return args


def main(argv: list[str]) -> int:
    args = parse(argv)
    table = load_table()
    found = examine(read_port(args.root, table.index), table)
    if args.diff:
        patch, outcome = fixing.patch(found)
        sys.stdout.buffer.write(patch)
        sys.stdout.flush()
        print(text.beside_patch(outcome), file=sys.stderr)
    else:
        outcome = fixing.apply_fixes(found) if args.fix else fixing.Outcome(found)
        if args.format == "json":
            print(json.dumps(as_json(outcome), indent=2), flush=True)
        else:
            print(text.report(outcome), flush=True)
    if errors := [*found.port.unreadable, *outcome.failures]:
        complain(*errors)
        return 2
    return 1 if outcome.wrong else 0
