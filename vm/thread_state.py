"""The thread's stack of handled exceptions.

Each running generator puts its own item on top, so that an `except` block can stay open across a
`yield` without the caller seeing it. The host has a single slot for all our frames: while an item
holds an exception the slot shows it, and otherwise the slot keeps what the caller is handling.
"""

from _thread import _local

from internal.host.exceptions import chain, pop_handled, push_handled
from internal.host.recursion import depth
from objects.errors import Error
from objects.frame import ErrStackItem, ThreadState

_thread = _local()

_covered: dict[ErrStackItem, Error] = {}
"""What was in the host's slot before each item that is showing there."""


def _PyThreadState_GET() -> ThreadState:
    try:
        tstate: ThreadState = _thread.tstate
    except AttributeError:
        tstate = _thread.tstate = ThreadState(depth.remaining)
    return tstate


def show_handled(item: ErrStackItem) -> None:
    if item.exc_value is not None:
        _covered[item] = push_handled(item.exc_value)


def hide_handled(item: ErrStackItem) -> None:
    if item in _covered:
        pop_handled(_covered[item])
        del _covered[item]


def set_handled(item: ErrStackItem, exc: Error) -> None:
    """Change the exception that a running generator is handling."""
    hide_handled(item)
    item.exc_value = exc
    show_handled(item)


def _PyErr_ChainStackItem(tstate: ThreadState, exc: BaseException) -> None:
    """A thrown exception's context is what the generator was handling, never what its caller is."""
    item = tstate.exc_info
    if item is not None and item.exc_value is not None:
        chain(exc, item.exc_value)
