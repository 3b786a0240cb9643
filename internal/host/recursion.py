"""Keeps the mirror's frames from using up the guest's recursion limit.

Resuming one guest frame stacks several host frames. They are refunded to the thread's count of
remaining depth while they run. Raising the limit instead would show, and is not per thread.
"""

from _thread import _local
from collections.abc import Callable

from internal.host import memory
from internal.host.hiding import hide_module

VIA_SEND = 2
"""The frames that resuming costs besides the guest's own: SEND's handler, and EvalFrame."""

VIA_SLOT = 5
"""Through `send` they are the slot, GeneratorSend, gen_send_ex, GenSendEx and EvalFrame."""

VIA_METHOD = 3
"""From SEND to a delegate's `send`: the handler, uncounted and PyObject_CallMethodOneArg."""

SLACK = 50
"""Enough for any of the VM's own work, which must not fail when the guest is at its limit."""

RESERVE = 8
"""A frame is refused this far short of the limit, so that no handler runs out half-way."""


class _Depth(_local):
    remaining: memoryview
    """This thread's remaining depth, as item 0. Whoever adds to it takes the same off again."""

    def __init__(self) -> None:
        field = memory.ThreadState.py_recursion_remaining.offset
        self.remaining = memory.int_at(memory.thread_state_address() + field)


depth = _Depth()


def uncounted[*Args, R](frames: int, function: Callable[[*Args], R], *args: *Args) -> R:
    """Call a function with some frames refunded. This call's own frame is one of them."""
    remaining = depth.remaining
    remaining[0] += frames
    try:
        return function(*args)
    finally:
        remaining[0] -= frames


def guarded[*Args](
    frames: int, function: Callable[[*Args], tuple[object, BaseException | None]], *args: *Args
) -> tuple[object, BaseException | None]:
    """`uncounted` for a mirrored function whose caller has a state to restore.

    Such a function raises only when a signal or the host's own limit interrupts it.
    """
    try:
        return uncounted(frames + 1, function, *args)
    except BaseException as err:
        return None, err


hide_module(__name__)
