"""Keeps threads that share a generator from overtaking each other inside the mirror.

The C holds the GIL from its check of a frame's state until it has changed that state, and again
from a yield until the caller has its result. A hook that writes an event lets the GIL go. So over
those stretches a traced call or operation holds the generator's own lock instead.
"""

from internal.recorder.state import Call, Operation, Subject

LOCK_TIMEOUT_SECONDS = 2.0
"""A finalizer that runs in such a stretch may wait for the thread that wants the lock."""


def lock(holder: Call | Operation, subject: Subject) -> None:
    if holder.lock is None and subject.lock.acquire(timeout=LOCK_TIMEOUT_SECONDS):
        holder.lock = subject.lock


def unlock(holder: Call | Operation) -> None:
    held, holder.lock = holder.lock, None
    if held is not None:
        held.release()
