"""The host's own generators and coroutines, which a guest meets in code that is not mirrored.

The mirror knows a coroutine only if it is one of its own. Here are the same rules for the host's.
"""

from inspect import CO_COROUTINE, CO_ITERABLE_COROUTINE
from types import BuiltinMethodType, CoroutineType, GeneratorType, TracebackType
from typing import Any, NoReturn, TypeGuard

from internal.host.borrowed import exception_matches
from internal.host.exceptions import normalize, set_traceback
from internal.host.layout import OFFSETS
from internal.host.memory import CO_FLAGS, address_of, field_view
from internal.host.typeslots import is_instance

_GI_CODE = field_view(OFFSETS.gi_iframe + OFFSETS.f_executable)


# Any: they yield, receive and return whatever the guest does.
def is_native(o: object) -> TypeGuard[GeneratorType[Any, Any, Any] | CoroutineType[Any, Any, Any]]:
    return type(o) is GeneratorType or type(o) is CoroutineType


def is_awaitable(o: object) -> bool:
    """Whether this is a host coroutine, or a host generator that `types.coroutine` has marked."""
    if type(o) is GeneratorType:  # reading `gi_code` would be audited
        code = _GI_CODE[address_of(o)] & ~OFFSETS.reference_tag
        return CO_FLAGS[code] & CO_ITERABLE_COROUTINE != 0
    return type(o) is CoroutineType


def start_awaiting(o: object) -> object:
    if type(o) is CoroutineType and o.cr_await is not None:
        raise RuntimeError("coroutine is being awaited already")
    return o


def delegate_to(o: object, co_flags: int) -> object:
    """The iterator for `yield from o`, in code with these flags."""
    if type(o) is CoroutineType and not co_flags & (CO_COROUTINE | CO_ITERABLE_COROUTINE):
        raise TypeError("cannot 'yield from' a coroutine object in a non-coroutine generator")
    return o


def refuse_as_iterator() -> NoReturn:
    raise TypeError("__await__() returned a coroutine")


def send(o: Any, value: object) -> object:  # Any: a generator or a coroutine
    return o.send(value)


def call_without_warning(function: Any, typ: Any, val: object, *rest: object) -> object:
    """Pass a deprecated form of throw() on to a delegate.

    The C enters a host generator directly. We must call its method, which would repeat the warning,
    so for it valid arguments are made into one exception.
    """
    is_native_throw = type(function) is BuiltinMethodType and is_native(function.__self__)
    if not is_native_throw or (rest and rest[0] is not None and type(rest[0]) is not TracebackType):
        return function(typ, val, *rest)
    if is_instance(typ, type) and exception_matches(typ, BaseException):
        error = normalize(typ, val, None)[0]
    elif is_instance(typ, BaseException) and val is None:
        error = typ
    else:
        return function(typ, val, *rest)
    if rest and type(rest[0]) is TracebackType:
        set_traceback(error, rest[0])
    return function(error)
