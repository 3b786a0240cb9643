"""`genmirror xref`: look up, check and maintain the correspondence with the C."""

import argparse
import json
from pathlib import Path

from genmirror.main import new_parser
from internal import pin
from internal.cpython import ctext, fetch
from internal.cpython.index import INDEX_PATH
from internal.cpython.indexing.regenerate import regenerate
from internal.errors import UsageError
from internal.gotree.option import add_port_option, load_port
from internal.mirror import ROOT
from internal.mirror.table import load_table
from internal.wording import count
from internal.xref.checking import account, documents, rules
from internal.xref.columns import Column
from internal.xref.drift import Status, drift, report
from internal.xref.lookup import Match, look_up
from internal.xref.proof import report as proof_report
from internal.xref.proof.prover import Prover, load_program
from internal.xref.proof.record import RECORD_PATH, Record
from internal.xref.runtime import find_runtime_name
from internal.xref.sources import Sources
from internal.xref.views import terminal
from internal.xref.views.site import write_site

ABOUT = f"""\
Look up a function, opcode, type or field of CPython {pin.VERSION}, and show the C, its mirror in
Python and that mirror's Go, side by side.

actions ('genmirror xref ACTION --help' describes each):
  fetch      download the pinned C, so that it can be shown
  check      account for every statement of the C and of the mirror
  prove      compare what each mirrored function does with what its C does
  drift DIR  compare another CPython checkout with the pin
  index DIR  rebuild the index from a CPython checkout
  tables     rewrite the generated tables in go.mod.md and the docs"""

EXAMPLES = """\
examples:
  genmirror xref gen_close                    a C name
  genmirror xref genobject.c:410              a line of the C, the Python or the Go
  genmirror xref SEND                         an opcode
  genmirror xref gi_frame_state               a field
  genmirror xref objects.GeneratorThrow       a name in the Python or the Go
  genmirror xref gen_close --port ../gopy     with your own Go beside it
  genmirror xref --all --format json
  genmirror xref --all --format html -o site"""


def main(argv: list[str]) -> int:
    if argv and argv[0] in ACTIONS:
        return ACTIONS[argv[0]](argv[1:])
    args = parse_lookup(argv)
    shows_code = args.format == "html" or (args.format == "text" and not args.all)
    c_text = ctext.find_c_text(args.cpython) if shows_code else {}
    sources = Sources(load_table(), load_port(args.port), c_text)
    if args.format == "html":
        print(f"Wrote {write_site(sources, args.output)}")
        if any(entry.symbol.file not in c_text for entry in sources.table.entries):
            print(f"It lacks {'some of the' if c_text else 'the'} C. {ctext.HOW_TO_GET}")
        return 0
    runtime = None if args.all else find_runtime_name(args.query)
    matches = list(map(Match, sources.table.entries)) if args.all else []
    try:
        matches = matches or look_up(sources, args.query)
    except UsageError:
        if not runtime:
            raise
    if args.format == "json":
        found = [sources.as_json(match.entry) for match in matches]
        print(json.dumps(found or (runtime and [runtime.as_json()]), indent=2))
    else:
        console = terminal.new_console(args.width)
        if runtime:
            terminal.show_runtime_name(console, runtime)
        terminal.show_matches(console, sources, matches, args.columns)
    return 0


def parse_lookup(argv: list[str]) -> argparse.Namespace:
    parser = new_parser("xref", ABOUT, EXAMPLES)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("query", nargs="?", metavar="QUERY", help="a name, or FILE:LINE")
    what.add_argument("--all", action="store_true", help="every entry")
    parser.add_argument(
        "--format", choices=("text", "json", "html"), default="text", help="default: text"
    )
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", help="where html is written")
    parser.add_argument("--cpython", type=Path, metavar="DIR", help=ctext.OPTION_HELP)
    add_port_option(parser, "show its Go beside the C and the mirror")
    parser.add_argument(
        "--columns",
        type=parse_columns,
        metavar="LIST",
        help=f"which to show, from {','.join(Column)} (default: c,python,go, or c,python,port)",
    )
    parser.add_argument(
        "--width",
        type=int,
        metavar="CELLS",
        help=f"default: the terminal's. A column needs {terminal.NARROWEST_COLUMN}",
    )
    args = parser.parse_args(argv)
    if args.query in ACTIONS:
        parser.error(f"'{args.query}' goes before any option")
    if args.format == "html" and not (args.all and args.output):
        parser.error("--format html writes the whole site, and needs --all and -o DIR")
    if args.output and args.format != "html":
        parser.error("-o goes with --format html; text and json go to standard output")
    if args.width is not None and not 20 <= args.width <= 1000:
        parser.error("--width must be from 20 to 1000")
    if args.columns and args.format != "text":
        parser.error("--columns goes with --format text; the site has a button for each")
    if args.columns and Column.PORT in args.columns and not args.port:
        parser.error("the port column needs --port DIR")
    last = Column.PORT if args.port else Column.GO
    args.columns = args.columns or [Column.C, Column.PYTHON, last]
    return args


def parse_columns(text: str) -> list[Column]:
    try:
        return list(dict.fromkeys(Column(name.strip().lower()) for name in text.split(",")))
    except ValueError:
        raise argparse.ArgumentTypeError(f"choose from {', '.join(Column)}") from None


def run_fetch(argv: list[str]) -> int:
    parser = new_parser(
        "xref fetch",
        f"Download the C files that are mirrored, from CPython's {pin.TAG} tag into the cache.\n"
        "Each is checked against its pinned hash.",
        "examples:\n  genmirror xref fetch\n"
        "  genmirror xref fetch --base-url http://localhost:8000/cpython",
    )
    parser.add_argument(
        "--base-url",
        default=fetch.DEFAULT_BASE_URL,
        metavar="URL",
        help="the address that Objects/ and Python/ are under (default: %(default)s)",
    )
    fetched = fetch.fetch(parser.parse_args(argv).base_url)
    done = f"Fetched {', '.join(fetched)} into" if fetched else "The C is already in"
    print(done, ctext.cache_directory())
    return 0


def run_check(argv: list[str]) -> int:
    parser = new_parser(
        "xref check",
        "Check that each statement of the C is mirrored, needs no mirror (as a cast does not), or\n"
        "is listed with the reason why not; that each statement of the mirror names its C line or\n"
        "is marked '# ours'; that nothing has changed since it was proved; and that the generated\n"
        "tables are up to date.\n"
        "It needs no C, and exits with 1 if anything is wrong.",
        "examples:\n  genmirror xref check\n  genmirror xref check --root ../another-checkout",
    )
    root = parse_with_root(parser, argv).root
    table = load_table(root)
    problems = [*rules.check(table), *Record(table.index, table.mirror, root).problems()]
    if is_checkout(root):
        problems += documents.stale_tables(table, root)
    for problem in problems:
        print(problem)
    print(
        count(len(problems), "problem") if problems else "ok", account.summarize(table), sep=":\n"
    )
    return 1 if problems else 0


def run_prove(argv: list[str]) -> int:
    parser = new_parser(
        "xref prove",
        "Run each mirrored function and its C on symbols, and compare their conditions, calls,\n"
        "stores, references and results, path by path. Tables and constants are compared too.\n"
        "Exits with 1 if anything differs, or cannot be proved.",
        "examples:\n  genmirror xref prove --cpython ../cpython\n"
        "  genmirror xref prove gen_close SEND\n  genmirror xref prove --update",
    )
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="in the C or the Python (default: all)"
    )
    parser.add_argument("--cpython", type=Path, metavar="DIR", help=ctext.OPTION_HELP)
    parser.add_argument(
        "--update",
        action="store_true",
        help="unless something differs, record the results, which 'xref check' relies on",
    )
    args = parse_with_root(parser, argv)
    program = load_program(ctext.find_c_text(args.cpython), args.root)
    verdicts = Prover(program).prove_all(args.names)
    print(*proof_report.report(program, verdicts, lists_all=bool(args.names)), sep="\n")
    if args.update and any(verdict.difference for verdict in verdicts):
        print(f"{RECORD_PATH} is unchanged, since something differs.")
    elif args.update:
        Record(program.c.index, program.mirror, args.root).update(verdicts)
        print(f"Wrote {RECORD_PATH}")
    return int(any(verdict.difference or verdict.obstacle for verdict in verdicts))


def run_tables(argv: list[str]) -> int:
    parser = new_parser(
        "xref tables",
        f"Rewrite the generated tables in {' and '.join(documents.DOCUMENTS)} from the anchors.",
        "example:\n  genmirror xref tables",
    )
    root = parse_with_root(parser, argv).root
    if not is_checkout(root):
        raise UsageError("the tables are in genmirror's repository; name a checkout with --root")
    changed = list(documents.write_tables(load_table(root), root))
    print(f"Rewrote {', '.join(changed)}" if changed else "The tables are up to date")
    return 0


def parse_with_root(parser: argparse.ArgumentParser, argv: list[str]) -> argparse.Namespace:
    parser.add_argument(
        "--root",
        type=Path,
        default=ROOT,
        metavar="DIR",
        help="a checkout of genmirror (default: the one that is running)",
    )
    args = parser.parse_args(argv)
    if not (args.root / "objects").is_dir():
        raise UsageError(f"{args.root} is not a checkout of genmirror: it has no objects/")
    return args


def is_checkout(root: Path) -> bool:
    """An installed genmirror has the mirror's source, but no documents."""
    return any((root / path).is_file() for path in documents.DOCUMENTS)


def run_drift(argv: list[str]) -> int:
    parser = new_parser(
        "xref drift",
        f"Compare a CPython checkout with {pin.VERSION}: what only moved, what changed (with the\n"
        "mirror's lines to revisit), and what is new or gone. Exits with 1 if there is any drift.",
        "examples:\n  genmirror xref drift ../cpython\n"
        "  genmirror xref drift --format json ../cpython",
    )
    parser.add_argument("checkout", type=Path, metavar="DIR", help="a CPython checkout")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="default: text")
    args = parser.parse_args(argv)
    texts = ctext.read_checkout(args.checkout)
    changes = list(drift(load_table(), texts))
    if args.format == "json":
        print(json.dumps([change.as_json() for change in changes], indent=2))
    else:
        print(*report(changes, texts), sep="\n")
    return int(any(change.status is not Status.SAME for change in changes))


def run_index(argv: list[str]) -> int:
    parser = new_parser(
        "xref index",
        "Rebuild the index (hashes, spans, fingerprints and statements) from a CPython checkout.\n"
        "To move the pin, first change VERSION in internal/pin.py.",
        "example:\n  genmirror xref index ../cpython",
    )
    parser.add_argument("checkout", type=Path, metavar="DIR", help="a checkout of the pinned tag")
    parser.add_argument(
        "-o", "--output", type=Path, default=INDEX_PATH, metavar="FILE", help="default: in place"
    )
    args = parser.parse_args(argv)
    index = regenerate(args.checkout, args.output)
    statements = sum(len(file.statements) for file in index.files.values())
    print(
        f"Wrote {args.output}: {count(len(index.files), 'file')}, {count(statements, 'statement')}"
    )
    return 0


ACTIONS = {
    "fetch": run_fetch,
    "check": run_check,
    "prove": run_prove,
    "drift": run_drift,
    "index": run_index,
    "tables": run_tables,
}
