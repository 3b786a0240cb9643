"""Patches `f_generator`, `clear` and the setter of `f_lineno`, which must know a frame's owner.

The host takes the frame object of one of our generators for that of a running function.
"""

from collections.abc import Callable
from functools import update_wrapper
from types import FrameType

from internal.host import memory
from internal.host.frames import is_borrowing
from internal.host.thread import WHAT_EVENT, own_counts

_F_GENERATOR, _F_LINENO = vars(FrameType)["f_generator"], vars(FrameType)["f_lineno"]
_CLEAR = vars(FrameType)["clear"]


def patch_frames(
    generator_of: Callable[[FrameType], object], clear_ours: Callable[[FrameType], None]
) -> None:
    """The two functions answer for the frame object of a generator that has not finished."""

    def f_generator(frame: FrameType) -> object:
        return generator_of(frame) if is_borrowing(frame) else _F_GENERATOR.__get__(frame)

    def clear(frame: FrameType, /, *args: object, **keywords: object) -> None:
        if type(frame) is FrameType and is_borrowing(frame) and not args and not keywords:
            clear_ours(frame)
        else:
            _CLEAR(frame, *args, **keywords)

    replacements = {
        "f_generator": property(f_generator, _F_GENERATOR.__set__, _F_GENERATOR.__delete__),
        "f_lineno": property(_F_LINENO.__get__, _jump, _F_LINENO.__delete__),
        "clear": update_wrapper(clear, _CLEAR),
    }
    for name, replacement in replacements.items():
        memory.replace_in_type(FrameType, name, replacement)


def _jump(frame: FrameType, line: object) -> None:
    """The host's own jump would pop a value stack that is not there."""
    if is_borrowing(frame) and type(line) is int and own_counts()[WHAT_EVENT] >= 0:
        raise ValueError("can't jump in a generator or coroutine that runs on genmirror")
    _F_LINENO.__set__(frame, line)
