"""The structs of generators (PEP 255), coroutines (PEP 492) and async generators (PEP 525).

The C gives the three the same fields and casts between them. Here too they share their fields,
under the generator's names.

Throughout the mirror, gh-N is issue N of github.com/python/cpython, and bpo-N is issue N of
bugs.python.org. An oddity is one that a port must copy, unless its comment says otherwise.
"""

from attrs import define

from objects.frame import Frame, FrameState
from objects.pystate import ErrStackItem
from objects.runtime import OrNull, PyCodeObject, struct


# CPython: Include/internal/pycore_interpframe_structs.h:76 _PyGenObject
@define(eq=False, repr=False, init=False, getstate_setstate=False)
class PyGenObject:
    """A frame that outlives its call, and what it needs to be resumed."""

    gi_name: object  # C:64
    gi_qualname: object  # C:66
    gi_exc_state: ErrStackItem  # C:67
    gi_frame_state: FrameState  # C:73
    gi_iframe: Frame  # C:74


# ours: the C tells a generator from the other two by its type object alone
class Generator(PyGenObject):
    """What calling a function that has a `yield` makes."""

    __slots__ = ()


# CPython: Include/internal/pycore_interpframe_structs.h:81 _PyCoroObject
@struct
class Coroutine(PyGenObject):
    """What calling an `async def` function makes."""

    cr_origin_or_finalizer: OrNull  # C:68
    """Where it was made, if origins are being tracked."""


# CPython: Include/internal/pycore_interpframe_structs.h:85 _PyAsyncGenObject
@struct
class AsyncGenerator(PyGenObject):
    """What calling an `async def` function that has a `yield` makes."""

    ag_origin_or_finalizer: OrNull  # C:68
    """The finalizer hook that was in force when it was first used."""
    ag_hooks_inited: bool  # C:69
    ag_closed: bool  # C:70
    """Set when aclose() starts, and when an awaitable meets StopAsyncIteration or GeneratorExit.

    So a body that simply returns sets it too, and one that fails with another error does not.
    """
    ag_running_async: bool  # C:71
    """Set while an awaitable is in flight, which includes the time suspended in an `await`.

    This is what `ag_running` shows, and what keeps a second awaitable out (bpo-30773).
    """


# CPython: Objects/genobject.c:48 _PyGen_GetCode
def _PyGen_GetCode(gen: PyGenObject) -> PyCodeObject:
    """The generator's code, which it has even when finished."""
    return gen.gi_iframe.f_executable  # C:49


# CPython: Objects/genobject.c:61 gen_traverse
gen_traverse = (
    "gi_name",  # C:64
    "gi_qualname",  # C:65
    "gi_iframe",  # C:67, 70, 78
    "gi_exc_state",  # C:82
)
"""The list of fields that the cycle collector follows. `cr_origin` is only strings and numbers.

No type here has a `tp_clear`. A cycle through a generator is broken by its finalizer.
"""

# CPython: Objects/genobject.c:1479 async_gen_traverse
async_gen_traverse = (
    "ag_origin_or_finalizer",  # C:1482
    *gen_traverse,  # C:1483
)
