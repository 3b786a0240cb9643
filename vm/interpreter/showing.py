"""What one run of the eval loop keeps, and showing its frames to other code."""

from internal.host.frames import is_shared
from internal.host.stack import show_handled, unlink
from internal.host.thread import LIMIT, REMAINING, ROOM
from objects.frame import FRAME_OWNED_BY_INTERPRETER, Frame, ThreadState
from objects.runtime import NO_FRAME, NULL
from objects.runtime.frames import link_frames, remember_generator
from objects.structs import PyGenObject

_OWN_FRAMES = 2
"""Between a step and what a guest calls are a handler and the host's opcode that it borrows."""


class Loop:
    """One run of the eval loop. Each is used again, with its entry frame."""

    __slots__ = ("anchor", "entry", "host_depth", "next_spare", "shown")

    entry: Frame
    """Stands for whatever called the loop, and receives its result."""
    anchor: int
    """Where the loop's frames go on the host's stack."""
    shown: Frame
    """The frame that other code would now find on top, if any."""
    host_depth: int | None
    """The loop's own depth, once the host's count has been changed to the guest's."""
    next_spare: Loop | None

    def __init__(self) -> None:
        self.entry = entry = Frame()
        entry.stack = []
        entry.frame_obj = NULL
        entry.at = entry.instr_ptr = entry.return_offset = 0
        entry.owner = FRAME_OWNED_BY_INTERPRETER
        entry.generator = entry.link = self.host_depth = self.next_spare = None
        self.shown = NO_FRAME


def show(tstate: ThreadState, frame: Frame, loop: Loop) -> None:
    """Put a frame on the host's stack, at the guest's depth, with the exception that it handles.

    It must be called from a step, or from a function that is as far from the loop.
    """
    counts = tstate.counts
    limit = counts[LIMIT]
    if loop.host_depth is None:
        loop.host_depth = limit - counts[REMAINING] - 2  # less this frame and the step's
    left = limit - tstate.depth
    counts[REMAINING] = (left if left > ROOM else ROOM) + _OWN_FRAMES - 1  # this frame is leaving
    if frame.link is None:
        link_frames(tstate, frame, loop.anchor, True)
    handled = tstate.exc_info.exc_value  # type: ignore[union-attr]  # the frame is running
    if handled is not None:
        show_handled(frame, handled)
    loop.shown = frame


def put_away(frame: Frame, gen: PyGenObject, loop: Loop) -> None:
    """Undo `show`, for a frame that has just yielded."""
    loop.shown = NO_FRAME
    unlink(frame)
    if is_shared(frame):
        remember_generator(frame, gen)
