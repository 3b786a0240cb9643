"""Compares the C that a trace reports with the C that real CPython executes.

    python -m tests.trace.gcov BUILD [PROGRAM...]

BUILD is a CPython 3.14.7 tree built for coverage, as docs/tracing.md describes. With no PROGRAM,
this goes through the matrix, and rewrites `matrix.lines` and `matrix.statements`.
"""

import gc
import sys
import tempfile
from collections import Counter
from functools import cache
from itertools import combinations_with_replacement
from pathlib import Path

from internal.xref.anchors import load_mirror
from internal.xref.index import BYTECODES, GENOBJECT, load_index
from tests.trace import matrix
from tests.trace.gcov_build import executed_lines, lines_with_code
from tests.trace.support import named, record_in_isolation, trace

LINES, STATEMENTS = (Path(__file__).with_name(f"matrix.{end}") for end in ("lines", "statements"))
LIBRARIES = "asyncio", "contextlib"
"""gcov counts their generators too, so they go on the mirror."""
FILES = (
    GENOBJECT,
    BYTECODES,
    "Objects/frameobject.c",
    "Python/_warnings.c",
    "Python/ceval.c",
    "Python/errors.c",
    "Python/intrinsics.c",
)
RUN_BY_EVERY_FUNCTION = {
    "_PyEval_EvalFrameDefault",
    "_PUSH_FRAME",
    "RESUME",
    "RETURN_VALUE",
    "INTERPRETER_EXIT",
    "start_frame",
    "error",
    "exception_unwind",
    "exit_unwind",
}
"""gcov cannot tell a generator's use of these from an ordinary function's."""


@cache
def statements():
    """The C lines of each statement that is compared outside genobject.c, by the name it gets."""
    return {
        name(function.c_file, anchor.c_lines): {(function.c_file, n) for n in anchor.c_lines}
        for function in load_mirror().functions
        if function.c_file in FILES[1:] and function.c_symbol not in RUN_BY_EVERY_FUNCTION
        for anchor in function.anchors
    }


def name(file, lines):
    """`391` is a logic line of genobject.c, and `bytecodes:1301-1303` a statement elsewhere."""
    span = "-".join(map(str, sorted({min(lines), max(lines)})))
    return span if file == GENOBJECT else f"{Path(file).stem}:{span}"


def logic_lines():
    return set(map(str, load_index().logic_lines))


def executed(build, source):
    """A statement ran if any of its lines did."""
    ran = executed_lines(build, source, FILES)
    found = {str(line) for file, line in ran if file == GENOBJECT} & logic_lines()
    return found | {name for name, lines in statements().items() if lines & ran}


def reported(events):
    found = set()
    for event in named(events, "c_line"):
        if event["c_file"] == GENOBJECT:
            found.update(map(str, event["c_lines"]))
        else:
            found.add(name(event["c_file"], event["c_lines"]))
    return found


def traced_in_a_process(source):
    options = ["--level=lines", "--limit=0", *(f"--mirror={name}" for name in LIBRARIES)]
    with tempfile.TemporaryDirectory() as scratch:
        return reported(trace(Path(scratch), source, *options)[1])


def traced_here(source):
    return reported(record_in_isolation(source, "lines"))


def compare(build, programs, traced_in):
    """Print each difference, then precision and recall. Returns what each program executed."""
    with_code = lines_with_code(build, FILES)
    parts = {
        "logic lines of genobject.c": logic_lines(),
        "statements elsewhere": {name for name, lines in statements().items() if lines & with_code},
    }
    results, totals = {}, Counter()
    for program, source in programs.items():
        gc.freeze()  # A collection then searches only what this program made.
        results[program] = real = executed(build, source)
        traced = traced_in(source) & set().union(*parts.values())
        for part, names in parts.items():
            totals[part, "both"] += len(names & traced & real)
            totals[part, "extra"] += len(names & traced - real)
            totals[part, "missed"] += len(names & real - traced)
        if traced != real:
            print(f"{program}: extra {sorted(traced - real)}, missed {sorted(real - traced)}")
    print(f"{len(programs)} programs")
    for part, names in parts.items():
        both, extra, missed = (totals[part, count] for count in ("both", "extra", "missed"))
        reached = names & set().union(*results.values())
        print(
            f"{part}: {len(reached)} of {len(names)} reached; {both + missed} executed, "
            f"{extra} extra, {missed} missed; "
            f"precision {both / (both + extra):.4f}, recall {both / (both + missed):.4f}"
        )
    return results


def record(path, results, compared):
    """Keep few programs for the tests, but one for any two places that ever run together."""
    seen, rows = set(), []
    for program in sorted(results, key=lambda program: -len(results[program] & compared)):
        names = sorted(results[program] & compared, key=lambda name: (len(name), name))
        if not (pairs := set(combinations_with_replacement(names, 2))) <= seen:
            seen |= pairs
            rows.append(" ".join([program, *names]) + "\n")
    path.write_text("".join(sorted(rows)))


def main(build, *paths):
    if paths:
        compare(build, {path.name: path.read_text() for path in paths}, traced_in_a_process)
    else:
        results = compare(build, matrix.programs(), traced_here)
        record(LINES, results, logic_lines())
        record(STATEMENTS, results, set(statements()))


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
