"""Calls, attributes, slots and the few values that the mirror makes."""

from collections.abc import Callable
from inspect import CO_COROUTINE, CO_ITERABLE_COROUTINE
from sys import audit
from types import CoroutineType, FunctionType

from internal.host import natives
from internal.host.memory import address_of
from internal.host.typeslots import bind, is_instance, lookup, type_name
from objects.runtime.errors import PyErr_SetString
from objects.runtime.frames import _Py_GetBaseCodeUnit
from objects.runtime.thread import _PyThreadState_GET, call_out
from objects.runtime.values import NULL, Error, New, Result, Stolen

SPECIAL_METHODS = {
    "am_await": "__await__",
    "am_aiter": "__aiter__",
    "am_anext": "__anext__",
    "tp_iter": "__iter__",
    "tp_iternext": "__next__",
    "tp_repr": "__repr__",
}

type Slots = dict[str, Callable[..., Result]]

OWN_SLOTS: dict[type, Slots] = {}
"""The slots of the mirror's own types, and their methods of one argument, to be called directly."""


def PyObject_CallFunctionObjArgs(function: object, *args: object) -> Result:
    """Call an object. The arguments end at the first NULL, if there is one."""
    while args and args[-1] is NULL:
        args = args[:-1]
    if len(args) > 1:
        return call_out(natives.call_without_warning, function, *args)
    return call_out(function, *args)  # type: ignore[arg-type]  # not callable is one more error


def PyObject_CallMethodOneArg(o: object, name: str, arg: object) -> Result:
    """`o.name(arg)`."""
    cls = type(o)
    if type(cls) is type and cls in OWN_SLOTS and name in OWN_SLOTS[cls]:
        return OWN_SLOTS[cls][name](o, arg)
    method, err = call_out(getattr, o, name)
    return (None, err) if err is not None else PyObject_CallFunctionObjArgs(method, arg)


def PyObject_GetOptionalAttr(o: object, name: str) -> Result:
    """An attribute, or NULL and no error if there is none."""
    return call_out(getattr, o, name, NULL)


def has_slot(o: object, slot: str) -> bool:
    """Whether an object's type has a slot, which is named by one of the constants."""
    cls = type(o)
    if type(cls) is type and cls in OWN_SLOTS:
        return slot in OWN_SLOTS[cls]
    if lookup(cls, SPECIAL_METHODS[slot]) is not NULL:
        return True
    return (slot == "am_await" or slot == "tp_iternext") and natives.is_awaitable(o)


def call_slot(o: object, slot: str) -> Result:
    """Call a slot that `has_slot` found, or for `tp_iter` do all that `iter(o)` does.

    That includes falling back on `__getitem__`, and refusing a result that is no iterator.
    `tp_iternext` may end with NULL and no error, in place of a StopIteration with no value.
    """
    if slot == "tp_iternext":
        return iternext(o)
    cls = type(o)
    if type(cls) is type and cls in OWN_SLOTS and slot in OWN_SLOTS[cls]:
        return OWN_SLOTS[cls][slot](o)
    if natives.is_awaitable(o):  # To the mirror, one of the host's is its own iterator.
        return _check_native(o, slot) if type(o) is CoroutineType else (o, None)
    if slot == "tp_iter":
        return call_out(iter, o)
    method = lookup(cls, SPECIAL_METHODS[slot])
    res, err = call_out(method, o) if type(method) is FunctionType else call_out(_call, method, o)
    if slot == "am_await" and natives.is_awaitable(res):
        return None, PyErr_SetString(TypeError, "__await__() returned a coroutine")
    return res, err


def _call(method: object, o: object) -> object:
    return bind(method, o)()


def iternext(o: object) -> Result:
    cls = type(o)
    if type(cls) is type and cls in OWN_SLOTS and "tp_iternext" in OWN_SLOTS[cls]:
        return OWN_SLOTS[cls]["tp_iternext"](o)
    value, err = call_out(cls.send, o, None) if cls is CoroutineType else call_out(next, o)
    # `next` makes up a StopIteration where the slot had none. That one has passed no frame.
    if type(err) is StopIteration and not err.args and err.__traceback__ is None:
        return NULL, None
    return value, err


def _check_native(coroutine: CoroutineType[object, object, object], slot: str) -> Result:
    """The two opcodes' checks of a coroutine, which the mirror makes only of its own."""
    frame = _PyThreadState_GET().current_frame
    may_await = frame.f_executable.co_flags & (CO_COROUTINE | CO_ITERABLE_COROUTINE)
    if slot == "tp_iter" and not may_await:
        message = "cannot 'yield from' a coroutine object in a non-coroutine generator"
        return None, PyErr_SetString(TypeError, message)
    if _Py_GetBaseCodeUnit(frame)[0] == "GET_AWAITABLE" and coroutine.cr_await is not None:
        return None, PyErr_SetString(RuntimeError, "coroutine is being awaited already")
    return coroutine, None


def tp_name(o: object, limit: int) -> str:
    """The name of an object's type as error messages give it, cut to `limit` bytes unless 0."""
    return type_name(o, limit or None)


def PyObject_TypeCheck(o: object, cls: object) -> bool:
    """Whether an object's type is `cls` or a subclass of it, whatever its `__class__` says."""
    return is_instance(o, cls)


def PyUnicode_FromFormat(format: str, *args: object) -> Result:
    """A string, with `str()` of the next argument for %S, `repr()` for %R, its address for %p."""
    return call_out(fill_in, format, args)


def fill_in(format: str, args: tuple[object, ...]) -> str:
    head, *pieces = format.split("%")
    parts = [head]
    for piece, arg in zip(pieces, args, strict=True):
        text = (
            str(arg) if piece[0] == "S" else repr(arg) if piece[0] == "R" else hex(address_of(arg))
        )
        parts += text, piece[1:]
    return "".join(parts)


def PyLong_FromLong(value: int) -> New[object]:
    """An int."""
    return value


def PyTuple_Pack(*items: Stolen[object]) -> New[object]:
    """A tuple, filled as the C fills one with PyTuple_SET_ITEM."""
    return items


def PySys_Audit(event: str, o: object, name: str) -> Error:
    """Raise an audit event with two arguments. A port with no audit hooks gives no error."""
    return call_out(audit, event, o, name)[1]
