"""The process in which `coverage.py` runs scenarios on the mirror.

It reads `{name: program}` as JSON, and writes `[name, output, steps]` on a line for each.
"""

import gc
import io
import json
import os
import signal
import sys
from contextlib import redirect_stderr, redirect_stdout

import vm
from internal.trace import passages, recording

TIMEOUT_SECONDS = 60


def trace(name: str, program: str) -> None:
    signal.alarm(TIMEOUT_SECONDS)
    gc.freeze()  # what earlier scenarios left must not be finalized in this one
    output = io.StringIO()
    namespace = {"__name__": "__main__"}  # it outlives the recording, as a real module's does
    with redirect_stdout(output), redirect_stderr(io.StringIO()), recording("lines") as events:
        vm.RunSource(program, f"{name}.py", namespace)
    steps = [step.c_lines for step in passages(events)]
    print(json.dumps([name, output.getvalue(), steps]), flush=True)


def trace_in_fork(name: str, program: str) -> None:
    if (child := os.fork()) == 0:
        trace(name, program)
        os._exit(0)
    if status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
        sys.exit(f"{name} ended with status {status}")


def main() -> None:
    programs = json.load(sys.stdin)
    with recording("lines"):
        pass  # the first recording instruments the mirror, for every fork to inherit
    for name, program in programs.items():
        # It takes a module to set a hook or a filter, which the next scenario must not find.
        (trace_in_fork if program.startswith("import ") else trace)(name, program)


if __name__ == "__main__":
    main()
