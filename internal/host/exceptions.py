"""The host's exception state, and the fields of an exception, beneath any override."""

from collections.abc import Callable
from sys import exception
from types import TracebackType
from typing import NoReturn

from internal.host.borrowed import borrow
from internal.host.hiding import hide_module

# PyErr_SetHandledException would do for the next two, but it cannot read the slot that it writes,
# and the host's own generators each have one.
push_handled: Callable[[BaseException | None], BaseException | None] = borrow(
    1, "PUSH_EXC_INFO", "POP_TOP"
)
"""Make an exception the one that the host is handling. Returns what to give `pop_handled`."""

pop_handled: Callable[[BaseException | None], None] = borrow(1, "POP_EXCEPT", "LOAD_CONST")

reraise: Callable[[BaseException], NoReturn] = borrow(1, "RERAISE")
"""Raise an exception as it is. A `raise` statement would overwrite its `__context__`."""

_fields = vars(BaseException)
get_traceback: Callable[[BaseException], TracebackType | None] = _fields["__traceback__"].__get__
set_traceback: Callable[[BaseException, TracebackType | None], None] = _fields[
    "__traceback__"
].__set__
stop_iteration_value: Callable[[BaseException], object] = vars(StopIteration)["value"].__get__


def chain(raised: BaseException, handled: BaseException) -> None:
    """Set a context as `raise` does while `handled` is being handled, breaking any cycle."""
    outer = push_handled(handled)
    try:
        raise raised
    except BaseException:
        pass
    finally:
        pop_handled(outer)


_match_group = borrow(2, "CHECK_EG_MATCH", ("BUILD_TUPLE", 2))


def match_group(exc: object, kinds: object) -> tuple[BaseException | None, BaseException | None]:
    """Split an exception as `except*` does, into the rest and the match."""
    # The opcode makes the match the handled exception. That is for the caller to do.
    outer = push_handled(exception())
    try:
        rest, match = _match_group(exc, kinds)
    finally:
        pop_handled(outer)
    if match is not None and not issubclass(type(exc), BaseExceptionGroup):
        set_traceback(match, None)  # it names the borrowed frame
    return rest, match


hide_module(__name__)
