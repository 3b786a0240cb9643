"""Runs `genmirror` in a process of its own, as a user does."""

import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

from internal.trace import parse_events

ROOT = Path(__file__).parents[2]
COMMAND = [str(Path(sys.executable).with_name("genmirror"))]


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


def named(events, *names):
    return [event for event in events if event["event"] in names]
