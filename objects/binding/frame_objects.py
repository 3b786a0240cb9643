"""What a frame object needs to know of the generator that it belongs to."""

from gc import get_referrers
from types import FrameType

from internal.host.exceptions import reraise
from internal.host.frames import clear_abandoned
from internal.host.typeslots import is_instance
from objects.frame import Frame
from objects.frameobject import frame_clear_impl
from objects.runtime import NO_FRAME
from objects.runtime.thread import _PyThreadState_GET
from objects.structs import PyGenObject


def generator_of(frame_object: FrameType) -> PyGenObject | None:
    """`f_generator`. A frame object has no link to its generator, which it must not keep alive.

    So unless this thread is running the frame, the collector searches for it.
    """
    frame = _PyThreadState_GET().current_frame
    while frame is not NO_FRAME:
        if frame.frame_obj is frame_object and frame.generator is not None:
            return frame.generator
        frame = frame.previous
    for frame in get_referrers(frame_object):
        if is_instance(frame, Frame) and frame.frame_obj is frame_object:
            for gen in get_referrers(frame):
                if is_instance(gen, PyGenObject) and gen.gi_iframe is frame:
                    return gen  # type: ignore[no-any-return]  # just checked
    return None


def clear(frame_object: FrameType) -> None:
    """`frame.clear()`."""
    gen = generator_of(frame_object)
    if gen is None:  # it was freed unfinished, after its finalizer had kept it once
        return clear_abandoned(frame_object)
    tstate = _PyThreadState_GET()
    entry = tstate.enter()
    try:
        _, err = frame_clear_impl(gen)
    finally:
        tstate.leave(entry)
    if err is not None:
        reraise(err)
