"""Runs a program on a CPython that was built for coverage, and counts each line of its C."""

import io
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path
from unittest.mock import patch

from internal.cpython.index import BYTECODES

GENERATED = "Python/generated_cases.c.h"


def executed_lines(build, source, files):
    """The lines of `files` that a program runs more often than start-up and its imports do."""
    imports = "\n".join(re.findall(r"^(?:import|from) .*", source, re.MULTILINE))
    return set(counts(build, source, files) - start_up_counts(build, imports, files))


def lines_with_code(build, files):
    return set(start_up_counts(build, "", files))


@cache
def start_up_counts(build, imports, files):
    return counts(build, imports, files)


def counts(build, source, files):
    """By file and line. The opcodes are compiled as a part of ceval.c."""
    with tempfile.TemporaryDirectory() as scratch:
        script = Path(scratch, "program.py")
        script.write_text(source)
        settings = {"GCOV_PREFIX": scratch, "GCOV_PREFIX_STRIP": str(len(build.parts))}
        command = [build / "python", "-S", script]
        subprocess.run(command, env=os.environ | settings, capture_output=True, timeout=60)
        notes = [(build / file).with_suffix(".gcno") for file in files if file != BYTECODES]
        for path in notes:
            Path(scratch, path.name).symlink_to(path)
        command = ["gcov", "--json-format", "--stdout", *(f"{path.stem}.gcda" for path in notes)]
        reports = subprocess.check_output(command, cwd=scratch).splitlines()
    found = Counter()
    for file in (file for report in reports for file in json.loads(report)["files"]):
        for line in file["lines"]:
            if file["file"] == GENERATED:
                for origin in origins(build).get(line["line_number"], ()):
                    found[BYTECODES, origin] += line["count"]
            elif file["file"] in files:
                found[file["file"], line["line_number"]] += line["count"]
    return found


class LineCounter(io.StringIO):
    line = 1

    def write(self, text):
        self.line += text.count("\n")
        return super().write(text)


@cache
def origins(build):
    """For each line of the generated eval loop, the lines of bytecodes.c that its tokens are from.

    The generator's own `#line` directives will not do: they also number the code that it adds.
    """
    with patch.object(sys, "path", [str(build / "Tools/cases_generator"), *sys.path]):
        import tier1_generator as generator
    output, found = LineCounter(), {}
    set_position = generator.CWriter.set_position

    def note_origin(writer, token):
        set_position(writer, token)
        if writer.out is output:
            found.setdefault(output.line, set()).add(token.line)

    sources = [str(build / BYTECODES)]
    with patch.object(generator.CWriter, "set_position", note_origin):
        generator.generate_tier1(sources, generator.analyze_files(sources), output, False)
    assert output.getvalue() == (build / GENERATED).read_text()
    return found
