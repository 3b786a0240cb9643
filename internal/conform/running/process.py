"""Running a command that may hang, crash, flood its output or leave children behind."""

import os
import selectors
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum, auto
from threading import Event

from attrs import frozen

POLL_SECONDS = 0.05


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

    def ending(self) -> str:
        """How the process ended, to follow its name in a sentence."""
        if self.stopped is Stop.TIME:
            return f"was killed after {self.seconds:.1f} seconds"
        if self.stopped is Stop.OUTPUT:
            return f"was killed after {len(self.stdout):,} bytes of output"
        if self.returncode < 0:
            return f"died of signal {-self.returncode} ({signal.strsignal(-self.returncode)})"
        return f"exited with status {self.returncode}"


def exit_on_termination() -> None:
    """Unwind when a CI job is cancelled or the terminal closes, so that children are killed."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, lambda number, frame: sys.exit(128 + number))


def run_process(argv: Sequence[str], limits: Limits, cancel: Event | None = None) -> Finished:
    """Run a command in a process group of its own, and leave nothing of that group alive."""
    started = time.monotonic()
    with subprocess.Popen(
        argv,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # Unbuffered, so that what was printed before a hang or a crash shows where it happened.
        env={**os.environ, "PYTHONUNBUFFERED": "1"},
        start_new_session=True,
    ) as process:
        try:
            stdout, stderr, stopped = watch(process, limits, cancel or Event())
        finally:
            with suppress(ProcessLookupError, PermissionError):  # macOS gives the latter
                os.killpg(process.pid, signal.SIGKILL)
    return Finished(stdout, stderr, process.returncode, stopped, time.monotonic() - started)


def watch(
    process: subprocess.Popen[bytes], limits: Limits, cancel: Event
) -> tuple[bytes, bytes, Stop | None]:
    """Read until the process exits, even if a child of its own still holds the pipes."""
    assert process.stdout and process.stderr
    deadline = time.monotonic() + limits.seconds
    stdout, stderr = bytearray(), bytearray()
    stopped = None
    with selectors.DefaultSelector() as pipes:
        pipes.register(process.stdout, selectors.EVENT_READ, stdout)
        pipes.register(process.stderr, selectors.EVENT_READ, stderr)
        while stopped is None:
            exited = process.poll() is not None
            if not read_some(pipes, 0 if exited else POLL_SECONDS, process) and exited:
                break
            del stderr[limits.output_bytes :]  # a chatty log is no reason to stop
            if len(stdout) > limits.output_bytes:
                stopped = Stop.OUTPUT
            elif cancel.is_set():
                stopped = Stop.CANCELLED
            elif time.monotonic() > deadline:
                stopped = Stop.TIME
    return bytes(stdout[: limits.output_bytes]), bytes(stderr), stopped


def read_some(pipes: selectors.BaseSelector, wait: float, process: subprocess.Popen[bytes]) -> bool:
    """Add what has arrived to each pipe's buffer, and say whether anything had."""
    if not pipes.get_map():
        with suppress(subprocess.TimeoutExpired):
            process.wait(wait)
        return False
    ready = pipes.select(wait)
    for key, _ in ready:
        if chunk := os.read(key.fd, 65536):
            key.data.extend(chunk)
        else:
            pipes.unregister(key.fileobj)
    return bool(ready)
