"""What a deallocator needs."""

from collections.abc import Callable
from typing import Any

from internal.host.lifetime import clear_weakrefs, resurrects

# Any: each function takes the objects of its own type.
FINALIZERS: dict[type, Callable[[Any], None]] = {}
"""Each of the mirror's types, and its `tp_finalize`."""


def PyObject_ClearWeakRefs(o: object) -> None:
    """Clear the weak references to an object, and run their callbacks."""
    clear_weakrefs(o)


def PyObject_CallFinalizerFromDealloc(o: object) -> bool:
    """Call the `tp_finalize` of an object's type, and say whether that left it alive.

    A finalizer runs once in an object's life: if the collector or an earlier call has run it, this
    gives False at once. While it runs, the object has a reference again.

    Only a type's `tp_dealloc` calls this, so a port that never calls that can do without it.
    """
    return resurrects(FINALIZERS[type(o)], o)
