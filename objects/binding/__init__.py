"""Binds the mirror's types to the host, so that Python code can use them. A port needs none of it.

Each class gets the methods and attributes that its type object lists, and passes for the built-in
type of the same name.
"""

from collections.abc import Callable
from sys import get_asyncgen_hooks, get_coroutine_origin_tracking_depth
from types import GenericAlias
from typing import Any

from attrs import evolve

from internal.host.disguise import awaitable_as_itself, pass_for
from internal.host.hiding import hide, hide_package
from internal.host.memory import CALL
from internal.host.reporting import is_starting_an_await
from objects.async_gen import PyAsyncGen_Type
from objects.async_gen_asend import _PyAsyncGenASend_Type, _PyAsyncGenWrappedValue_Type
from objects.async_gen_athrow import _PyAsyncGenAThrow_Type
from objects.binding import frame_objects, slots
from objects.binding.collector import TRAVERSALS
from objects.coroutine import CoroWrapper, PyCoro_Type, _PyCoroWrapper_Type
from objects.frame import Frame, ThreadState
from objects.generator import Finalize
from objects.generator_type import PyGen_Type
from objects.runtime import PyErr_SetString, Result
from objects.runtime.abstract import OWN_SLOTS
from objects.runtime.kinds import set_classes
from objects.runtime.lifetime import FINALIZERS
from objects.runtime.thread import start_threads
from objects.structs import (
    FRAME_SUSPENDED_YIELD_FROM,
    AsyncGenASend,
    AsyncGenAThrow,
    AsyncGenerator,
    AsyncGenWrappedValue,
    Coroutine,
    ErrStackItem,
    Generator,
    PyGenObject,
)
from objects.typeobject import PyAsyncMethods, PyMethodDef, PyTypeObject


class IterableCoroutine(Generator):
    """A generator marked by `types.coroutine`.

    The C has no such type, only a flag on the code. The host's own `await` does not look for that
    flag on our objects, so they need a type that it accepts.
    """

    __slots__ = ()


def bind[T](cls: type[T], type_object: PyTypeObject[T]) -> None:
    as_async = type_object.tp_as_async or PyAsyncMethods()
    if cls is AsyncGenAThrow:  # Its first step throws.
        type_object = _throwing(type_object)
    unary = {
        ("am_await", "__await__"): as_async.am_await,
        ("am_aiter", "__aiter__"): as_async.am_aiter,
        ("am_anext", "__anext__"): as_async.am_anext,
        ("tp_repr", "__repr__"): type_object.tp_repr,
        ("tp_iter", "__iter__"): type_object.tp_iter,
        ("tp_iternext", "__next__"): type_object.tp_iternext,
    }
    OWN_SLOTS[cls] = {slot: function for (slot, _), function in unary.items() if function}
    for row in type_object.tp_methods:
        if row.ml_name == "send" and row.meth_o:
            OWN_SLOTS[cls]["send"] = row.meth_o
    attributes: dict[str, object] = {
        **{name: slots.unary(function) for (_, name), function in unary.items() if function},
        **{row.ml_name: _method(row) for row in type_object.tp_methods},
        **{row.name: slots.GetSet(row) for row in type_object.tp_getset},
        **{row.name: slots.Member(row) for row in type_object.tp_members},
    }
    if cls is Coroutine:
        attributes["__await__"] = slots.unary(_await_from_host)
    if type_object.tp_traverse:
        TRAVERSALS[cls] = type_object.tp_traverse
    if type_object.tp_finalize is Finalize:
        type_object = evolve(type_object, tp_finalize=frame_objects.finalize)  # type: ignore[arg-type]
    if type_object.tp_dealloc and type_object.tp_finalize:
        FINALIZERS[cls] = type_object.tp_finalize
        attributes["__del__"] = slots.destructor(type_object)
    pass_for(cls, type_object.tp_name, attributes)


def _throwing[T](type_object: PyTypeObject[T]) -> PyTypeObject[T]:
    assert type_object.tp_iternext is not None
    methods = [
        evolve(row, meth_o=slots.throwing(row.meth_o)) if row.meth_o else row
        for row in type_object.tp_methods
    ]
    iternext = slots.throwing(type_object.tp_iternext)
    return evolve(type_object, tp_iternext=iternext, tp_methods=tuple(methods))


def _await_from_host(coro: Coroutine) -> Result:
    """The host's `await` makes this check only for its own coroutines, and calls ours instead."""
    if coro.gi_frame_state is FRAME_SUSPENDED_YIELD_FROM and is_starting_an_await():
        return None, PyErr_SetString(RuntimeError, "coroutine is being awaited already")
    return OWN_SLOTS[Coroutine]["am_await"](coro)


def _method(row: PyMethodDef[Any]) -> object:
    if row.meth_noargs:
        return slots.meth_noargs(row.meth_noargs)
    if row.meth_o:
        return slots.meth_o(row.meth_o)
    if row.meth_varargs:
        return slots.meth_varargs(row.meth_varargs)
    return classmethod(GenericAlias)


hide_package(__name__)

set_classes(Generator, IterableCoroutine, Coroutine, AsyncGenerator, AsyncGenWrappedValue)
bind(Generator, PyGen_Type)
bind(Coroutine, PyCoro_Type)
bind(AsyncGenerator, PyAsyncGen_Type)
bind(CoroWrapper, _PyCoroWrapper_Type)
bind(AsyncGenASend, _PyAsyncGenASend_Type)
bind(AsyncGenAThrow, _PyAsyncGenAThrow_Type)
bind(AsyncGenWrappedValue, _PyAsyncGenWrappedValue_Type)

pass_for(awaitable_as_itself(IterableCoroutine), "generator", {})
setattr(PyGenObject, "Finalize", Finalize)  # noqa: B010  # a method, as gopy documents it
OWN_SLOTS[IterableCoroutine] = OWN_SLOTS[Generator]
FINALIZERS[IterableCoroutine] = FINALIZERS[Generator]
TRAVERSALS[IterableCoroutine] = TRAVERSALS[Generator]

# `sys` keeps these settings in the host's own thread state.
_SETTINGS: dict[str, Callable[[ThreadState], object]] = {
    "coroutine_origin_tracking_depth": lambda _: CALL[get_coroutine_origin_tracking_depth],
    "async_gen_firstiter": lambda _: get_asyncgen_hooks()[0],
    "async_gen_finalizer": lambda _: get_asyncgen_hooks()[1],
}
for _field, _read in _SETTINGS.items():
    setattr(ThreadState, _field, property(hide(_read)))
start_threads(ThreadState)

# The host looks for signals after it makes an object, unless the class has its own `__init__`.
for _struct in Frame, ErrStackItem:
    setattr(_struct, "__init__", hide(lambda self: None))  # noqa: B010
