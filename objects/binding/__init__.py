"""Binds the mirror's types to the host, so that Python code can use them. A port needs none of it.

Each class gets the methods and attributes that its type object lists, and passes for the built-in
type of the same name.
"""

from collections.abc import Callable
from sys import get_asyncgen_hooks, get_coroutine_origin_tracking_depth
from types import GenericAlias
from typing import Any

from attrs import asdict

from internal.host.disguise import awaitable_as_itself, pass_for
from internal.host.hiding import hide, hide_package
from internal.host.memory import CALL
from internal.host.reporting import is_starting_an_await
from objects.async_gen import PyAsyncGen_Type
from objects.async_gen_asend import _PyAsyncGenASend_Type, _PyAsyncGenWrappedValue_Type
from objects.async_gen_athrow import _PyAsyncGenAThrow_Type
from objects.binding import collector, frame_objects, slots  # noqa: F401  # so that all are hidden
from objects.coroutine import CoroWrapper, PyCoro_Type, _PyCoroWrapper_Type
from objects.frame import Frame, ThreadState
from objects.generator import Finalize
from objects.generator_type import PyGen_Type
from objects.runtime import PyErr_SetString, Result, call_slot
from objects.runtime.abstract import OWN_SLOTS, SPECIAL_METHODS, Slots
from objects.runtime.kinds import set_classes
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
    fields = asdict(type_object, recurse=False) | asdict(as_async)
    fields |= {row.ml_name: row.meth_o for row in type_object.tp_methods}
    OWN_SLOTS[cls] = own = {slot: value for slot, value in fields.items() if callable(value)}
    if cls is AsyncGenAThrow:  # Its first step throws.
        own |= {slot: slots.throwing(own[slot]) for slot in ("send", "tp_iternext")}
    if type_object.tp_finalize is Finalize:
        own["tp_finalize"] = frame_objects.finalize

    attributes: dict[str, object] = {
        **{name: slots.unary(own[slot]) for slot, name in SPECIAL_METHODS.items() if slot in own},
        **{row.ml_name: _method(row, own) for row in type_object.tp_methods},
        **{row.name: slots.getset(row) for row in type_object.tp_getset},
        **{row.name: slots.member(row) for row in type_object.tp_members},
    }
    if cls is Coroutine:
        attributes["__await__"] = slots.unary(_await_from_host)
    if "tp_finalize" in own:
        attributes["__del__"] = slots.destructor(own["tp_dealloc"], own["tp_finalize"])
    pass_for(cls, type_object.tp_name, attributes)


def _await_from_host(coro: Coroutine) -> Result:
    """The host's `await` makes this check only for its own coroutines, and calls ours instead."""
    if coro.gi_frame_state is FRAME_SUSPENDED_YIELD_FROM and is_starting_an_await():
        return None, PyErr_SetString(RuntimeError, "coroutine is being awaited already")
    return call_slot(coro, "am_await")


def _method(row: PyMethodDef[Any], own: Slots) -> object:
    if row.meth_o:
        return slots.meth_o(own[row.ml_name])
    if row.meth_noargs:
        return slots.with_arguments(row.meth_noargs, takes_any=False)
    if row.meth_varargs:
        return slots.with_arguments(slots.throwing(row.meth_varargs), takes_any=True)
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
