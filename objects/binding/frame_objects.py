"""What a frame object needs to know of the generator that it belongs to."""

from gc import get_referrers
from types import FrameType

from internal.host.exceptions import reraise
from internal.host.frames import clear_abandoned, data_of
from internal.host.typeslots import is_instance
from objects.frame import Frame
from objects.frameobject import frame_clear_impl
from objects.generator import Finalize
from objects.runtime.frames import GENERATORS, remember_generator
from objects.runtime.thread import _PyThreadState_GET, running_frames
from objects.structs import FRAME_CLEARED, PyGenObject


def generator_of(frame_object: FrameType) -> PyGenObject | None:
    """`f_generator`."""
    link = GENERATORS.get(data_of(frame_object))
    gen = None if link is None else link()
    if gen is not None and gen.gi_iframe.frame_obj is frame_object:
        return gen
    for frame in running_frames():
        if frame.frame_obj is frame_object and frame.generator is not None:
            return frame.generator
    # The collector clears the weak references to its garbage, where a finalizer can still ask.
    for frame in get_referrers(frame_object):
        if is_instance(frame, Frame):
            for gen in get_referrers(frame):
                if is_instance(gen, PyGenObject):
                    return gen  # type: ignore[no-any-return]  # just checked
    return None


def finalize(gen: PyGenObject) -> None:
    """`tp_finalize`. The weak references have just been cleared, and the frame may yet run."""
    if gen.gi_frame_state is not FRAME_CLEARED and gen.gi_iframe.at in GENERATORS:
        remember_generator(gen.gi_iframe, gen)
    Finalize(gen)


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
