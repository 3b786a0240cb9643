"""Asking the type of an object of the mirror's. The translator writes these in Go."""

from typing import TYPE_CHECKING, TypeIs, cast

if TYPE_CHECKING:
    from objects.structs import AsyncGenerator, AsyncGenWrappedValue, Coroutine, Generator

# The mirror imports this module, so `objects/binding/` passes its classes to `set_classes`.
_generator = _iterable_coroutine = _coroutine = _async_generator = _wrapped_value = cast(type, None)


def set_classes(*classes: type) -> None:
    global _generator, _iterable_coroutine, _coroutine, _async_generator, _wrapped_value
    _generator, _iterable_coroutine, _coroutine, _async_generator, _wrapped_value = classes


def PyGen_CheckExact(o: object) -> TypeIs[Generator]:
    return type(o) is _generator or type(o) is _iterable_coroutine


def PyCoro_CheckExact(o: object) -> TypeIs[Coroutine]:
    return type(o) is _coroutine


def PyAsyncGen_CheckExact(o: object) -> TypeIs[AsyncGenerator]:
    return type(o) is _async_generator


def _PyAsyncGenWrappedValue_CheckExact(o: object) -> TypeIs[AsyncGenWrappedValue]:
    return type(o) is _wrapped_value
