"""The types and constants that the mirror is written in terms of."""

from types import TracebackType
from typing import TYPE_CHECKING, Any, Protocol, cast

from attrs import define

from internal.host.memory import NULL as NULL

if TYPE_CHECKING:
    from objects.frame import Frame

type Stolen[T] = T
"""Marks a parameter whose reference the function takes over. Every other one is borrowed."""
type New[T] = T
"""Marks a result whose reference the caller must pass on or drop."""
type Borrowed[T] = T
"""Marks a result whose reference stays with something else."""

type Error = BaseException | None
"""An exception on its way out, or None."""

type Result = tuple[New[object], Error]
"""A value, or None and an error. Where it says so, a function may give NULL and no error."""

type OrNull = object
"""A field or variable in which None stands for NULL, because it never holds Python's None."""

NO_FRAME = cast("Frame", None)
"""NULL, where a frame is expected."""


def struct[T](cls: type[T]) -> type[T]:
    """Make a class like a C struct: it has only its fields, and they start unset."""
    return define(eq=False, repr=False, init=False, getstate_setstate=False, weakref_slot=False)(
        cls
    )


class PyCodeObject(Protocol):
    """What the mirror reads from a code object."""

    @property
    def co_flags(self) -> int: ...


class PyFunctionObject(Protocol):
    """What the mirror reads from a function."""

    # Any: these are objects, where `str` would be a string of Go's.
    __name__: Any
    __qualname__: Any


PyExc_BaseException = BaseException
PyExc_DeprecationWarning = DeprecationWarning
PyExc_GeneratorExit = GeneratorExit
PyExc_RuntimeError = RuntimeError
PyExc_RuntimeWarning = RuntimeWarning
PyExc_StopAsyncIteration = StopAsyncIteration
PyExc_StopIteration = StopIteration
PyExc_TypeError = TypeError
PyExc_ValueError = ValueError

PyTraceBack_Type = TracebackType
PyType_Type = type
PyUnicode_Type = str
