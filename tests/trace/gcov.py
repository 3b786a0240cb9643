"""Asks real CPython which logic lines of genobject.c a program executes.

    python -m tests.trace.gcov BUILD > tests/trace/matrix.lines

BUILD is a CPython 3.14.7 tree built for coverage, as docs/tracing.md describes.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

from internal.xref.index import GENOBJECT, load_index
from tests.trace import matrix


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
    imports = "\n".join(re.findall(r"^import .*", source, re.MULTILINE))
    ran = counts(build, source) - start_up_counts(build, imports)
    return load_index().logic_lines.intersection(ran)


def main(build):
    """Print one program for each distinct set of lines."""
    seen = set()
    for name, source in matrix.programs().items():
        if (lines := executed_lines(build, source)) not in seen:
            seen.add(lines)
            print(name, *sorted(lines))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
