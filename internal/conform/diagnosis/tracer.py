"""The process in which `coverage.py` runs scenarios on the mirror, one after another.

It reads `{name: program}` as JSON, and writes `[name, output, steps]` on a line for each.
"""

import gc
import io
import json
import os
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout

import vm
from internal.recorder.passages import passages
from internal.recorder.session import recording

MONITORING_TOOL = 2
"""The one that `monitor` in `scenarios/helpers.py` takes."""

namespaces: list[dict[str, object]] = []
"""Each scenario's globals. They are kept, as a module's are, so that its objects are not freed."""


@contextmanager
def isolated() -> Iterator[io.StringIO]:
    """Collect a scenario's output, and undo whatever it sets, which the next must not find."""
    gc.freeze()  # what earlier scenarios left must not be finalized in this one
    output, on_interrupt = io.StringIO(), signal.getsignal(signal.SIGINT)
    with redirect_stdout(output), redirect_stderr(io.StringIO()), warnings.catch_warnings():
        try:
            yield output
        finally:
            sys.settrace(None)
            sys.setprofile(None)
            sys.monitoring.free_tool_id(MONITORING_TOOL)
            sys.set_asyncgen_hooks(None, None)
            sys.set_coroutine_origin_tracking_depth(0)
            sys.unraisablehook = sys.__unraisablehook__
            signal.signal(signal.SIGINT, on_interrupt)


def run(name: str, program: str) -> None:
    namespaces.append({"__name__": "__main__"})
    vm.RunSource(program, f"{name}.py", namespaces[-1])


def in_running_order(programs: dict[str, str]) -> list[tuple[str, str]]:
    """An audit hook cannot be removed, and slows all that follows it."""
    return sorted(programs.items(), key=lambda item: "addaudithook" in item[1])


def main() -> None:
    for name, program in in_running_order(json.load(sys.stdin)):
        with isolated() as output, recording("lines") as events:
            run(name, program)
        steps = [step.c_lines for step in passages(events)]
        print(json.dumps([name, output.getvalue(), steps]), flush=True)
    os._exit(0)  # without finalizing what the scenarios left, which would print


if __name__ == "__main__":
    main()
