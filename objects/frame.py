"""The interpreter's frame, and the exception state that a generator keeps beside it."""

from collections.abc import MutableMapping
from enum import IntEnum
from types import CodeType
from typing import TYPE_CHECKING, Any

from attrs import define, field

from internal.host.tracebacks import TracebackFrame
from objects.code import Function, Program

if TYPE_CHECKING:
    from weakref import ref

    from objects.frame_object import FrameObject
    from objects.genobject import PyGenObject


class FrameState(IntEnum):
    """`PyFrameState`. The C compares these by order, so the numbers matter."""

    FRAME_CREATED = -3
    FRAME_SUSPENDED = -2
    FRAME_SUSPENDED_YIELD_FROM = -1
    FRAME_EXECUTING = 0
    FRAME_COMPLETED = 1
    FRAME_CLEARED = 4


FRAME_CREATED = FrameState.FRAME_CREATED
FRAME_SUSPENDED = FrameState.FRAME_SUSPENDED
FRAME_SUSPENDED_YIELD_FROM = FrameState.FRAME_SUSPENDED_YIELD_FROM
FRAME_EXECUTING = FrameState.FRAME_EXECUTING
FRAME_COMPLETED = FrameState.FRAME_COMPLETED
FRAME_CLEARED = FrameState.FRAME_CLEARED


def FRAME_STATE_SUSPENDED(state: FrameState) -> bool:
    return state is FRAME_SUSPENDED or state is FRAME_SUSPENDED_YIELD_FROM


def FRAME_STATE_FINISHED(state: FrameState) -> bool:
    return state is FRAME_COMPLETED or state is FRAME_CLEARED


@define(eq=False, weakref_slot=False)
class ErrStackItem:
    """`_PyErr_StackItem`: the exception that one generator, or a thread, is handling."""

    exc_value: BaseException | None = None
    previous_item: ErrStackItem | None = None


@define(eq=False, weakref_slot=False)
class ThreadState:
    """`PyThreadState`."""

    py_recursion_remaining: memoryview
    """The host's own count, as item 0."""
    exc_info: ErrStackItem | None = None
    """The innermost running generator's item. The thread's own item is the host's."""


@define(eq=False, repr=False, weakref_slot=False)
class Frame:
    """`_PyInterpreterFrame`. It has no `previous`: the host's stack links running frames."""

    program: Program
    f_code: CodeType
    f_funcobj: Function
    f_locals: MutableMapping[str, object] | None
    """The namespace of top-level code. A function has none."""
    # Any: the compiler guarantees what each opcode finds here, which no annotation can state.
    localsplus: list[Any]
    """The variables, NULL where unset, and above them the value stack."""
    instr_ptr: int
    """The index of the instruction that is running, or that is next."""
    owner: PyGenObject | None = None
    """Set only while the frame runs, so that a dropped generator is finalized at once."""
    tstate: ThreadState = field(init=False)
    """The thread that is running the frame. The C has it in a variable of the eval loop."""
    frame_obj: ref[FrameObject] | None = None
    traceback_frame: TracebackFrame | None = None


def _PyFrame_StackPush(frame: Frame, value: object) -> None:
    # Not `append`: the host may switch threads after a call, and a resume must be atomic.
    frame.localsplus += (value,)


def _PyGen_GetGeneratorFromFrame(frame: Frame) -> PyGenObject:
    return frame.owner  # type: ignore[return-value]  # a running frame always has one


def _PyFrame_StackPeek(frame: Frame) -> object:
    return frame.localsplus[-1]
