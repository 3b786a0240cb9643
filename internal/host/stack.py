"""Putting guests' frames on the host's stack, and reading what is there.

The host's stack is a chain, in which each frame points to the one beneath it. A guest's frame goes
into the chain just beneath an *anchor*, which is a running call of `with_anchor`. When a function
returns, the host carries on in the frame beneath it, so that must never be a guest's.
`with_anchor` sees to that, and this file is the only one that changes the chain.
"""

from _typing import ParamSpec, TypeAliasType, TypeVar, TypeVarTuple  # type: ignore[import-not-found]
from collections.abc import Callable
from functools import partial
from inspect import CO_VARARGS
from sys import _getframe
from types import CodeType, FunctionType
from typing import Any

from internal.host.exceptions import pop_handled, push_handled
from internal.host.frames import EXECUTABLE, FUNCOBJ, OWNER, HostFrame
from internal.host.hiding import is_hidden, steal
from internal.host.layout import OFFSETS, WORD
from internal.host.memory import field_view, object_at
from internal.host.thread import HostThread

_PREVIOUS = field_view(OFFSETS.previous)
_LOCALSPLUS = field_view(OFFSETS.localsplus)
_CURRENT_FRAME = field_view(OFFSETS.current_frame)
_ENTRY_FRAME = OFFSETS.owned_by_interpreter
"""The owner of the frame that the host puts beneath a function that C has called."""
_UNTAGGED = ~OFFSETS.reference_tag

_covered: dict[HostFrame, BaseException | None] = {}
"""For each frame that is showing the exception it handles, what its caller is handling."""


def with_anchor[T: HostThread, A, B, R](
    thread: T, function: Callable[[T, int, int, A, B], R], first: A, second: B
) -> R:
    """Call a function that may `link` frames, and afterwards take off any that it has left.

    It is given two anchors: a new one, and the one for frames that a throw() is passing through.
    """
    anchor, passing = thread.top[0], thread.throw_anchor
    thread.throw_anchor = 0
    try:
        return function(thread, anchor, passing or anchor, first, steal(second))
    finally:
        # This is `unlink` written out, because a call could fail for want of memory.
        while thread.linked is not None and thread.linked.link[1] is anchor:
            frame = thread.linked
            _PREVIOUS[anchor], thread.linked = frame.link[2], frame.link[3]
            _PREVIOUS[frame.at], frame.link = 0, None
        thread.throw_anchor = passing


def link(thread: HostThread, frames: list[HostFrame], anchor: int) -> None:
    """Put frames on the stack, the last of them first. Each must have a frame object."""
    below = _PREVIOUS[anchor]
    for frame in frames[::-1]:
        frame.link, thread.linked = (thread, anchor, below, thread.linked), frame
        _PREVIOUS[frame.at] = below
        _PREVIOUS[anchor] = below = frame.at


def unlink(frame: HostFrame) -> None:
    """Take a frame off the stack, with any that a failure has left on top of it."""
    thread = frame.link[0]
    while frame.link is not None:
        top = thread.linked
        _, anchor, below, thread.linked = top.link
        _PREVIOUS[anchor] = below
        _PREVIOUS[top.at], top.link = 0, None
        if _covered:
            show_handled(top, None)


def show_handled(frame: HostFrame, handled: BaseException | None) -> None:
    """Make `sys.exception()` give this while the frame runs, or with None, its caller's."""
    if frame in _covered:
        pop_handled(_covered[frame])
        del _covered[frame]
    if handled is not None:
        _covered[frame] = None  # Only this store can fail, so it comes first.
        _covered[frame] = push_handled(handled)


def is_called_from_c(thread: HostThread) -> bool:
    """Whether the calling function was called by C."""
    return OWNER[_PREVIOUS[_PREVIOUS[thread.top[0]]]] == _ENTRY_FRAME


def calling_function(thread: HostThread) -> tuple[FunctionType, CodeType, int]:
    """The function that called the calling one, the code that it is running, and its address."""
    at = _PREVIOUS[_PREVIOUS[thread.top[0]]]
    if OWNER[at] == _ENTRY_FRAME:
        at = _PREVIOUS[at]
    code = EXECUTABLE[at] & _UNTAGGED
    return object_at(FUNCOBJ[at] & _UNTAGGED), object_at(code), code


def hooked_function(thread_state: int) -> tuple[FunctionType, CodeType] | None:
    """The function and the code for a hook that C has called, if there is such a function."""
    at = _PREVIOUS[_PREVIOUS[_PREVIOUS[_CURRENT_FRAME[thread_state]]]]
    if not at or OWNER[at] == _ENTRY_FRAME:
        return None
    function = object_at(FUNCOBJ[at] & _UNTAGGED)
    # The host's own frame around an `__init__` has None.
    return None if function is None else (function, object_at(EXECUTABLE[at] & _UNTAGGED))


def own_argument_tuples(thread: HostThread) -> set[int]:
    """The addresses of the `*args` of our own functions that this thread is running."""
    found, at = set(), thread.top[0]
    while at:
        if OWNER[at] != _ENTRY_FRAME:
            code = object_at(EXECUTABLE[at] & _UNTAGGED)
            if is_hidden(code) and code.co_flags & CO_VARARGS:
                slot = code.co_argcount + code.co_kwonlyargcount
                found.add(_LOCALSPLUS[at + WORD * slot] & _UNTAGGED)
        at = _PREVIOUS[at]
    return found


_eval, _exec, _compile = eval, exec, compile


def callee(function: Any, thread: HostThread, frame: HostFrame) -> Any:  # Any: the guest's own
    """What to call for a function, from a frame that is on the stack.

    A few built-ins look at the top frame even if it is hidden. For those it must be the guest's.
    """
    if (
        function is _getframe
        or type(function) is partial  # which may call one of these
        or function is _eval
        or function is _exec
        or function is _compile
        or function is TypeVar
        or function is TypeVarTuple
        or function is ParamSpec
        or function is TypeAliasType
    ):
        return partial(_call_on_top, function, thread.top, frame.at)
    return function


def _call_on_top(
    function: Callable[..., object], top: memoryview, at: int, /, *args: object, **keywords: object
) -> object:
    own, top[0] = top[0], at
    try:
        return function(*args, **keywords)
    finally:
        top[0] = own
