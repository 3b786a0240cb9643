"""What the C does around a finalizer, which `__del__` alone does differently."""

from _weakref import ReferenceType, getweakrefcount, getweakrefs
from collections.abc import Callable
from ctypes import PYFUNCTYPE, py_object, pythonapi
from gc import get_referents, is_finalized
from sys import getrefcount

from internal.host.hiding import hide_module
from internal.host.reporting import write_unraisable

_clear_ref = PYFUNCTYPE(None, py_object)(("_PyWeakref_ClearRef", pythonapi))

_callback = vars(ReferenceType)["__callback__"].__get__

in_cycle: Callable[[object], bool] = is_finalized
"""Inside `__del__`: whether the collector called it, so other garbage still holds the object."""


class Pointer[T](ReferenceType[T]):
    """C's borrowed pointer: a weak reference that holds for as long as a finalizer can run."""

    __slots__ = ()


def clear_weakrefs(dying: object) -> None:
    """Clear the weak references to an object and run their callbacks, ahead of its finalizer."""
    if not getweakrefcount(dying):
        return
    references = [ref for ref in getweakrefs(dying) if type(ref) is not Pointer]
    for reference in references:
        _clear_ref(py_object(reference))
    for reference in references:
        # A dead proxy refuses every attribute, so ask the collector what it holds.
        is_ref = issubclass(type(reference), ReferenceType)
        for callback in [_callback(reference)] if is_ref else get_referents(reference):
            try:
                if callback is not None:
                    callback(reference)
            except BaseException as error:
                write_unraisable(error, "while calling weakref callback", callback)


def resurrects[T](finalizer: Callable[[T], None], dying: T) -> bool:
    """Run a finalizer, and say whether it stored a new reference to the object."""
    before = getrefcount(dying)
    finalizer(dying)
    return getrefcount(dying) > before


hide_module(__name__)
