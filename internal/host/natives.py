"""The host's own generators and coroutines, which a guest meets in code that is not mirrored."""

from inspect import CO_ITERABLE_COROUTINE
from types import BuiltinMethodType, CoroutineType, GeneratorType, TracebackType
from typing import Any, TypeGuard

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
