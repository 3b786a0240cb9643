"""Runs programs under the recorder, and writes what it saw as the replay's test data."""

import json
import marshal
import os
import re
import subprocess
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from attrs import evolve, frozen

from internal.errors import UsageError
from internal.mirror import ROOT
from internal.port.recorder.steps import Steps, shape, step_text

COVERING = Path(__file__).with_name("covering.txt")
"""The scenarios that are recorded. `tests/tools/port/choose_scenarios.py` writes their names."""
RARE_PATHS = Path(__file__).with_name("rare_paths.py")

# The first entry of sys.path is the working directory, which may well hold an `objects`.
START = (
    "import sys; sys.path[0] = sys.argv.pop(1); "
    "from internal.port.recorder.job import main; main(*sys.argv[1:])"
)
JOB = sys.executable, "-c", START, ROOT


@frozen
class Recorded:
    """The calls that one program made into the mirror."""

    name: str
    calls: tuple[Steps, ...]
    """The distinct ones."""
    made: int
    left_out: int
    """How many more never returned, or had a finalizer change a field under them."""

    @property
    def text(self) -> str:
        heading = f"version\t2\nprogram\t{re.sub(r'\s', ' ', self.name)}\t{self.made}\n"
        return heading + "".join(f"\n{''.join(map(step_text, call))}" for call in self.calls)


def record_covering_set(scenarios: Mapping[str, str]) -> list[Recorded]:
    """Of all the scenarios' programs, by name, record the few that go every way there is."""
    names = COVERING.read_text(encoding="utf-8").split()
    sources = {name: scenarios[name] for name in names if name in scenarios}
    sources[RARE_PATHS.stem] = RARE_PATHS.read_text(encoding="utf-8")
    return list(without_repeats(record_programs(sources)))


def record_programs(sources: Mapping[str, str]) -> list[Recorded]:
    """Record programs of our own, quietly, and in the same way whatever the environment."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    environment = {**kept, "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
    with TemporaryDirectory() as folder:
        result = Path(folder, "calls")
        process = subprocess.run(
            [*JOB, result],
            input=json.dumps(sources).encode(),
            capture_output=True,
            env=environment,
        )
        if not result.exists():
            last_words = process.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise UsageError(
                f"cannot record the scenarios: {last_words or 'nothing could be saved'}"
            )
        return read_result(result)


def record_script(script: Path, packages: Iterable[str] = ()) -> tuple[Recorded, int]:
    """Run a user's program as `genmirror run` would. Also gives its exit status."""
    with TemporaryDirectory() as folder:
        result = Path(folder, "calls")
        status = subprocess.run([*JOB, result, script, *packages]).returncode
        if not result.exists():
            raise UsageError(
                f"{script} ended abruptly, with status {status}, so none of it is recorded"
            )
        (recorded,) = read_result(result)
    if not recorded.calls:
        why = f"ended with status {status} before it ran a" if status else "ran no"
        raise UsageError(f"{script} {why} generator or coroutine, so there is nothing to record")
    return recorded, status


def read_result(path: Path) -> list[Recorded]:
    if isinstance(outcomes := marshal.loads(path.read_bytes()), str):
        raise UsageError(outcomes)
    return [
        Recorded(name, tuple(counts), sum(counts.values()), begun - sum(counts.values()))
        for name, begun, counts in outcomes
    ]


def without_repeats(programs: Iterable[Recorded]) -> Iterable[Recorded]:
    """Leaves out each call that differs from an earlier one only in its numbers."""
    seen: set[Steps] = set()
    for program in programs:
        shapes = {shape(call): call for call in reversed(program.calls)}
        yield evolve(program, calls=tuple(c for s, c in reversed(shapes.items()) if s not in seen))
        seen |= shapes.keys()
