"""The process in which programs are recorded. `internal.port.recordings` starts it.

It leaves `(name, calls begun, {steps: count})` for each program in the file that it is given, or
else the message of a `UsageError`.
"""

import atexit
import gc
import json
import marshal
import os
import sys
import warnings
from contextlib import suppress
from pathlib import Path

import vm
from internal.errors import UsageError
from internal.files import replace_file
from internal.gogen.program import read_program
from internal.port.recorder.calls import Recording
from internal.port.recorder.rewriting import instrument
from internal.port.recorder.steps import Steps
from internal.runner.launcher import launch
from internal.runner.target import Target

type Outcome = tuple[str, int, dict[Steps, int]]


def take(recording: Recording, name: str) -> Outcome:
    outcome = name, recording.begun, recording.counts
    recording.begun, recording.counts = 0, {}
    return outcome


def leave(destination: Path, result: list[Outcome] | str) -> None:
    """Write the whole result or, if the disk has no room for it, a message that says so."""
    try:
        replace_file(destination, marshal.dumps(result))
    except UsageError as error:
        with suppress(UsageError):
            replace_file(destination, marshal.dumps(f"cannot save the recording: {error}"))


def record_programs(destination: Path) -> None:
    """Record each of `{name: source}`, which is read from standard input."""
    recording, outcomes = instrument(read_program()), []
    gc.disable()  # When it runs depends on all that this process has done so far.
    gc.freeze()
    for name, source in json.load(sys.stdin).items():
        with warnings.catch_warnings():
            vm.RunSource(source, f"{name}.py", {"__name__": "__main__"})
            gc.collect()
        sys.set_asyncgen_hooks(None, None)
        sys.set_coroutine_origin_tracking_depth(0)
        outcomes.append(take(recording, name))
    leave(destination, outcomes)


def record_script(destination: Path, script: str, *packages: str) -> None:
    def save() -> None:
        if os.getpid() == process:  # and not a fork that the program has made
            leave(destination, [take(recording, Path(script).name)])

    process = os.getpid()
    atexit.register(save)
    recording = instrument(read_program())
    try:
        ending = launch(Target("script", script, (), packages))
    except UsageError as error:  # The program has not started.
        atexit.unregister(save)
        leave(destination, str(error))
        return
    raise ending


def main(destination: str, *script_and_packages: str) -> None:
    if script_and_packages:
        record_script(Path(destination), *script_and_packages)
    else:
        record_programs(Path(destination))
