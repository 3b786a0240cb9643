"""`genmirror audit`: check a Go tree's citations of genobject.c."""

import json
import sys
from pathlib import Path

from genmirror.main import new_parser
from internal import pin
from internal.audit import fixing, report
from internal.audit.report import Mode
from internal.audit.tree import audit
from internal.xref.table import load_table

ABOUT = f"""\
Check the '// CPython: Objects/genobject.c:N symbol' comments in a Go tree against CPython
{pin.VERSION}, and list the C functions that nothing cites. It needs neither Go nor the C.
Exits with 1 only if a wrong citation is left."""

EXAMPLES = """\
examples:
  genmirror audit ../gopy
  genmirror audit --format json ../gopy
  genmirror audit --diff ../gopy
  genmirror audit --fix ../gopy"""


def main(argv: list[str]) -> int:
    parser = new_parser("audit", ABOUT, EXAMPLES)
    parser.add_argument("root", type=Path, metavar="GOPY_DIR", help="a Go tree, or one Go file")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="default: text")
    parser.add_argument(
        "--fix", action="store_true", help="rewrite each stale number to the line of its symbol"
    )
    parser.add_argument(
        "--diff", action="store_true", help="print what --fix would do as a patch; change nothing"
    )
    args = parser.parse_args(argv)
    if args.diff and args.format == "json":
        parser.error("--diff prints a patch; in JSON, each citation has its 'fix'")
    mode = Mode.PREVIEW if args.diff else Mode.FIX if args.fix else Mode.CHECK

    table = load_table()
    outcome = audit(args.root, table.index)
    if mode is Mode.FIX:
        fixing.apply_fixes(outcome)
    elif mode is Mode.PREVIEW:
        sys.stdout.buffer.writelines(fixing.diff(outcome))
        sys.stdout.buffer.flush()
    if args.format == "json":
        print(json.dumps(report.as_json(outcome, table, mode), indent=2))
    else:
        stream = sys.stderr if mode is Mode.PREVIEW else sys.stdout
        print(*report.as_text(outcome, table, mode), sep="\n", file=stream)
    return 1 if report.remaining(outcome, mode) else 0
