"""Which of the mirror's types an object has. In Go each is a type assertion."""

from typing import TYPE_CHECKING, TypeIs

import objects

if TYPE_CHECKING:
    from objects.async_gen_value import AsyncGenWrappedValue
    from objects.genobject import AsyncGenerator, Coroutine, Generator


def PyGen_CheckExact(o: object) -> TypeIs[Generator]:
    return type(o) is objects.Generator or type(o) is objects.IterableCoroutine


def PyCoro_CheckExact(o: object) -> TypeIs[Coroutine]:
    return type(o) is objects.Coroutine


def PyAsyncGen_CheckExact(o: object) -> TypeIs[AsyncGenerator]:
    return type(o) is objects.AsyncGenerator


def _PyAsyncGenWrappedValue_CheckExact(o: object) -> TypeIs[AsyncGenWrappedValue]:
    return type(o) is objects.AsyncGenWrappedValue
