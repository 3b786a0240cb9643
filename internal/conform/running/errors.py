"""Picking out of what a process wrote the one line that says why it died."""

import re

from internal.conform.running.output import decode, display, without_addresses
from internal.conform.running.process import FIRST_WINDOWS_FAULT, Finished, Stop

TRACEBACK = "Traceback (most recent call last):"
PANIC = re.compile(r"^(?:panic:|fatal error:|thread .* panicked at) .*", re.MULTILINE)
"""As Go or Rust reports one."""
GO_FRAME = re.compile(r"^\t(?!.*/src/runtime/).*/([^/\n]+\.go:\d+)", re.MULTILINE)
EXCEPTION = re.compile(r"^(?:Exception )?((?:\w+\.)*[A-Z]\w*[a-z](?:: .*|$))", re.MULTILINE)
UNSUPPORTED = re.compile(r"(?:.*:\d+: )?unsupported: (\S.*)")
"""How an implementation says that it lacks a feature, perhaps after a file and a line."""
SCRIPT = re.compile(r"[^\s'\"(]*\.py\b")


def error_log(finished: Finished) -> str:
    """A traceback at the end of its standard output, as on MicroPython, or its standard error."""
    traceback = decode(finished.stdout).partition(TRACEBACK)[2]
    return (traceback or decode(finished.stderr)).strip()


def refusal(finished: Finished) -> str | None:
    """What a process says that it lacks, if that is why it exited."""
    last_line = decode(finished.stderr).rstrip().rpartition("\n")[2]
    is_own_exit = 0 < finished.returncode < FIRST_WINDOWS_FAULT and not finished.stopped
    found = UNSUPPORTED.fullmatch(last_line)
    return display(f"{found[1]}\n") if found and is_own_exit else None


def last_error(finished: Finished) -> str:
    """Why a process died. Addresses and file names are left out, so that like errors are equal."""
    if finished.stopped is Stop.TIME:
        return "a timeout"
    log = error_log(finished)
    if finished.stopped or not log:
        return f"no message: it {finished.ending()}"
    if panic := PANIC.search(log):
        frame = GO_FRAME.search(log, panic.end())
        error = f"{panic[0]} ({frame[1]})" if frame else panic[0]
    else:
        error = (EXCEPTION.findall(log) or log.splitlines())[-1]
    return display(SCRIPT.sub("SCRIPT", without_addresses(error)) + "\n")
