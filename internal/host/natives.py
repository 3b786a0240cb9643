"""The host's own generators and coroutines, which a guest meets in code that is not mirrored."""

from types import CoroutineType, GeneratorType

from internal.host.hiding import hide_module
from internal.host.slots import NULL

_CO_ITERABLE_COROUTINE = 0x100


def is_native(o: object) -> bool:
    return type(o) is GeneratorType or type(o) is CoroutineType


def is_native_coroutine(o: object) -> bool:
    return type(o) is CoroutineType


def is_native_iterable_coroutine(o: object) -> bool:
    return type(o) is GeneratorType and bool(o.gi_code.co_flags & _CO_ITERABLE_COROUTINE)


def native_yf(o: object) -> object:
    """What a host coroutine is awaiting, or NULL."""
    return o.cr_await if type(o) is CoroutineType and o.cr_await is not None else NULL


hide_module(__name__)
