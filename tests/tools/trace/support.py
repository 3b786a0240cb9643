"""Takes traces: with `genmirror` in a process of its own, as a user does, or in this process."""

import gc
import os
import subprocess
import sys
import warnings
from pathlib import Path
from textwrap import dedent

import vm
from internal.recorder.events import parse_events
from internal.recorder.session import recording
from tests.support.commands import GENMIRROR

ROOT = Path(__file__).parents[3]
COMMAND = [str(GENMIRROR)]


def environment(directory):
    """No C is at hand, whatever this machine has."""
    variables = {k: v for k, v in os.environ.items() if k not in ("GENMIRROR_CPYTHON", "NO_COLOR")}
    return variables | {"XDG_CACHE_HOME": str(directory), "TERM": "xterm"}


def genmirror(directory, *arguments, variables=(), **options):
    return subprocess.run(
        [*COMMAND, *arguments],
        cwd=directory,
        env=environment(directory) | dict(variables),
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        **options,
    )


def save(directory, source, name="program.py"):
    (directory / name).write_text(dedent(source).lstrip("\n"), encoding="utf-8")
    return name


def trace(directory, source, *options):
    """The finished process, and the events that it wrote."""
    arguments = "--format", "jsonl", "-o", "trace.jsonl", *options, save(directory, source)
    process = genmirror(directory, "trace", *arguments)
    return process, parse_events((directory / "trace.jsonl").read_text())


def record_in_isolation(source, level, **options):
    """Quicker than a process. The hooks, filters and garbage that a program leaves end here."""
    hooks, unraisablehook = sys.get_asyncgen_hooks(), sys.unraisablehook
    sys.unraisablehook = lambda unraisable: None
    try:
        with warnings.catch_warnings(record=True), recording(level, **options) as events:
            vm.RunSource(source).clear()
            gc.collect()
    finally:
        sys.unraisablehook = unraisablehook
        sys.set_asyncgen_hooks(*hooks)
        sys.set_coroutine_origin_tracking_depth(0)
    return events


def named(events, *names):
    return [event for event in events if event["event"] in names]
