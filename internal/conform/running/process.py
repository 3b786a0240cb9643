"""Running a command that may hang, crash, flood its output or leave children behind."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum, auto
from threading import Event, Thread

from attrs import frozen

from internal.conform.running.process_tree import process_tree

POLL_SECONDS = 0.05
DRAIN_SECONDS = 5
"""How long to wait for the end of a pipe. Only a child that left the tree can still hold it."""
FIRST_WINDOWS_FAULT = 0x80000000


class Stop(Enum):
    """Why a process was killed."""

    TIME = auto()
    OUTPUT = auto()
    CANCELLED = auto()


@frozen
class Limits:
    seconds: float
    output_bytes: int = 64 * 1024


@frozen
class Finished:
    stdout: bytes
    stderr: bytes
    returncode: int
    stopped: Stop | None
    seconds: float

    @property
    def is_clean(self) -> bool:
        return not (self.stopped or self.returncode)

    def ending(self) -> str:
        """How the process ended, to follow its name in a sentence."""
        if self.stopped is Stop.TIME:
            return f"was killed after {self.seconds:.1f} seconds"
        if self.stopped is Stop.OUTPUT:
            return f"was killed after {len(self.stdout):,} bytes of output"
        if self.returncode < 0:
            return f"died of signal {-self.returncode} ({signal.strsignal(-self.returncode)})"
        if self.returncode >= FIRST_WINDOWS_FAULT:
            return f"exited with status 0x{self.returncode:X}"
        return f"exited with status {self.returncode}"


class Capture(Thread):
    """Keeps the start of what comes down a pipe. It is a thread since Windows cannot poll one."""

    def __init__(self, limit: int) -> None:
        super().__init__(daemon=True)
        self.limit = limit
        self.data = bytearray()
        self.overflowed = False
        self.read_end, self.write_end = os.pipe()
        self.start()

    def run(self) -> None:
        with open(self.read_end, "rb", buffering=0) as pipe:
            while chunk := pipe.read(65536):
                room = self.limit - len(self.data)
                self.data += chunk[:room]
                self.overflowed |= len(chunk) > room

    def finish(self) -> bytes:
        self.join(DRAIN_SECONDS)
        return bytes(self.data)


def exit_on_termination() -> None:
    """Unwind when a CI job is cancelled or the terminal closes, so that children are killed."""
    if sys.platform != "win32":  # where the system kills them for us
        for number in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) is signal.SIG_DFL:
                signal.signal(number, lambda number, frame: sys.exit(128 + number))


def environment() -> dict[str, str]:
    """Unbuffered, so that what was printed before a hang or a crash shows where it happened."""
    utf8 = {"PYTHONIOENCODING": "utf-8"} if sys.platform == "win32" else {}
    return {**utf8, **os.environ, "PYTHONUNBUFFERED": "1"}


def run_process(argv: Sequence[str], limits: Limits, cancel: Event | None = None) -> Finished:
    """Run a command, then kill what it started, except for a process that has left its group."""
    started = time.monotonic()
    stdout, stderr = Capture(limits.output_bytes), Capture(limits.output_bytes)
    with process_tree(argv, environment(), stdout.write_end, stderr.write_end) as process:
        stopped = wait(process, stdout, started + limits.seconds, cancel or Event())
    seconds = time.monotonic() - started
    printed, logged = stdout.finish(), stderr.finish()
    stopped = Stop.OUTPUT if stdout.overflowed else stopped
    return Finished(printed, logged, process.returncode, stopped, seconds)


def wait(
    process: subprocess.Popen[bytes], stdout: Capture, deadline: float, cancel: Event
) -> Stop | None:
    """Until the process exits, or there is a reason to stop it. A long log is no such reason."""
    while process.poll() is None:
        if stdout.overflowed:
            return Stop.OUTPUT
        if cancel.is_set():
            return Stop.CANCELLED
        if time.monotonic() > deadline:
            return Stop.TIME
        if stdout.is_alive():
            stdout.join(POLL_SECONDS)  # the end of the pipe is the quickest news of an exit
        else:
            with suppress(subprocess.TimeoutExpired):
                process.wait(POLL_SECONDS)
    return None
