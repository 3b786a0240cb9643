"""The host's own thread state: its recursion depth, its top frame, and what is waiting to run.

Resuming one guest frame stacks several host frames, which must not use up the guest's recursion
limit. So none of them is counted. The guest's depth is noted on the way into the mirror, the mirror
is given ample room, and the host's count is set from the guest's depth on the way back out.
"""

import sys
from collections.abc import Callable
from typing import Any

from attrs import define, field

from internal.host.layout import OFFSETS, thread_state_address
from internal.host.memory import BYTES

_INT = 4
REMAINING, LIMIT, TRACING, WHAT_EVENT = [
    (offset - OFFSETS.py_recursion_remaining) // _INT
    for offset in (
        OFFSETS.py_recursion_remaining,
        OFFSETS.py_recursion_limit,
        OFFSETS.tracing,
        OFFSETS.what_event,
    )
]
"""Indexes into a thread's `counts`."""

ROOM = 28
"""The least that the host has left under a guest's frame, so that no opcode runs out half-way."""

_AMPLE = 100_000
"""What it has left inside the mirror, where throw() and close() recurse down a whole chain."""

type Entry = tuple[int, int]


def _own_field(offset: int, size: int) -> memoryview:
    """Some bytes of the calling thread's `PyThreadState`."""
    start = thread_state_address() + offset
    return BYTES[start : start + size]


def own_counts() -> memoryview:
    return _own_field(OFFSETS.py_recursion_remaining, _INT * (WHAT_EVENT + 1)).cast("i")


@define(eq=False, repr=False)
class HostThread:
    """Views into the `PyThreadState` of the thread that makes it."""

    counts: memoryview = field(init=False, factory=own_counts)
    pending: memoryview = field(init=False)
    """Item 0 is not zero while a signal, the collector or another thread is waiting."""
    monitoring_version: memoryview = field(init=False)
    """Item 0 changes whenever a tool starts or stops watching all code."""
    breaker: memoryview = field(init=False)
    """Item 0 is those two in one int, with `pending` in its low byte."""
    top: memoryview = field(init=False)
    """Item 0 is the address of the host frame that reads it."""
    depth: int = field(init=False, default=0)
    """How many frames deep the guest is. It is up to date only inside the mirror and the VM."""
    # Any: a `HostFrame`. These two belong to `stack.py`.
    linked: Any = field(init=False, default=None)
    """The topmost guest frame on the host's stack."""
    throw_anchor: int = field(init=False, default=0)
    """The anchor of the throw() that is in progress, or 0 while other code runs."""

    def __attrs_post_init__(self) -> None:
        self.pending = _own_field(OFFSETS.eval_breaker, 1)
        self.monitoring_version = _own_field(OFFSETS.eval_breaker + 1, _INT).cast("i")
        self.breaker = _own_field(OFFSETS.eval_breaker, _INT).cast("i")
        self.top = _own_field(OFFSETS.current_frame, 8).cast("q")

    def enter(self) -> Entry:
        """Note the depth of whoever called the calling function, and give that ample room."""
        counts, outer = self.counts, self.depth
        remaining, limit = counts[REMAINING], counts[LIMIT]
        own = limit - remaining
        if remaining <= limit:  # otherwise the mirror itself has run a finalizer
            self.depth = own - 2  # less this frame and the calling one
            if remaining < ROOM and limit - outer < ROOM:
                self.depth += ROOM - (limit - outer)  # that much of what is left was only lent
        if remaining < _AMPLE:
            counts[REMAINING] = _AMPLE
        return outer, own

    def leave(self, entry: Entry) -> None:
        """Undo `enter`. The guest may have changed the limit since."""
        self.depth, own = entry
        self.counts[REMAINING] = self.counts[LIMIT] - own


def unobserved[*Args, R](function: Callable[[*Args], R], *args: *Args) -> R:
    """Do some work of our own, with room even at the guest's limit, and tell no tool of it."""
    counts = own_counts()
    own = counts[LIMIT] - counts[REMAINING]
    counts[REMAINING] = max(counts[REMAINING], _AMPLE)
    counts[TRACING] += 1
    try:
        return function(*args)
    finally:
        counts[TRACING] -= 1
        counts[REMAINING] = counts[LIMIT] - own


def from_the_bottom[*Args, R](function: Callable[[*Args], R], *args: *Args) -> R:
    """Call one of our functions, so that what it calls is the first frame that counts."""
    counts = own_counts()
    own = counts[LIMIT] - counts[REMAINING]
    counts[REMAINING] = counts[LIMIT] + 1
    try:
        return function(*args)
    finally:
        counts[REMAINING] = counts[LIMIT] - own


_any_call_to_c = sys.is_finalizing


def handle_pending() -> BaseException | None:
    """Run what is waiting, as the host does after any call to C. Gives a signal handler's error."""
    try:
        _any_call_to_c()
    except BaseException as err:
        return err
    return None
