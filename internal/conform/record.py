"""Rewrite `expected.toml` from CPython: `python -m internal.conform.record [PYTHON]`."""

import os
import sys

from internal.conform.running.implementation import Implementation
from internal.conform.running.output import decode
from internal.conform.running.process import Limits
from internal.conform.running.results import run_scenarios
from internal.files import replace_file
from internal.scenarios.catalog import EXPECTED, all_scenarios

HEADER = "# What CPython prints. `python -m internal.conform.record` writes this file.\n"


def main(python: str = sys.executable) -> None:
    cpython = Implementation("CPython", (python, "-I"))
    entries = [HEADER]
    for result in run_scenarios(cpython, all_scenarios(), Limits(60), os.process_cpu_count() or 1):
        name, finished = result.scenario.name, result.finished
        if not finished.is_clean:
            sys.exit(f"{name} {finished.ending()}:\n{decode(finished.stderr)}")
        entries.append(f"{name} = '''\n{result.actual}'''\n")
    replace_file(EXPECTED, "\n".join(entries).encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
