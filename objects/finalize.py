"""The end of a generator's life (genobject.c:86-189)."""

import objects
from internal.host.lifetime import clear_weakrefs, in_cycle, resurrects
from internal.host.reporting import warn_unawaited_coroutine, write_unraisable
from objects.code import CO_COROUTINE
from objects.errors import PyObject_Call
from objects.frame import FRAME_CLEARED, FRAME_CREATED, FRAME_STATE_FINISHED
from objects.frame_object import _PyFrame_ClearExceptCode
from objects.genobject import PyAsyncGen_CheckExact, PyGenObject, _PyGen_GetCode


# CPython: Objects/genobject.c:87 _PyGen_Finalize
def Finalize(gen: PyGenObject) -> None:
    """Deal with a generator that is dropped unfinished: close it, warn, or give it to its hook.

    The C saves and restores the pending error around this. Errors that are values need no saving.
    """
    if FRAME_STATE_FINISHED(gen.gi_frame_state):  # C:91
        return  # C:93

    if PyAsyncGen_CheckExact(gen):  # C:96
        finalizer = gen.ag_origin_or_finalizer  # C:98
        if finalizer is not None and not gen.ag_closed:  # C:99
            # Cleaning up may have to await, so only the event loop can do it.
            _, err = PyObject_Call(finalizer, gen)  # C:103
            if err is not None:  # C:104
                write_unraisable(err, "while finalizing generator", gen)  # C:105-106
            return  # C:113

    code = _PyGen_GetCode(gen)
    if code.co_flags & CO_COROUTINE and gen.gi_frame_state is FRAME_CREATED:  # C:123-124
        warn_unawaited_coroutine(gen, gen.gi_qualname)  # C:126
    else:
        _, err = objects.GeneratorClose(gen)  # C:129
        if err is not None:  # C:130
            write_unraisable(err, "while closing generator", gen)  # C:131-133


# CPython: Objects/genobject.c:146 gen_clear_frame
def gen_clear_frame(gen: PyGenObject) -> None:
    """Release what the frame holds, without running any of its code."""
    if gen.gi_frame_state is FRAME_CLEARED:  # C:148
        return  # C:149

    gen.gi_frame_state = FRAME_CLEARED  # C:151
    _PyFrame_ClearExceptCode(gen)  # C:154
    gen.gi_exc_state.exc_value = None  # C:155


# CPython: Objects/genobject.c:159 gen_dealloc
def gen_dealloc(gen: PyGenObject) -> None:
    """Run when the last reference goes. The host frees the object and its fields afterwards."""
    clear_weakrefs(gen)  # C:165
    if PyObject_CallFinalizerFromDealloc(gen):  # C:169
        return  # C:170
    gen_clear_frame(gen)  # C:182


def PyObject_CallFinalizerFromDealloc(gen: PyGenObject) -> bool:
    """Finalize a generator, and say whether anything may still use its frame."""
    if resurrects(type(gen).Finalize, gen):
        return True
    return gen.gi_frame_state is not FRAME_CLEARED and in_cycle(gen)
