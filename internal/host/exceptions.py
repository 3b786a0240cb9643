"""The exception that the host is handling, and an exception's fields as C reads them.

A subclass can override `__traceback__`. The C ignores that, and so do these functions.
"""

from collections.abc import Callable
from sys import exception
from types import TracebackType
from typing import Any, NoReturn

from internal.host.borrowed import borrow
from internal.host.memory import NULL, uninterrupted
from internal.host.typeslots import is_instance, type_name

# PyErr_SetHandledException cannot be used for the next two. Each of the host's own generators has a
# slot for the exception, and no API reads just the current slot, so it could not be put back.
push_handled: Callable[[BaseException | None], BaseException | None] = borrow(
    1, "PUSH_EXC_INFO", "POP_TOP"
)
"""Make an exception the one that the host is handling. Returns what to give `pop_handled`."""

pop_handled: Callable[[BaseException | None], None] = borrow(1, "POP_EXCEPT", "LOAD_CONST")

reraise: Callable[[BaseException], NoReturn] = borrow(1, "RERAISE")
"""Raise an exception as it is. A `raise` statement would overwrite its `__context__`."""

_NORMALIZE_LIMIT = 32  # as in Python/errors.c
_TRACEBACK = vars(BaseException)["__traceback__"]
_TRACEBACK_OF = uninterrupted(_TRACEBACK.__get__)

set_traceback: Callable[[BaseException, TracebackType | None], None] = _TRACEBACK.__set__


def get_traceback(error: BaseException) -> TracebackType | None:
    traceback: TracebackType | None = _TRACEBACK_OF[error]
    return traceback


def add_traceback(error: BaseException, frame: Any, offset: int, line: int | None) -> None:
    """Record that an error passed through a frame object, at an offset in bytes."""
    entry = TracebackType(get_traceback(error), frame, offset, -1 if line is None else line)
    set_traceback(error, entry)


def normalize(typ: type[BaseException], val: Any, tb: object) -> tuple[BaseException, object]:
    """The exception and traceback that `throw(typ, val, tb)` stands for, or else the failure."""
    for _ in range(_NORMALIZE_LIMIT):
        try:
            if is_instance(val, BaseException) and issubclass(type(val), typ):
                return val, tb
            made = _create(typ, val)
        except BaseException as failure:
            typ, val, tb = type(failure), failure, get_traceback(failure) or tb
            continue
        # The C's `PyErr_Restore` takes an instance of another class for a value still to normalize.
        # If that second call fails, the traceback is dropped.
        try:
            return made if type(made) is typ else _create(typ, made), tb
        except BaseException as failure:
            return failure, NULL
    return RecursionError("maximum recursion depth exceeded while normalizing an exception"), tb


def _create(typ: type[BaseException], val: Any) -> BaseException:
    if val is NULL or val is None:
        made = typ()
    else:
        made = typ(*tuple.__iter__(val)) if is_instance(val, tuple) else typ(val)
    if not is_instance(made, BaseException):
        message = f"calling {typ!r} should have returned an instance of BaseException"
        raise TypeError(f"{message}, not {type_name(made)}")
    return made


def chain(raised: BaseException, handled: BaseException) -> BaseException:
    """What `raise` raises while `handled` is being handled. Its context is set, with no cycle."""
    outer = push_handled(handled)
    try:
        raise raised
    except BaseException as caught:
        return caught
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
        set_traceback(match, None)  # its one entry is the frame of `_match_group`
    return rest, match
