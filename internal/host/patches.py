"""Two questions that the host would answer wrongly for a stand-in. Both are about its function."""

import sys
from functools import wraps
from types import FrameType

from internal.host.hiding import hide_module
from internal.host.memory import replace_in_type
from internal.host.reporting import visible_frame
from internal.host.stand_in import stands_in_for

_F_GENERATOR = vars(FrameType)["f_generator"]
_getframemodulename = sys._getframemodulename


def patch_host() -> None:
    replace_in_type(FrameType, "f_generator", property(_f_generator, _F_GENERATOR.__set__))
    sys._getframemodulename = wraps(_getframemodulename)(_module_name)


def _f_generator(host: FrameType) -> object:
    """asyncio's call graphs tell a task's frames from the loop's by this."""
    guest = stands_in_for(host)
    return _F_GENERATOR.__get__(host) if guest is None else guest.owner


def _module_name(depth: int = 0) -> str | None:
    """`namedtuple`, `Enum` and the like give what they make their caller's module."""
    name = _getframemodulename(depth)
    try:
        guest = None if name is not None else stands_in_for(visible_frame(depth))
    except ValueError:  # the stack is not that deep
        return None
    return name if guest is None else guest.f_funcobj.__module__


hide_module(__name__)
