"""The steps of a C deallocator, for a class that has only `__del__`.

The C clears weak references before the finalizer runs, and checks whether the finalizer has kept
the object alive. For a class, the host does both only after `__del__` has returned.
"""

from _weakref import ReferenceType, getweakrefcount, getweakrefs
from ctypes import PYFUNCTYPE, py_object, pythonapi
from gc import get_referents
from sys import getrefcount

from internal.host.hiding import hide
from internal.host.memory import call_c, uninterrupted
from internal.host.reporting import write_unraisable

_CLEAR_REF = uninterrupted(PYFUNCTYPE(None, py_object)(("_PyWeakref_ClearRef", pythonapi)))

_callback = vars(ReferenceType)["__callback__"].__get__

WEAKREF_COUNT = uninterrupted(getweakrefcount)
REFCOUNT = uninterrupted(getrefcount)


def clear_weakrefs(dying: object) -> None:
    """Clear the weak references to an object and run their callbacks, ahead of its finalizer."""
    if not WEAKREF_COUNT[dying]:
        return
    references = getweakrefs(dying)
    for reference in references:
        call_c(_CLEAR_REF, py_object(reference))
    for reference in references:
        # A dead proxy refuses every attribute, so ask the collector what it holds.
        is_ref = issubclass(type(reference), ReferenceType)
        for callback in [_callback(reference)] if is_ref else get_referents(reference):
            try:
                if callback is not None:
                    callback(reference)
            except BaseException as error:
                message = f"Exception ignored while calling weakref callback {callback!r}"
                write_unraisable(error, message)


def _count_in_del() -> int:
    counts = []

    class Dying:
        @hide
        def __del__(self) -> None:
            counts.append(REFCOUNT[self])

    Dying()
    return counts[0]


LAST_REFERENCE = _count_in_del()
"""`REFCOUNT[self]` in a `__del__` that runs because the last reference has gone.

It is more if the collector found the object in a cycle.
"""
