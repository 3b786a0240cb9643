"""Making an object of the mirror's, and asking its type. The translator writes these in Go."""

from typing import TYPE_CHECKING, Any, TypeIs

import objects
from internal.host.memory import Subscript, uninterrupted

if TYPE_CHECKING:
    from objects.async_gen_value import AsyncGenWrappedValue
    from objects.genobject import AsyncGenerator, Coroutine, Generator

_NEW: Subscript[type, Any] = uninterrupted(object.__new__)


def PyObject_GC_New[T](cls: type[T]) -> T:
    """An object whose fields are still to be set. A program that calls the class is refused."""
    made: T = _NEW[cls]
    return made


def PyGen_CheckExact(o: object) -> TypeIs[Generator]:
    return type(o) is objects.Generator or type(o) is objects.IterableCoroutine


def PyCoro_CheckExact(o: object) -> TypeIs[Coroutine]:
    return type(o) is objects.Coroutine


def PyAsyncGen_CheckExact(o: object) -> TypeIs[AsyncGenerator]:
    return type(o) is objects.AsyncGenerator


def _PyAsyncGenWrappedValue_CheckExact(o: object) -> TypeIs[AsyncGenWrappedValue]:
    return type(o) is objects.AsyncGenWrappedValue
