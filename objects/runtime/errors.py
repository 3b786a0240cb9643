"""Making and examining errors."""

from sys import exception as handled_exception
from types import TracebackType
from typing import Any

from internal.host.borrowed import exception_matches
from internal.host.exceptions import chain, get_traceback, normalize, set_traceback
from internal.host.memory import uninterrupted
from objects.runtime.thread import call_out
from objects.runtime.values import NULL, Borrowed, New, Stolen

# Any: the C casts an object that it has checked, and so does the mirror.
type Checked = Any

_VALUE_OF = uninterrupted(vars(StopIteration)["value"].__get__)


def PyErr_SetNone(kind: object) -> BaseException:
    """A new error of a built-in class, whose context is the exception being handled."""
    return _new_error(kind)


def PyErr_SetString(kind: object, message: str) -> BaseException:
    """An error as `PyErr_SetNone` makes it, with a message."""
    return _new_error(kind, message)


def _new_error(kind: Checked, *args: str) -> BaseException:
    try:
        err: BaseException = kind(*args)
        err.__context__ = handled_exception()
    except BaseException as interruption:
        return interruption
    return err


def _PyErr_FormatFromCause(
    kind: object, message: str, cause: Stolen[BaseException]
) -> BaseException:
    """A new error, whose `__cause__` and `__context__` are both `cause`.

    As with `raise ... from`, its `__suppress_context__` is set.
    """
    err = _new_error(kind, message)
    err.__cause__ = err.__context__ = cause
    return err


def _PyErr_SetObject(exc: BaseException, handled: BaseException) -> None:
    """Set `exc.__context__` as raising it does while `handled` is being handled.

    Nothing is set if they are the same, and a chain that would become a cycle is cut.
    """
    if type(type(exc)) is type:  # otherwise `renormalize_exception` has done it
        chain(exc, handled)


def PyErr_Restore(exc: Stolen[object], tb: Stolen[object]) -> BaseException:
    """The error that raises an exception object. If `tb` is a traceback, it replaces its own.

    This is no new `raise`. Neither this nor the eval loop that gets the error sets its context.
    """
    err: Checked = exc
    if type(tb) is TracebackType:
        set_traceback(err, tb)
    return err  # type: ignore[no-any-return]


def PyErr_GetRaisedException(err: BaseException) -> Borrowed[object]:
    """The exception object that an error raises, which is the same one each time.

    Unlike the C's, this only looks: the caller still holds the error.
    """
    return err


def PyErr_GivenExceptionMatches(given: object, exc: object) -> bool:
    """Whether `given` is the class `exc`, a subclass of it, or an instance of either."""
    return type(given) is exc or exception_matches(given, exc)


def PyErr_NormalizeException(
    typ: object, val: Stolen[object], tb: Stolen[object]
) -> tuple[New[object], New[object]]:
    """The exception that a class and a value stand for, and its traceback.

    `val` is an instance already, or NULL, None, a tuple of arguments or a single one. If the class
    cannot be called, this gives that failure instead, with its own traceback if it has one.
    """
    made, interruption = call_out(normalize, typ, val, tb)
    return made if interruption is None else (interruption, tb)  # type: ignore[return-value]


def PyException_GetTraceback(exc: object) -> New[object]:
    """An exception's traceback, or NULL."""
    err: Checked = exc
    return get_traceback(err) or NULL


def PyStopIteration_New(value: object) -> New[object]:
    """`StopIteration(value)`, or `StopIteration()` for NULL, which the mirror never passes."""
    try:
        return StopIteration() if value is NULL else StopIteration(value)
    except BaseException as interruption:
        return interruption


def PyStopIteration_Value(exc: object) -> Borrowed[object]:
    """The `value` field of a StopIteration, or None. A subclass cannot override it."""
    return _VALUE_OF[exc]
