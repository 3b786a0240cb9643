"""Rewrite `suite/expected.toml` from real CPython: `python -m internal.conform.record [PYTHON]`."""

import os
import shlex
import sys

from internal.conform.catalog import EXPECTED, all_scenarios
from internal.conform.implementation import Implementation
from internal.conform.output import decode
from internal.conform.process import Limits
from internal.conform.results import run_scenarios

HEADER = "# What CPython prints. Written by `python -m internal.conform.record`; do not edit.\n"


def main(python: str = sys.executable) -> None:
    cpython = Implementation.parse(shlex.join([python, "-I"]))
    entries = [HEADER]
    for result in run_scenarios(cpython, all_scenarios(), Limits(60), os.process_cpu_count() or 1):
        name, finished = result.scenario.name, result.finished
        if finished.returncode:
            sys.exit(f"{name} {finished.ending()}:\n{decode(finished.stderr)}")
        entries.append(f"{name} = '''\n{result.actual}'''\n")
    EXPECTED.write_text("\n".join(entries), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
