"""What C reads from a type object: its slots, its bases and its name.

A metaclass can override the attributes of the same names. The C never asks it, and nor do these.
"""

from collections.abc import Mapping
from ctypes import c_char_p
from typing import Any

from internal.host.layout import OFFSETS
from internal.host.memory import NULL, Subscript, address_of, field_view, uninterrupted

_MRO: Subscript[type, tuple[type, ...]] = uninterrupted(vars(type)["__mro__"].__get__)
_NAMESPACE: Subscript[type, Mapping[str, object]] = uninterrupted(vars(type)["__dict__"].__get__)
_TP_NAME = field_view(OFFSETS.tp_name)
_TP_VERSION_TAG = field_view(OFFSETS.tp_version_tag, b"i")
_PLAIN_GETATTRIBUTE = vars(object)["__getattribute__"]


def lookup(cls: type, name: str) -> object:
    """A special method as a type holds it, or NULL."""
    for base in _MRO[cls]:
        namespace = _NAMESPACE[base]
        if name in namespace:
            return namespace[name]
    return NULL


def type_version(instance: object) -> int:
    """Identifies an object's type, until that or one of its bases changes. 0 identifies none."""
    return _TP_VERSION_TAG[address_of(type(instance))]


def is_instance_attribute(cls: type, name: str) -> bool:
    """Whether reading this attribute looks only among an instance's own."""
    if lookup(cls, "__getattribute__") is not _PLAIN_GETATTRIBUTE:
        return False
    return lookup(cls, name) is NULL and lookup(cls, "__getattr__") is NULL


def bind(method: object, instance: object) -> Any:  # Any: whatever the guest's descriptor gives
    """Bind what `lookup` found to an instance."""
    get = getattr(type(method), "__get__", None)
    return method if get is None else get(method, instance, type(instance))


def is_instance(o: object, cls: object) -> bool:
    for base in _MRO[type(o)]:
        if base is cls:
            return True
    return False


def type_name(instance: object, limit: int | None = None) -> str:
    """The name of an object's type as error messages give it: `collections.deque`, but `int`."""
    address = _TP_NAME[address_of(type(instance))]
    # The name is UTF-8, so the only bytes to ignore are those of a character that is cut in two.
    return (c_char_p(address).value or b"")[:limit].decode(errors="ignore")
