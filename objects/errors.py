"""Errors as values. Where the C sets the thread's error, the mirror makes one and returns it."""

from builtins import GeneratorExit
from collections.abc import Callable
from sys import exception as handled_exception
from types import TracebackType
from typing import TypeIs

from internal.host.borrowed import exception_matches
from internal.host.exceptions import get_traceback
from internal.host.slots import NULL, Error, Result
from internal.host.typeslots import tp_name

__all__ = ["NULL", "Error", "GeneratorExit", "Result"]

PyErr_ExceptionMatches: Callable[[object, object], bool] = exception_matches
"""Whether `except kinds` would catch `err`, which may also be a class, or None for no error."""


def PyErr_SetNone(kind: type[BaseException]) -> BaseException:
    """A new error, chained to the exception being handled."""
    err = kind()
    err.__context__ = handled_exception()
    return err


def PyErr_SetString(kind: type[BaseException], message: str) -> BaseException:
    """A new error with a message, chained to the exception being handled."""
    err = kind(message)
    err.__context__ = handled_exception()
    return err


def PyObject_Call(function: object, *args: object) -> Result:
    """Call out to code that raises, and bring its exception back as a value."""
    try:
        return function(*args), None  # type: ignore[operator]  # not callable is one more error
    except BaseException as err:
        return None, err


def PyObject_GetOptionalAttr(o: object, name: str) -> Result:
    """An attribute, or NULL if there is none."""
    return PyObject_Call(getattr, o, name, NULL)


def PyExceptionClass_Check(o: object) -> TypeIs[type[BaseException]]:
    return issubclass(type(o), type) and exception_matches(o, BaseException)


def PyExceptionInstance_Check(o: object) -> TypeIs[BaseException]:
    return issubclass(type(o), BaseException)


def PyUnicode_Check(o: object) -> TypeIs[str]:
    return issubclass(type(o), str)


def PyTuple_Check(o: object) -> TypeIs[tuple[object, ...]]:
    return issubclass(type(o), tuple)


def PyErr_NormalizeException(
    typ: type[BaseException], val: object, tb: TracebackType | None
) -> tuple[BaseException, TracebackType | None]:
    """The instance that a class and a value stand for, or else the error in making it.

    With it comes the traceback that `PyErr_Restore` would leave on it.
    """
    try:
        if PyExceptionInstance_Check(val) and issubclass(type(val), typ):
            return val, tb or get_traceback(val)
        made = _PyErr_CreateException(typ, val)
        if type(made) is not typ:
            # `PyErr_Restore` takes this for a value that is still to be normalized.
            made = _PyErr_CreateException(typ, made)
    except BaseException as err:
        return err, get_traceback(err) or tb
    return made, tb or get_traceback(made)


def _PyErr_CreateException(typ: type[BaseException], val: object) -> BaseException:
    if val is NULL or val is None:
        made: object = typ()
    else:
        made = typ(*tuple.__iter__(val)) if PyTuple_Check(val) else typ(val)
    if not PyExceptionInstance_Check(made):
        message = f"calling {typ!r} should have returned an instance of BaseException"
        raise TypeError(f"{message}, not {tp_name(made)}")
    return made


def _PyArg_CheckPositional(name: str, nargs: int, least: int, most: int) -> Error:
    if least <= nargs <= most:
        return None
    bound, count = ("least", least) if nargs < least else ("most", most)
    arguments = "argument" if count == 1 else "arguments"
    return PyErr_SetString(
        TypeError, f"{name} expected at {bound} {count} {arguments}, got {nargs}"
    )


def _PyErr_FormatFromCause(
    kind: type[BaseException], message: str, cause: BaseException
) -> BaseException:
    err = kind(message)
    err.__cause__ = err.__context__ = cause
    return err
