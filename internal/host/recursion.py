"""Keeps the mirror's frames from using up the guest's recursion limit.

Resuming one guest frame stacks several host frames. They are refunded to the thread's count of
remaining depth while they run. Raising the limit instead would show, and is not per thread.
"""

from _thread import _local
from collections.abc import Callable

from internal.host import memory
from internal.host.hiding import hide_module

# The hidden frames from a guest's instruction to the next guest frame's, by the way in.
VIA_SEND = 4
"""The opcode's handler, EvalFrame, dispatch and run_block."""
VIA_NEXT = VIA_SEND + 3
"""And `__next__`, gen_iternext and GenSendEx."""
VIA_METHOD = VIA_SEND + 4
"""And `send`, GeneratorSend, gen_send_ex and GenSendEx."""


class _Thread(_local):
    def __init__(self) -> None:
        field = memory.ThreadState.py_recursion_remaining.offset
        self.remaining = memory.int_at(memory.thread_state_address() + field)


_thread = _Thread()


def remaining_depth() -> memoryview:
    """This thread's remaining depth, as item 0. Whoever adds to it takes the same off again."""
    return _thread.remaining


def uncounted[*Args, R](frames: int, function: Callable[[*Args], R], *args: *Args) -> R:
    """Call a function with some frames refunded. This call's own frame is one of them."""
    remaining = _thread.remaining
    remaining[0] += frames
    try:
        return function(*args)
    finally:
        remaining[0] -= frames


hide_module(__name__)
