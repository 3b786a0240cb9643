"""The interpreter's frame, and the states that a generator's goes through."""

from enum import Enum, IntEnum
from typing import TYPE_CHECKING

from objects.runtime import (
    NULL,
    FrameBase,
    PyCodeObject,
    PyFunctionObject,
    _PyFrame_ClearLocals,
    struct,
    take_ownership,
)

if TYPE_CHECKING:
    from objects.genobject import PyGenObject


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


# CPython: Include/internal/pycore_interpframe_structs.h:22 _frameowner
class FrameOwner(Enum):
    """What a frame is stored in."""

    FRAME_OWNED_BY_THREAD = 0  # C:23
    FRAME_OWNED_BY_GENERATOR = 1  # C:24
    FRAME_OWNED_BY_INTERPRETER = 3  # C:26


FRAME_OWNED_BY_THREAD = FrameOwner.FRAME_OWNED_BY_THREAD
FRAME_OWNED_BY_GENERATOR = FrameOwner.FRAME_OWNED_BY_GENERATOR
FRAME_OWNED_BY_INTERPRETER = FrameOwner.FRAME_OWNED_BY_INTERPRETER


# CPython: Include/internal/pycore_interpframe_structs.h:30 _PyInterpreterFrame
@struct
class Frame(FrameBase):
    """One call in progress. Its variables and its value stack are kept in `FrameBase`."""

    f_executable: PyCodeObject  # C:31
    previous: Frame  # C:32
    """The frame that resumed this one. A suspended frame has none."""
    f_funcobj: PyFunctionObject  # C:33
    frame_obj: object  # C:37
    """What Python code sees as this frame, or NULL until something needs it."""
    instr_ptr: int  # C:38
    """The instruction that is running, or that will run on resuming, in code units."""
    return_offset: int  # C:44
    """How far past `instr_ptr` to go on when a frame that this one resumed returns."""
    owner: FrameOwner  # C:45
    next_instr: int  # ours: in the C this is a variable of the eval loop
    generator: PyGenObject | None  # ours: the C finds it by pointer arithmetic
    """Set only while the frame is on the stack. A lasting link would keep the generator alive."""


# ours: the C's function of this name subtracts the frame's offset within the generator
def _PyGen_GetGeneratorFromFrame(frame: Frame) -> PyGenObject:
    """The generator that a running frame belongs to."""
    return frame.generator  # type: ignore[return-value]


# CPython: Python/frame.c:107 _PyFrame_ClearExceptCode
def _PyFrame_ClearExceptCode(frame: Frame) -> None:
    """Release what a finished frame holds. The code stays, since `gi_code` outlasts the run."""
    # Dropping a variable can run a finalizer, which must not find this frame on the stack
    # (gh-99729).
    # invariant: _PyThreadState_GET().current_frame is not frame  # C:115
    if frame.frame_obj is not NULL:  # C:116
        # A traceback or a debugger that still holds the frame object keeps the variables too.
        is_taken = take_ownership(frame)  # C:117-120
        frame.frame_obj = NULL  # C:118, 121, 124
        if is_taken:  # C:119
            return  # C:122
    _PyFrame_ClearLocals(frame)  # C:126
    del frame.f_funcobj  # C:127
