"""Compares the C that a trace reports with the C that real CPython executes.

    python -m tests.slow.trace.gcov BUILD [--all | PROGRAM...]

BUILD is a CPython 3.14.7 tree built for coverage, as the manual describes. With no PROGRAM,
this rewrites `matrix.lines` and `matrix.statements`. It runs the programs of the matrix that
`matrix.lines` names, or with --all, first chooses those again from the whole matrix.
"""

import gc
import sys
import tempfile
from collections import Counter
from functools import cache
from itertools import combinations_with_replacement
from pathlib import Path

from attrs import frozen

from internal.cpython.index import BYTECODES, GENOBJECT, load_index
from internal.mirror import load_mirror
from tests.slow.trace import matrix
from tests.slow.trace.gcov_build import executed_lines, lines_with_code
from tests.tools.trace.support import named, record_in_isolation, trace

LIBRARIES = "asyncio", "contextlib"
"""gcov counts their generators too, so they go on the mirror."""
OTHER_FILES = (
    BYTECODES,
    "Objects/frameobject.c",
    "Python/_warnings.c",
    "Python/ceval.c",
    "Python/errors.c",
    "Python/intrinsics.c",
)
RUN_BY_EVERY_FUNCTION = {
    "_PyEval_EvalFrameDefault",
    "_PyEval_FrameClearAndPop",
    "_CHECK_PEP_523",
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
WITH_CODE = "lines-with-code"
"""The row of a record that lists the lines that gcov can count at all."""


def names(file, lines):
    """`391` is a line of genobject.c, and `bytecodes:1301` is one of another file."""
    prefix = "" if file == GENOBJECT else f"{Path(file).stem}:"
    return tuple(f"{prefix}{line}" for line in sorted(lines))


@frozen
class Measure:
    title: str
    files: tuple[str, ...]
    record: Path
    """Where gcov's answers are kept for the tests."""
    statements: set[tuple[str, ...]]
    """What is compared, each as the names of its lines."""
    lines: set[str]
    """The lines that are recorded. They do not depend on where the anchors stand."""

    def among(self, lines):
        return {names(file, [line])[0] for file, line in lines} & self.lines

    def recorded(self):
        rows = [row.split() for row in self.record.read_text().splitlines()]
        return {program: set(lines) for program, *lines in rows}

    def executed(self, with_code, ran):
        """A statement counts as run when the first of its lines that compile to any code does."""
        return {lines for lines in self.statements if first_among(with_code, lines) in ran}

    def reported(self, with_code, events):
        found = set()
        for event in named(events, "c_line"):
            lines = names(event["c_file"], event["c_lines"])
            found.update(zip(lines) if event["c_file"] == GENOBJECT else [lines])
        return {lines for lines in found & self.statements if first_among(with_code, lines)}


def first_among(wanted, lines):
    return next((line for line in lines if line in wanted), None)


def logic_lines():
    lines = names(GENOBJECT, load_index().files[GENOBJECT].logic_lines)
    record = Path(__file__).with_name("matrix.lines")
    return Measure("logic lines of genobject.c", (GENOBJECT,), record, set(zip(lines)), set(lines))


def other_statements():
    statements, lines = set(), set()
    for function in load_mirror().functions:
        if function.c_file in OTHER_FILES:
            file = load_index().files[function.c_file]
            shared = [file.symbols[name] for name in RUN_BY_EVERY_FUNCTION & file.symbols.keys()]
            own = set().union(*file.extent(file.symbols[function.c_symbol]))
            own = own.difference(*(symbol.lines for symbol in shared))
            lines.update(names(function.c_file, own))
            anchored = [a.c_lines for a in function.anchors if own.issuperset(a.c_lines)]
            statements.update(names(function.c_file, c_lines) for c_lines in anchored)
    record = Path(__file__).with_name("matrix.statements")
    return Measure("statements elsewhere", OTHER_FILES, record, statements, lines)


LINES, STATEMENTS = logic_lines(), other_statements()


@cache
def traced_in_a_process(source):
    options = ["--level=lines", "--limit=0", *(f"--mirror={name}" for name in LIBRARIES)]
    with tempfile.TemporaryDirectory() as scratch:
        return trace(Path(scratch), source, *options)[1]


def traced_here(source):
    return record_in_isolation(source, "lines")


def compare(build, measure, programs, events_of):
    """Print each difference, then precision and recall. Returns the lines that each program ran."""
    with_code = measure.among(lines_with_code(build, measure.files))
    results, total = {}, Counter()
    for program, source in programs.items():
        gc.freeze()  # A collection then searches only what this program made.
        results[program] = measure.among(executed_lines(build, source, measure.files))
        real = measure.executed(with_code, results[program])
        traced = measure.reported(with_code, events_of(source))
        total.update(executed=len(real), traced=len(traced), both=len(traced & real))
        if traced != real:
            extra, missed = (sorted(s[0] for s in part) for part in (traced - real, real - traced))
            print(f"{program}: extra {extra}, missed {missed}")
    reached = measure.executed(with_code, set().union(*results.values()))
    executed, traced, both = total["executed"], total["traced"], total["both"]
    print(
        f"{measure.title}: {len(programs)} programs reach {len(reached)} of "
        f"{len(measure.executed(with_code, with_code))}; "
        f"{executed} executed, {traced - both} extra, {executed - both} missed; "
        f"precision {both / traced:.4f}, recall {both / executed:.4f}"
    )
    return results


def record(build, measure, programs):
    """Keep few programs for the tests, but one for any two lines that ever run together."""
    results = compare(build, measure, programs, traced_here)
    seen, kept = set(), {program: results[program] for program in matrix.opcode_programs()}
    kept[WITH_CODE] = measure.among(lines_with_code(build, measure.files))
    for program in sorted(results, key=lambda program: -len(results[program])):
        if not (pairs := set(combinations_with_replacement(sorted(results[program]), 2))) <= seen:
            seen |= pairs
            kept[program] = results[program]
    rows = [
        " ".join([program, *sorted(lines, key=lambda name: (len(name), name))]) + "\n"
        for program, lines in sorted(kept.items())
    ]
    measure.record.write_text("".join(rows))


def kept_programs():
    kept = LINES.recorded().keys() | matrix.opcode_programs().keys()
    return {name: source for name, source in matrix.programs().items() if name in kept}


def main(build, *arguments):
    build = Path(build).resolve()
    if arguments in ((), ("--all",)):
        record(build, LINES, matrix.programs() if arguments else kept_programs())
        record(build, STATEMENTS, kept_programs())
    else:
        programs = {Path(path).name: Path(path).read_text() for path in arguments}
        compare(build, LINES, programs, traced_in_a_process)
        compare(build, STATEMENTS, programs, traced_in_a_process)


if __name__ == "__main__":
    main(*sys.argv[1:])
