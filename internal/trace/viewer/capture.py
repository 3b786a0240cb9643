"""Traces a program to its very end, for a page that can only be written afterwards.

The program runs in a forked process. So the page gets the finalizers that run at exit, and is
written even if the program crashes or calls `os._exit`.
"""

import linecache
import os
import signal
import sys
import tempfile
from importlib.util import decode_source

from attrs import frozen

from internal.runner import Target
from internal.trace.events import Event, Level, parse_events
from internal.trace.recorder.places import Places
from internal.trace.recorder.running import trace_program
from internal.trace.recorder.session import Session
from internal.trace.writers import STDERR, Writer

SIGNAL_STATUS = 128


@frozen
class Capture:
    title: str
    main_file: str | None
    events: list[Event]
    status: int
    """The program's exit status, as a shell gives it."""
    unsaved: dict[str, str]
    """Source that is in no file, by the name that its code has."""

    def source(self, file: str) -> str | None:
        return self.unsaved.get(file) or "".join(linecache.getlines(file)) or None


def capture(target: Target, level: Level, limit: int, only: str | None) -> Capture | BaseException:
    """Returns twice, like `fork`: in the program's process, with what `launch` returned."""
    unsaved = _unsaved_source(target)
    with tempfile.TemporaryFile() as log:
        if not (child := os.fork()):
            writer = Writer(os.dup(log.fileno()))
            log.close()
            return trace_program(target, Session(writer, level, limit, only, views=True))
        status = _wait_for(child)
        log.seek(0)
        events = parse_events(log.read().decode())
    title = {"script": target.name, "module": f"-m {target.name}"}.get(target.kind)
    is_source = target.kind != "module" and not target.is_archive()
    main_file = Places().file(target.filename()) if is_source else None
    return Capture(title or target.filename(), main_file, events, status, unsaved)


def _unsaved_source(target: Target) -> dict[str, str]:
    if target.kind not in ("code", "stdin"):
        return {}
    source = target.source()
    if isinstance(source, str):
        return {target.filename(): source}
    with tempfile.TemporaryFile() as copy:  # for the program's process to read again
        copy.write(source)
        copy.seek(0)
        os.dup2(copy.fileno(), sys.stdin.fileno())
    try:
        return {target.filename(): decode_source(source)}
    except SyntaxError, UnicodeError:  # which the program's process is about to report
        return {}


def _wait_for(child: int) -> int:
    """A signal ends the program, and this process stays to write the page."""

    def forward(number: int, frame: object) -> None:
        if number != signal.SIGINT or not os.isatty(STDERR):  # a terminal signals both itself
            os.kill(child, number)

    handlers = {
        number: signal.signal(number, forward) for number in (signal.SIGINT, signal.SIGTERM)
    }
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    for number, handler in handlers.items():
        signal.signal(number, handler)
    return status if status >= 0 else SIGNAL_STATUS - status
