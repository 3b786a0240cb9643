"""Running a program under `python` and under `genmirror run`."""

import os
import re
import subprocess
import sys
from pathlib import Path
from shutil import which
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
GENMIRROR = Path(which("genmirror", path=os.path.dirname(sys.executable)) or which("genmirror"))


class Outcome(NamedTuple):
    status: int
    stdout: str
    stderr: str


def outcome(*command, cwd=None, stdin="", env=None):
    done = subprocess.run(
        command,
        cwd=cwd,
        input=stdin,
        env=os.environ | (env or {}),
        capture_output=True,
        text=True,
        timeout=120,
    )
    streams = [re.sub(r"0x[0-9a-f]{6,}", "0x...", text) for text in (done.stdout, done.stderr)]
    return Outcome(done.returncode, *streams)


def python(*args, **options):
    return outcome(sys.executable, *args, **options)


def genmirror_run(*args, **options):
    return outcome(GENMIRROR, "run", *args, **options)
