"""The frame at the bottom of each run of the eval loop, and showing the frames above it."""

from internal.host.stack import link, show_handled
from internal.host.thread import LIMIT, REMAINING, ROOM
from objects.frame import FRAME_OWNED_BY_INTERPRETER, Frame, ThreadState
from objects.runtime import NO_FRAME, NULL
from objects.runtime.frames import frame_object

_OWN_FRAMES = 2
"""Between a step and what a guest calls are a handler and the host's opcode that it borrows."""


class EntryFrame(Frame):
    """Stands for whatever called the eval loop, and receives its result. Each is used again."""

    __slots__ = ("anchor", "host_depth", "next_spare", "shown")

    anchor: int
    """Where this loop's frames go on the host's stack."""
    shown: Frame
    """The frame that other code would now find on top, if any."""
    host_depth: int | None
    """The loop's own depth, once the host's count has been changed to the guest's."""
    next_spare: EntryFrame | None

    def __init__(self) -> None:
        self.stack = []
        self.frame_obj = NULL
        self.at = self.instr_ptr = self.return_offset = 0
        self.owner = FRAME_OWNED_BY_INTERPRETER
        self.generator = self.link = self.host_depth = self.next_spare = None
        self.shown = NO_FRAME


def show(tstate: ThreadState, frame: Frame, entry: EntryFrame) -> None:
    """Put a frame on the host's stack, at the guest's depth, with the exception that it handles.

    It must be called from a step, or from a function that is as far from the loop.
    """
    counts = tstate.counts
    limit = counts[LIMIT]
    if entry.host_depth is None:
        entry.host_depth = limit - counts[REMAINING] - 2  # less this frame and the step's
    left = limit - tstate.depth
    counts[REMAINING] = (left if left > ROOM else ROOM) + _OWN_FRAMES - 1  # this frame is leaving
    if frame.link is None:
        if not frame.at:
            frame_object(frame)
        link(tstate, frame, entry.anchor)
    handled = tstate.exc_info.exc_value  # type: ignore[union-attr]  # the frame is running
    if handled is not None:
        show_handled(frame, handled)
    entry.shown = frame
