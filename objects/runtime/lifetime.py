"""What a deallocator needs."""

from internal.host.lifetime import REFCOUNT, clear_weakrefs
from objects.runtime.abstract import OWN_SLOTS


def PyObject_ClearWeakRefs(o: object) -> None:
    """Clear the weak references to an object, and run their callbacks."""
    clear_weakrefs(o)


def PyObject_CallFinalizerFromDealloc(o: object) -> bool:
    """Call the `tp_finalize` of an object's type, and say whether that left it alive.

    A finalizer runs once in an object's life: if the collector or an earlier call has run it, this
    gives False at once. While it runs, the object has a reference again.

    Only a type's `tp_dealloc` calls this, so a port that never calls that can do without it.
    """
    before = REFCOUNT[o]
    OWN_SLOTS[type(o)]["tp_finalize"](o)
    return REFCOUNT[o] > before
