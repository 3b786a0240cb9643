"""Makes one of the mirror's classes pass for the host's own type.

`isinstance`, `inspect`, `dir` and error messages all see the native type. Only `type(x) is ...`
tells them apart.
"""

import ctypes
import gc
from collections.abc import Callable, Mapping
from types import FunctionType
from typing import NoReturn

from internal.host.hiding import hide_members
from internal.host.layout import OFFSETS
from internal.host.memory import HEAP_TYPE, field_view, type_modified
from internal.host.support import UnsupportedHostError

_AM_AWAIT = field_view(OFFSETS.am_await)


def native_type(name: str) -> type:
    """A built-in type that no module exports."""
    for base in (object, tuple):
        for cls in type.__subclasses__(base):
            if type(cls) is type and not cls.__flags__ & HEAP_TYPE and cls.__name__ == name:
                return cls
    raise UnsupportedHostError(f"a build with no built-in type called {name}")


def pass_for(cls: type, name: str, attributes: Mapping[str, object]) -> None:
    """Give a class these attributes, and the name and `__class__` of a built-in type."""
    native = native_type(name)

    def refuse_pickling(self: object, protocol: object = None) -> NoReturn:
        raise TypeError(f"cannot pickle '{name}' object")

    def refuse_creating(cls: type, /, *args: object, **keywords: object) -> NoReturn:
        raise TypeError(f"cannot create '{name}' instances")

    (namespace,) = gc.get_referents(vars(cls))
    for key, member in attributes.items():
        if type(member) is FunctionType and hasattr(native, key):
            member.__name__, member.__qualname__ = key, f"{name}.{key}"
            member.__doc__ = getattr(native, key).__doc__
            member.__module__ = None  # type: ignore[assignment]  # as for a built-in method
        if key in ("__name__", "__qualname__"):  # which `setattr` would take for the class's own
            namespace[key] = member
        else:
            setattr(cls, key, member)
    cls.__new__ = refuse_creating  # type: ignore[method-assign]
    cls.__name__ = cls.__qualname__ = name
    cls.__module__, cls.__doc__ = "builtins", native.__doc__
    namespace.update(__class__=property(lambda _: native))
    namespace.update(__reduce__=refuse_pickling, __reduce_ex__=refuse_pickling)
    type_modified(cls)
    hide_members(namespace.values())


set_class: Callable[[object, type], None] = vars(object)["__class__"].__set__
"""Change an object's real class."""


def awaitable_as_itself[C: type](cls: C) -> C:
    """Let the host await a class's instances, although they have no `__await__` to be found."""
    self_iter = ctypes.cast(ctypes.pythonapi.PyObject_SelfIter, ctypes.c_void_p).value
    _AM_AWAIT[id(cls)] = self_iter or 0
    return cls
