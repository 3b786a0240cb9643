"""The host's own thread state: its recursion depth, its top frame, and what is waiting to run.

Resuming one guest frame stacks several host frames, which must not use up the guest's recursion
limit. So none of them is counted. The guest's depth is noted on the way into the mirror, the mirror
is given ample room, and the host's count is set from the guest's depth on the way back out.
"""

import sys
from collections.abc import Callable

from attrs import define, field

from internal.host import memory
from internal.host.hiding import hide_module
from internal.host.memory import WORD

REMAINING, LIMIT, _HEADROOM, TRACING, WHAT_EVENT = range(5)
"""Indexes into `HostThread.counts`."""

ROOM = 24
"""The least that the host has left under a guest's frame, so that no opcode runs out half-way."""

_AMPLE = 100_000
"""What it has left inside the mirror, where throw() and close() recurse down a whole chain."""

type Entry = tuple[int, int]


@define(eq=False, repr=False, weakref_slot=False)
class HostThread:
    """Views into the `PyThreadState` of the thread that makes it."""

    address: int = field(init=False, factory=memory.thread_state_address)
    counts: memoryview = field(init=False)
    pending: memoryview = field(init=False)
    """Item 0 is not zero while a signal, the collector or another thread is waiting."""
    monitoring_version: memoryview = field(init=False)
    """Item 0 is zero until a tool first watches all code, and changes with what is watched."""
    top: int = field(init=False)
    """The word that holds the thread's top frame."""
    depth: int = field(init=False, default=0)
    """How many frames deep the guest is. It is up to date only inside the mirror and the VM."""

    def __attrs_post_init__(self) -> None:
        breaker = self.address + memory.THREAD_EVAL_BREAKER
        self.counts = memory.ints_at(self.address + memory.THREAD_COUNTS, 5)
        self.pending = memory.BYTES[breaker : breaker + 1]
        self.monitoring_version = memory.ints_at(breaker + 1)
        self.top = (self.address + memory.THREAD_CURRENT_FRAME) // WORD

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


def with_room[*Args, R](function: Callable[[*Args], R], *args: *Args) -> R:
    """Do some work of our own, which must not fail when the guest is at its limit."""
    counts = memory.ints_at(memory.thread_state_address() + memory.THREAD_COUNTS, 2)
    own = counts[LIMIT] - counts[REMAINING]
    counts[REMAINING] = max(counts[REMAINING], _AMPLE)
    try:
        return function(*args)
    finally:
        counts[REMAINING] = counts[LIMIT] - own


def unobserved[*Args, R](function: Callable[[*Args], R], *args: *Args) -> R:
    """The same, for work that calls a library. No debugger or profiler is told of it."""
    counts = memory.ints_at(memory.thread_state_address() + memory.THREAD_COUNTS, 5)
    counts[TRACING] += 1
    try:
        return with_room(function, *args)
    finally:
        counts[TRACING] -= 1


def from_the_bottom[*Args, R](function: Callable[[*Args], R], *args: *Args) -> R:
    """Call one of our functions, so that what it calls is the first frame that counts."""
    counts = memory.ints_at(memory.thread_state_address() + memory.THREAD_COUNTS, 2)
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


hide_module(__name__)
