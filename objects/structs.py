"""The structs of generators (PEP 255), coroutines (PEP 492) and async generators (PEP 525).

The C gives the three the same fields and casts between them. Here too they share their fields,
under the generator's names.

Throughout the mirror, gh-N is issue N of github.com/python/cpython, and bpo-N is issue N of
bugs.python.org. An oddity is one that a port must copy, unless its comment says otherwise.
"""

from enum import Enum, IntEnum
from typing import TYPE_CHECKING

from attrs import define

from objects.runtime import Error, OrNull, struct

if TYPE_CHECKING:
    from objects.frame import Frame


# CPython: Include/internal/pycore_frame.h:46 PyFrameState
class FrameState(IntEnum):
    """Where a generator is in its life. The C compares these by order, so the numbers matter."""

    FRAME_CREATED = -3  # C:47
    FRAME_SUSPENDED = -2  # C:48
    FRAME_SUSPENDED_YIELD_FROM = -1  # C:49
    FRAME_EXECUTING = 0  # C:50
    FRAME_COMPLETED = 1  # C:51
    FRAME_CLEARED = 4  # C:52


FRAME_CREATED = FrameState.FRAME_CREATED
FRAME_SUSPENDED = FrameState.FRAME_SUSPENDED
FRAME_SUSPENDED_YIELD_FROM = FrameState.FRAME_SUSPENDED_YIELD_FROM
FRAME_EXECUTING = FrameState.FRAME_EXECUTING
FRAME_COMPLETED = FrameState.FRAME_COMPLETED
FRAME_CLEARED = FrameState.FRAME_CLEARED


# CPython: Include/internal/pycore_frame.h:55 FRAME_STATE_SUSPENDED
def FRAME_STATE_SUSPENDED(state: FrameState) -> bool:
    """Whether the frame stands at a yield, its own or a delegate's."""
    return state is FRAME_SUSPENDED or state is FRAME_SUSPENDED_YIELD_FROM  # C:55


# CPython: Include/internal/pycore_frame.h:56 FRAME_STATE_FINISHED
def FRAME_STATE_FINISHED(state: FrameState) -> bool:
    """Whether the frame will never run again."""
    return state is FRAME_COMPLETED or state is FRAME_CLEARED  # C:56


# CPython: Include/cpython/pystate.h:37 _PyErr_StackItem
@struct
class ErrStackItem:
    """The exception that one generator, or a thread, is handling.

    Each generator has its own, so that an `except` block can stay open across a `yield` without
    the caller seeing it (bpo-25612). A running generator's item is on top of its caller's.
    """

    exc_value: Error  # C:51
    previous_item: ErrStackItem | None  # C:53


# CPython: Include/internal/pycore_interpframe_structs.h:76 _PyGenObject
@define(eq=False, repr=False, init=False, getstate_setstate=False)
class PyGenObject:
    """A frame that outlives its call, and what it needs to be resumed."""

    gi_name: object  # C:64
    gi_qualname: object  # C:66
    gi_exc_state: ErrStackItem  # C:67
    gi_frame_state: FrameState  # C:73
    gi_iframe: Frame  # C:74


# ours: the C tells a generator from the other two by its type object alone
class Generator(PyGenObject):
    """What calling a function that has a `yield` makes."""

    __slots__ = ()


# CPython: Include/internal/pycore_interpframe_structs.h:81 _PyCoroObject
@struct
class Coroutine(PyGenObject):
    """What calling an `async def` function makes."""

    cr_origin_or_finalizer: OrNull  # C:68
    """Where it was made, if origins are being tracked."""


# CPython: Include/internal/pycore_interpframe_structs.h:85 _PyAsyncGenObject
@struct
class AsyncGenerator(PyGenObject):
    """What calling an `async def` function that has a `yield` makes."""

    ag_origin_or_finalizer: OrNull  # C:68
    """The finalizer hook that was in force when it was first used."""
    ag_hooks_inited: bool  # C:69
    ag_closed: bool  # C:70
    """Set when aclose() starts, and when an awaitable meets StopAsyncIteration or GeneratorExit.

    So a body that simply returns sets it too, and one that fails with another error does not.
    """
    ag_running_async: bool  # C:71
    """Set while an awaitable is in flight, which includes the time suspended in an `await`.

    This is what `ag_running` shows, and what keeps a second awaitable out (bpo-30773).
    """


# CPython: Objects/genobject.c:1431 AwaitableState
class AwaitableState(Enum):
    """How far an asend or athrow awaitable has got. Each is good for one use."""

    AWAITABLE_STATE_INIT = 0  # C:1432
    AWAITABLE_STATE_ITER = 1  # C:1433
    AWAITABLE_STATE_CLOSED = 2  # C:1434


AWAITABLE_STATE_INIT = AwaitableState.AWAITABLE_STATE_INIT
AWAITABLE_STATE_ITER = AwaitableState.AWAITABLE_STATE_ITER
AWAITABLE_STATE_CLOSED = AwaitableState.AWAITABLE_STATE_CLOSED


# CPython: Objects/genobject.c:1438 PyAsyncGenASend
@struct
class AsyncGenASend:
    """One step of an async generator: from where it stands to its next `yield`."""

    ags_gen: AsyncGenerator  # C:1440
    ags_sendval: object  # C:1444
    """NULL for `__anext__()`."""
    ags_state: AwaitableState  # C:1446


# CPython: Objects/genobject.c:1453 PyAsyncGenAThrow
@struct
class AsyncGenAThrow:
    """An exception to throw into an async generator, and the awaits that follow from it."""

    agt_gen: AsyncGenerator  # C:1455
    agt_args: tuple[object, ...] | None  # C:1459
    """The arguments of `athrow()`, even if there were none. Absent for `aclose()`."""
    agt_state: AwaitableState  # C:1461


# CPython: Objects/genobject.c:1465 _PyAsyncGenWrappedValue
@struct
class AsyncGenWrappedValue:
    """A value on its way out of an async generator's `yield`."""

    agw_val: object  # C:1467
