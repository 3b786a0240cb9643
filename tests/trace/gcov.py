"""Compares the logic lines that a trace reports with those that real CPython executes.

    python -m tests.trace.gcov BUILD [PROGRAM...]

BUILD is a CPython 3.14.7 tree built for coverage, as docs/tracing.md describes. With no PROGRAM,
this goes through the matrix, and rewrites `matrix.lines` from what gcov says.
"""

import gc
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from functools import cache
from itertools import combinations_with_replacement
from pathlib import Path

from internal.trace import c_lines
from internal.xref.index import GENOBJECT, load_index
from tests.trace import matrix
from tests.trace.support import record_in_isolation, trace

RECORD = Path(__file__).with_name("matrix.lines")
LIBRARIES = "asyncio", "contextlib"
"""gcov counts their generators too, so they go on the mirror."""


def counts(build, source):
    with tempfile.TemporaryDirectory() as scratch:
        script = Path(scratch, "program.py")
        script.write_text(source)
        settings = {"GCOV_PREFIX": scratch, "GCOV_PREFIX_STRIP": str(len(build.parts))}
        command = [build / "python", "-S", script]
        subprocess.run(command, env=os.environ | settings, capture_output=True, timeout=60)
        Path(scratch, "genobject.gcno").symlink_to(build / "Objects/genobject.gcno")
        command = ["gcov", "--json-format", "--stdout", "genobject.gcda"]
        report = json.loads(subprocess.check_output(command, cwd=scratch))
    (file,) = [file for file in report["files"] if file["file"].endswith(GENOBJECT)]
    return Counter({line["line_number"]: line["count"] for line in file["lines"]})


@cache
def start_up_counts(build, imports):
    return counts(build, imports)


def executed_lines(build, source):
    """The logic lines that a program runs more often than start-up and its imports alone do."""
    imports = "\n".join(re.findall(r"^(?:import|from) .*", source, re.MULTILINE))
    ran = counts(build, source) - start_up_counts(build, imports)
    return load_index().logic_lines.intersection(ran)


def logic_lines(events):
    passed = {line for file, _, line in c_lines(events) if file == GENOBJECT}
    return passed & load_index().logic_lines


def traced_in_a_process(source):
    options = ["--level=lines", "--limit=0", *(f"--mirror={name}" for name in LIBRARIES)]
    with tempfile.TemporaryDirectory() as scratch:
        return logic_lines(trace(Path(scratch), source, *options)[1])


def traced_here(source):
    return logic_lines(record_in_isolation(source, "lines"))


def compare(build, programs, traced_lines):
    """Print each difference, then precision and recall. Returns each program's executed lines."""
    executed, agreed, reported = {}, 0, 0
    for name, source in programs.items():
        gc.freeze()  # so that a collection searches only what this program made
        executed[name] = real = executed_lines(build, source)
        traced = traced_lines(source)
        agreed, reported = agreed + len(traced & real), reported + len(traced)
        if traced != real:
            print(f"{name}: extra {sorted(traced - real)}, missed {sorted(real - traced)}")
    total = sum(map(len, executed.values()))
    print(f"{len(programs)} programs: {total} lines executed, {reported} traced, {agreed} in both")
    print(f"precision {agreed / reported:.4f}, recall {agreed / total:.4f}")
    return executed


def record(executed):
    """Keep few programs for the tests, but one for any two lines that ever run together."""
    seen, rows = set(), []
    for name in sorted(executed, key=lambda name: -len(executed[name])):
        lines = sorted(executed[name])
        if not (pairs := set(combinations_with_replacement(lines, 2))) <= seen:
            seen |= pairs
            rows.append(" ".join([name, *map(str, lines)]) + "\n")
    RECORD.write_text("".join(sorted(rows)))


def main(build, *paths):
    if paths:
        compare(build, {path.name: path.read_text() for path in paths}, traced_in_a_process)
    else:
        record(compare(build, matrix.programs(), traced_here))


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
