"""Traces a program to its very end, for a page that can only be written afterwards.

The program runs in a child process. So the page gets the finalizers that run at exit, and is
written even if the program crashes or calls `os._exit`.
"""

import linecache
import os
import signal
import subprocess
import sys
import tempfile
from importlib.util import decode_source
from itertools import takewhile
from pathlib import Path
from typing import IO

from attrs import frozen

from internal.errors import UsageError
from internal.recorder.destination import STDERR
from internal.recorder.events import Event, parse_events
from internal.recorder.job import EVENTS, EXCEPTION, Job
from internal.recorder.places import file_name
from internal.runner.target import Target

SIGNAL_STATUS = 128
# `-c` puts the working directory on the path, and a `vm.py` or `json.py` there is the user's.
START_JOB = """\
import os, sys
if not sys.flags.safe_path:
    sys.path[0] = os.path.dirname(sys.executable)
from internal.recorder.job import run_job
raise run_job(sys.argv[1])
"""


@frozen
class Capture:
    title: str
    main_file: str | None
    events: list[Event]
    returncode: int
    """Negative if a signal ended the program."""
    exception: str | None
    """The description of the exception that ended it, which may be SystemExit."""
    traceback: str
    """What was printed about that exception, unless recording had stopped by then."""
    unsaved: dict[str, str]
    """Source that is in no file, by the name that its code has."""

    @property
    def status(self) -> int:
        """The program's exit status, as a shell gives it."""
        return self.returncode if self.returncode >= 0 else SIGNAL_STATUS - self.returncode

    def source(self, file: str) -> str | None:
        return self.unsaved.get(file) or "".join(linecache.getlines(file)) or None


def capture(job: Job) -> Capture:
    target = job.target
    source = target.source() if target.kind in ("code", "stdin") else None
    with tempfile.TemporaryDirectory(prefix="genmirror-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        job.save(folder)
        if isinstance(source, bytes):  # We have read stdin, and the child has yet to.
            (folder / "stdin").write_bytes(source)
            with (folder / "stdin").open("rb") as stdin:
                returncode = run_child(folder, stdin)
        else:
            returncode = run_child(folder, None)
        events = parse_events((folder / EVENTS).read_text(encoding="utf-8"))
        step, _, exception = (folder / EXCEPTION).read_text(encoding="utf-8").partition("\n")
    if not events:
        raise UsageError(f"tracing ended before the program began, with status {returncode}")
    unsaved = {} if source is None else {target.filename(): as_text(source)}
    printed = takewhile(lambda e: e.get("stream") == "stderr", events[int(step) :] if step else [])
    traceback = "".join(event["text"] for event in printed)
    return Capture(
        title(target), main_file(target), events, returncode, exception or None, traceback, unsaved
    )


def run_child(folder: Path, stdin: IO[bytes] | None) -> int:
    """A signal ends the program, and this process stays to write the page."""
    flags = subprocess._args_from_interpreter_flags()  # type: ignore[attr-defined]  # not in typeshed
    command = [sys.executable, *flags, "-c", START_JOB, str(folder)]
    with subprocess.Popen(command, stdin=stdin, close_fds=False) as child:

        def forward(number: int, frame: object) -> None:
            # A terminal sends Ctrl-C to both processes, and on Windows nothing else sends it.
            if number != signal.SIGINT or not (os.isatty(STDERR) or sys.platform == "win32"):
                child.send_signal(number)

        handlers = {
            number: signal.signal(number, forward) for number in (signal.SIGINT, signal.SIGTERM)
        }
        try:
            return child.wait()
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)


def title(target: Target) -> str:
    return {"script": target.name, "module": f"-m {target.name}"}.get(
        target.kind, target.filename()
    )


def main_file(target: Target) -> str | None:
    is_source = target.kind != "module" and not target.is_archive()
    return file_name(target.filename()) if is_source else None


def as_text(source: str | bytes) -> str:
    try:
        return source if isinstance(source, str) else decode_source(source)
    except SyntaxError, UnicodeError:  # The program's process has reported it.
        return ""
