"""The shape of a type object and of its tables. `T` is the struct that the type describes."""

from collections.abc import Callable
from enum import Enum

from attrs import frozen

from objects.runtime import Error, New, Result, Visitor


# CPython: Include/object.h:695 PySendResult
class PySendResult(Enum):
    """How a resume ended. With this, a return needs no StopIteration."""

    PYGEN_RETURN = 0  # C:696
    PYGEN_ERROR = -1  # C:697
    PYGEN_NEXT = 1  # C:698


PYGEN_RETURN = PySendResult.PYGEN_RETURN
PYGEN_ERROR = PySendResult.PYGEN_ERROR
PYGEN_NEXT = PySendResult.PYGEN_NEXT

type SendResult = tuple[PySendResult, New[object], Error]


# ours: the C's struct has one untyped function, and flags that say how to call it
@frozen
class PyMethodDef[T]:
    """A method. One of the fields after the name is set."""

    ml_name: str
    meth_noargs: Callable[[T], Result] | None = None
    meth_o: Callable[[T, object], Result] | None = None
    meth_varargs: Callable[[T, *tuple[object, ...]], Result] | None = None
    generic_alias: bool = False
    """A class method that makes `generator[int]` and the like (PEP 585)."""


# ours: the C's struct, without its docstring
@frozen
class PyGetSetDef[T]:
    """An attribute. Deleting it calls the setter with NULL."""

    name: str
    get: Callable[[T], Result]
    set: Callable[[T, object], Error] | None = None


# ours: the C's struct has the field's offset in place of a function
@frozen
class PyMemberDef[T]:
    """A read-only attribute that shows a field."""

    name: str
    get: Callable[[T], New[object]]


# ours: the C's struct, with a type for each slot
@frozen
class PyAsyncMethods[T]:
    """The slots behind `await`, `async for` and `PyIter_Send`."""

    am_await: Callable[[T], Result] | None = None
    am_aiter: Callable[[T], Result] | None = None
    am_anext: Callable[[T], Result] | None = None
    am_send: Callable[[T, object], SendResult] | None = None


# ours: the slots of the C's struct that these types fill
@frozen
class PyTypeObject[T]:
    """Which function stands behind each operation on a type's objects."""

    tp_name: str
    tp_dealloc: Callable[[T], None] | None = None
    tp_as_async: PyAsyncMethods[T] | None = None
    tp_repr: Callable[[T], Result] | None = None
    tp_traverse: Callable[[T, Visitor], None] | None = None
    tp_iter: Callable[[T], Result] | None = None
    tp_iternext: Callable[[T], Result] | None = None
    tp_methods: tuple[PyMethodDef[T], ...] = ()
    tp_members: tuple[PyMemberDef[T], ...] = ()
    tp_getset: tuple[PyGetSetDef[T], ...] = ()
    tp_finalize: Callable[[T], None] | None = None
