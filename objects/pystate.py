"""The thread's state, and its stack of exceptions that are being handled."""

from typing import TYPE_CHECKING

from attrs import define, field

from objects.runtime import NO_FRAME, Error, OrNull, ThreadBase, _PyErr_SetObject, struct

if TYPE_CHECKING:
    from objects.frame import Frame


# CPython: Include/cpython/pystate.h:37 _PyErr_StackItem
@struct
class ErrStackItem:
    """The exception that one generator, or a thread, is handling.

    Each generator has its own, so that an `except` block can stay open across a `yield` without
    the caller seeing it (bpo-25612). A running generator's item is on top of its caller's.
    """

    exc_value: Error  # C:51
    previous_item: ErrStackItem | None  # C:53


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


# CPython: Python/errors.c:736 _PyErr_ChainStackItem
def _PyErr_ChainStackItem(tstate: ThreadState, exc: BaseException) -> None:
    """Give a thrown exception its context: what the generator is handling, never its caller."""
    exc_info = tstate.exc_info  # C:741
    # Thrown exceptions have had a context since 3.9 (bpo-29587). Only the top item counts, where
    # an ordinary `raise` would look further down the stack.
    if exc_info is None or exc_info.exc_value is None:  # C:742
        return  # C:743
    _PyErr_SetObject(exc, exc_info.exc_value)  # C:746-749
