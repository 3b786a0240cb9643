"""Reading and writing the host's own memory, at the offsets that `layout.py` has checked.

Each field is a view that is indexed by the address of a struct, so the C's `code->co_flags` is
`CO_FLAGS[address]`. A subscript, unlike a call to C, gives no signal handler, collector, audit hook
or other thread a turn, and a store into a view allocates nothing. So a change to several fields is
atomic if every value is worked out before the first store.
"""

import sys
from collections.abc import Callable
from ctypes import (
    POINTER,
    PYFUNCTYPE,
    ArgumentError,
    Structure,
    c_char_p,
    c_int,
    c_ssize_t,
    c_void_p,
    pointer,
    py_object,
    pythonapi,
)
from gc import get_referents
from operator import attrgetter, call
from struct import calcsize
from types import CodeType, FunctionType
from typing import Any, Literal, Protocol

from internal.host.layout import OFFSETS


class _Buffer(Structure):
    """`Py_buffer`, which is part of the stable ABI."""

    _fields_ = (
        ("buf", c_void_p), ("obj", c_void_p), ("len", c_ssize_t), ("itemsize", c_ssize_t),
        ("readonly", c_int), ("ndim", c_int), ("format", c_char_p), ("shape", POINTER(c_ssize_t)),
        ("strides", POINTER(c_ssize_t)), ("suboffsets", c_void_p), ("internal", c_void_p),
    )  # fmt: skip


_view = PYFUNCTYPE(py_object, POINTER(_Buffer))(("PyMemoryView_FromBuffer", pythonapi))
incref = PYFUNCTYPE(None, py_object)(("Py_IncRef", pythonapi))
_decref = PYFUNCTYPE(None, c_void_p)(("Py_DecRef", pythonapi))
_untrack = PYFUNCTYPE(None, py_object)(("PyObject_GC_UnTrack", pythonapi))
type_modified = PYFUNCTYPE(None, py_object)(("PyType_Modified", pythonapi))

HEAP_TYPE = 1 << 9
"""The flag of a type that is not one of the interpreter's own."""
_EVERY_ADDRESS = sys.maxsize // 8


def conceal[T](o: T) -> T:
    """Take an object that is in no cycle out of `gc.get_objects()`, and keep it for ever."""
    incref(o)
    _untrack(o)
    return o


class _Null:
    def __repr__(self) -> str:
        return "NULL"


NULL = conceal(_Null())  # A guest that came upon it and stored it would unset its variable.
"""C's NULL, for where None is a value: an unset variable, or an argument left out."""


def field_view(offset: int, format: Literal[b"q", b"i", b"B"] = b"q") -> memoryview:
    """One field of every struct: a word, a C int or a byte. Its items overlap, a byte apart."""
    size, shape = calcsize(format), pointer(c_ssize_t(_EVERY_ADDRESS))
    # A buffer may not start at address 0, so this one starts a byte early and is then sliced.
    buffer = _Buffer(offset - 1, None, size * _EVERY_ADDRESS, size, 0, 1, format, shape)
    buffer.strides = pointer(c_ssize_t(1))
    incref(format)  # The view points into it, and does not keep it alive.
    view: memoryview = _view(buffer)[1:]
    return conceal(view)  # A program that came upon it could read address 0.


BYTES = field_view(0, b"B")
REFERENCES = field_view(OFFSETS.ob_refcnt, b"i")
CO_FLAGS = field_view(OFFSETS.co_flags, b"i")
CO_FIRSTTRACEABLE = field_view(OFFSETS.co_firsttraceable, b"i")
"""The index of a code object's first RESUME. A frame that is short of it is not shown."""
FUNC_BUILTINS = field_view(OFFSETS.func_builtins)
_FUNC_CODE = field_view(OFFSETS.func_code)
_FUNC_VERSION = field_view(OFFSETS.func_version, b"i")
_TP_INIT, _NB_BOOL = field_view(OFFSETS.tp_init), field_view(OFFSETS.nb_bool)


class _Holder:
    """Turns an object into an address and back: Python sees its slot, and `_HELD` the same word."""

    __slots__ = ("held",)
    held: Any


_holder = conceal(_Holder())
_HELD = field_view(id(_holder) + OFFSETS.first_slot)


def address_of(o: object) -> int:
    """`id`, with no audit event."""
    _holder.held = o
    try:
        return _HELD[0]
    finally:
        del _holder.held


def object_at(address: int) -> Any:  # Any: whoever has read an address knows what is there
    _HELD[0] = address
    found = _holder.held
    _HELD[0] = 0
    return found


class Subscript[A, R](Protocol):
    def __getitem__(self, argument: A, /) -> R: ...


def uninterrupted[A, R](function: Callable[[A], R]) -> Subscript[A, R]:
    """A C function of one argument, to be called with brackets, so that nothing runs after it."""
    namespace = {"__slots__": (), "__getitem__": staticmethod(function)}
    subscript: Subscript[A, R] = type("Uninterrupted", (), namespace)()
    return subscript


CALL: Subscript[Callable[[], Any], Any] = uninterrupted(call)
"""The same for any C function of no arguments."""


def call_c[A](function: Subscript[A, Any], argument: A) -> Any:  # Any: as ctypes gives it
    """Call through ctypes, which would report a failed allocation as a wrong argument."""
    try:
        return function[argument]
    except ArgumentError:
        raise MemoryError from None


def instruction_address(code: CodeType, index: int) -> int:
    """Where the host keeps a code unit."""
    return address_of(code) + OFFSETS.co_code_adaptive + 2 * index


def flags_of(function: FunctionType) -> int:
    """`function.__code__.co_flags`, with no audit event."""
    return CO_FLAGS[_FUNC_CODE[address_of(function)]]


get_builtins: Callable[[FunctionType], object] = attrgetter("__builtins__")  # not in typeshed


def set_builtins(function: FunctionType, namespace: dict[str, object]) -> None:
    """Assign a function's read-only `__builtins__`."""
    incref(namespace)
    address = address_of(function)
    replaced, FUNC_BUILTINS[address] = FUNC_BUILTINS[address], address_of(namespace)
    _decref(replaced)


def set_equivalent_code(function: FunctionType, code: CodeType) -> None:
    """Assign `__code__` but keep the function's version, without which no call to it is quick."""
    address = address_of(function)
    version = _FUNC_VERSION[address]
    function.__code__ = code
    _FUNC_VERSION[address] = version


def replace_in_type(cls: type, name: str, value: object) -> None:
    """Replace an attribute of a type that is written in C."""
    (namespace,) = get_referents(vars(cls))
    namespace[name] = value
    if cls.__flags__ & HEAP_TYPE:
        type_modified(cls)  # Otherwise a specialized instruction keeps the old attribute.
    else:
        incref(value)  # The type outlasts everything that freeing the value would need.
        sys._clear_internal_caches()


def check_new_instances(cls: type, check: Callable[[Any], bool]) -> None:
    """Have each call of a built-in type pass its new instance to a function, which may raise.

    The host calls a type's `tp_init` at that point. Every subinterpreter shares the slot, but has
    its own copy of the type's attributes, so the C function that calls `__init__` would fail there.
    The one that calls `__bool__` takes the same first argument, and succeeds if there is no such
    method. Truth tests do not change, because they use another slot.
    """

    class Model:
        __bool__ = check

    replace_in_type(cls, "__bool__", check)
    _TP_INIT[address_of(cls)] = _NB_BOOL[address_of(Model)]
