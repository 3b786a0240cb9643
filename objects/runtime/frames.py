"""A frame's variables and value stack, and the frame object that shows them."""

from _weakref import ReferenceType
from typing import TYPE_CHECKING, Any

from internal.host import frames
from internal.host.frames import HostFrame
from internal.host.memory import Subscript, uninterrupted
from internal.host.reporting import current_frame
from internal.host.routing import slot_count
from internal.host.stack import link, unlink
from objects.runtime.values import NO_FRAME, NULL, Borrowed, New, PyCodeObject, struct

if TYPE_CHECKING:
    from objects.frame import Frame, ThreadState
    from objects.structs import PyGenObject

GENERATORS: dict[int, ReferenceType[PyGenObject]] = {}
"""By `Frame.at`, the generator of each suspended frame object that the program has got hold of.

The link is weak, because a frame that a traceback holds must not keep its generator alive.
"""
_WEAK_REFERENCE: Subscript[PyGenObject, ReferenceType[PyGenObject]] = uninterrupted(ReferenceType)


@struct
class FrameBase(HostFrame):
    """What the runtime keeps in a `Frame`."""

    # Any: the VM's own class, which this package cannot import.
    program: Any
    # Any: the compiler guarantees what each opcode finds here, which no annotation can state.
    stack: list[Any]


def _PyFrame_StackPeek(frame: Frame) -> Borrowed[object]:
    """The value on top of a frame's stack.

    In a frame that is suspended in a `yield from` or an `await`, that must be the delegate.
    """
    return frame.stack[-1]


def _Py_GetBaseCodeUnit(frame: Frame) -> tuple[str, int]:
    """The name and argument of the opcode at `frame.instr_ptr`, as the compiler emitted it.

    A port with no RESUME may give any other name. Its close() then always runs the frame.
    """
    instruction = frame.program.instructions[frame.instr_ptr]
    return instruction.opname, instruction.oparg


def _PyFrame_NumSlotsForCodeObject(code: PyCodeObject) -> int:
    """How many variables a frame of this code has, plus the most that its stack can hold."""
    return slot_count(code)  # type: ignore[arg-type]  # it is one of the host's


def _PyFrame_GetFrameObject(frame: Frame) -> Borrowed[object]:
    """`frame.frame_obj`, which this makes and sets if it is NULL.

    A running frame knows its generator. For any other, the mirror then passes the generator to
    `link_frame_object`.
    """
    if frame.frame_obj is NULL:
        if not frame.fast:  # a throw() is passing through a generator that has finished
            return None
        frame.frame_obj = frames.make_frame_object(frame, frame.program.layout, frame.instr_ptr)
    return frame.frame_obj


def link_frames(tstate: ThreadState, frame: Frame, anchor: int, is_own: bool = False) -> None:
    """Put a running frame on the host's stack, with those beneath it that are not there yet.

    `is_own` says that the anchor is that of the frame's own eval loop. That loop sees its frames
    yield, and remembers their generators only if need be. Any other's is remembered now.
    """
    waiting: list[HostFrame] = []
    while frame is not NO_FRAME and frame.link is None:
        if frame.at or (frame.generator is not None and _PyFrame_GetFrameObject(frame) is not None):
            waiting.append(frame)
            if not is_own and frame.at not in GENERATORS and frame.generator is not None:
                remember_generator(frame, frame.generator)
        else:  # Beneath a loop's entry frame are those of another loop.
            is_own = False
        frame = frame.previous
    link(tstate, waiting, anchor)


def remember_generator(frame: Frame, gen: PyGenObject) -> None:
    GENERATORS[frame.at] = _WEAK_REFERENCE[gen]


def take_ownership(frame: Frame) -> bool:
    """Move a finished frame's contents to `frame.frame_obj`, if anything else holds that.

    It gives True if it has moved them. A port that cannot tell may always do so. The function, the
    variables and the stack move with their references. The code gets a new one.
    """
    if frame.link is not None:
        unlink(frame)
    if frame.at in GENERATORS:
        del GENERATORS[frame.at]
    # Only by taking over can the object release the namespace of top-level code.
    if not frames.is_shared(frame) and frame.fast[frames.NAMESPACE] is None:
        frame.at = 0
        return False
    frames.hand_over(frame, frame.program.layout, frame.instr_ptr, (*frame.stack,))
    del frame.stack[:], frame.f_funcobj
    frame.fast = ()
    return True


def _PyFrame_ClearLocals(frame: Frame) -> None:
    """Drop the values on a frame's stack, from the top, and then its variables, from the last.

    The frame may be suspended, and never runs again. A port that holds it on a goroutine ends that
    here, and in `take_ownership`.
    """
    stack = frame.stack
    while stack:
        del stack[-1]
    frame.fast = ()


def get_frame_info(depth: int) -> New[object]:
    """`(file, line, function)` for a frame of the thread's stack, or NULL if it is not so deep.

    At depth 0 is the caller of the function whose coroutine is being made. This is called only
    while coroutines' origins are being tracked.
    """
    if (frame := current_frame(depth + 1)) is None:
        return NULL
    return frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name
