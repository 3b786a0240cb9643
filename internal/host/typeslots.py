"""What C reads from a type object: its slots and its name."""

from collections.abc import Callable, Mapping
from ctypes import c_char_p

from internal.host.hiding import hide_module
from internal.host.memory import WORD, WORDS
from internal.host.slots import NULL, Value

# A metaclass can override the attributes of the same names; the C never asks it.
_mro: Callable[[type], tuple[type, ...]] = vars(type)["__mro__"].__get__
_namespace: Callable[[type], Mapping[str, object]] = vars(type)["__dict__"].__get__
_TP_NAME = object.__basicsize__ // WORD + 1


def lookup(cls: type, name: str) -> object:
    """A special method as a type holds it, or NULL."""
    for base in _mro(cls):
        namespace = _namespace(base)
        if name in namespace:
            return namespace[name]
    return NULL


def bind(method: object, instance: object) -> Value:
    """Bind what `lookup` found to an instance."""
    get = getattr(type(method), "__get__", None)
    return method if get is None else get(method, instance, type(instance))


def tp_name(instance: object, limit: int | None = None) -> str:
    """The name of an object's type as error messages give it: `collections.deque`, but `int`."""
    address = WORDS[id(type(instance)) // WORD + _TP_NAME]
    return (c_char_p(address).value or b"")[:limit].decode(errors="replace")


hide_module(__name__)
