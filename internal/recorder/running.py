"""The two ways to take a trace: of a block of code, or of a whole program."""

import atexit
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from internal.recorder.destination import notify
from internal.recorder.events import Event, Level, LevelName
from internal.recorder.session import Session
from internal.runner.launcher import launch
from internal.runner.target import Target


@contextmanager
def recording(
    level: LevelName = "events", limit: int = 0, only: str | None = None, views: bool = False
) -> Iterator[list[Event]]:
    """Collect the events of whatever runs on the mirror inside the block."""
    events: list[Event] = []
    session = Session(events.append, Level[level], limit, only, views)
    session.start()
    try:
        yield events
    finally:
        session.stop()


def trace_program(target: Target, session: Session) -> BaseException:
    """Launch a program. The trace goes on until the process ends, to see the last finalizers."""
    atexit.register(_at_exit, session)
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=session.stop)
    session.start()
    return launch(target)


def _at_exit(session: Session) -> None:
    session.reporter.stop_joining_output()
    only = session.subjects.only
    if only is not None and not session.subjects.has_followed:
        notify(f"--only {only}: the program made no generator or coroutine of that name")
