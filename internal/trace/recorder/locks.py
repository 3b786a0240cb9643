"""Keeps threads that share a generator from overtaking each other inside the mirror.

The C holds the GIL from its check of a frame's state until it has changed that state, and again
from a yield until the caller has its result. A hook that writes an event lets the GIL go. So over
those stretches a traced function holds the generator's own lock instead.
"""

from internal.trace.recorder.state import Call, Subject

PATIENCE = 2.0
"""Seconds. A finalizer that runs in such a stretch may wait for the thread that wants the lock."""


def take_turn(call: Call, subject: Subject) -> None:
    if call.turn is None and subject.lock.acquire(timeout=PATIENCE):
        call.turn = subject.lock


def end_turn(call: Call) -> None:
    lock, call.turn = call.turn, None
    if lock is not None:
        lock.release()
