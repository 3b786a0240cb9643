"""The interpreter's frame, and the state of the thread that runs it."""

from enum import Enum

from attrs import define, field

from objects.runtime import (
    NO_FRAME,
    NULL,
    Borrowed,
    FrameBase,
    OrNull,
    Py_XSETREF,
    PyCodeObject,
    PyFunctionObject,
    ThreadBase,
    _PyFrame_ClearLocals,
    struct,
    take_ownership,
)
from objects.structs import ErrStackItem, PyGenObject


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


# CPython: Include/cpython/pystate.h:66 _ts
@define(eq=False, repr=False, weakref_slot=False)
class ThreadState(ThreadBase):
    """The part of `PyThreadState` that generators use."""

    current_frame: Frame = NO_FRAME  # C:132
    exc_info: ErrStackItem | None = None  # C:145
    coroutine_origin_tracking_depth: int = field(init=False)  # C:169
    async_gen_firstiter: OrNull = field(init=False)  # C:171
    async_gen_finalizer: OrNull = field(init=False)  # C:172
    eval_frame: bool = False  # ours: the C asks the interpreter, `tstate->interp->eval_frame`
    """Set while a custom evaluator runs each frame (PEP 523). No opcode then switches frames."""


# ours: the C's function of this name subtracts the frame's offset within the generator
def _PyGen_GetGeneratorFromFrame(frame: Frame) -> Borrowed[PyGenObject]:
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
        frame.frame_obj = Py_XSETREF(frame.frame_obj, NULL)  # C:118, 121, 124
        if is_taken:  # C:119
            return  # C:122
    _PyFrame_ClearLocals(frame)  # C:126
    del frame.f_funcobj  # C:127
