"""The end of a generator's life: its finalizer (PEP 442), its deallocator, and `frame.clear()`."""

from objects.close import GeneratorClose, gen_clear_frame
from objects.code import CO_COROUTINE
from objects.frame import (
    FRAME_CREATED,
    FRAME_EXECUTING,
    FRAME_STATE_FINISHED,
    FRAME_STATE_SUSPENDED,
)
from objects.genobject import PyGenObject, _PyGen_GetCode
from objects.runtime import (
    PyAsyncGen_CheckExact,
    PyCoro_CheckExact,
    PyErr_FormatUnraisable,
    PyErr_SetString,
    PyExc_RuntimeError,
    PyObject_CallFinalizerFromDealloc,
    PyObject_CallFunctionObjArgs,
    PyObject_ClearWeakRefs,
    Result,
)
from objects.unawaited import _PyErr_WarnUnawaitedCoroutine


# CPython: Objects/genobject.c:87 _PyGen_Finalize
def Finalize(gen: PyGenObject) -> None:
    """Deal with a generator that is dropped unfinished: close it, warn, or give it to its hook.

    The C saves and restores the pending error around this. Errors that are values need no saving.
    """
    if FRAME_STATE_FINISHED(gen.gi_frame_state):  # C:91
        return  # C:93

    if PyAsyncGen_CheckExact(gen):  # C:96
        finalizer = gen.ag_origin_or_finalizer  # C:98
        # Cleaning up may have to await, which only the event loop can arrange (PEP 525). With no
        # hook, or once aclose() has begun, it is closed below like any other generator.
        if finalizer is not None and not gen.ag_closed:  # C:99
            _, err = PyObject_CallFunctionObjArgs(finalizer, gen)  # C:103
            if err is not None:  # C:104
                msg = "Exception ignored while finalizing generator %R"  # C:105-106
                PyErr_FormatUnraisable(err, msg, gen)  # C:105-106
            return  # C:113

    code = _PyGen_GetCode(gen)  # C:123
    # A coroutine that never started is nearly always a forgotten `await` (PEP 492).
    if code.co_flags & CO_COROUTINE != 0 and gen.gi_frame_state is FRAME_CREATED:  # C:123-124
        _PyErr_WarnUnawaitedCoroutine(gen)  # C:126
    else:
        _, err = GeneratorClose(gen)  # C:129
        # The C also asks whether an error is set, but gen_close never fails without one.
        if err is not None:  # C:130
            msg = "Exception ignored while closing generator %R"  # C:131-133
            PyErr_FormatUnraisable(err, msg, gen)  # C:132-133


# CPython: Objects/genobject.c:159 gen_dealloc
def gen_dealloc(gen: PyGenObject) -> None:
    """Finalize and release a generator whose last reference has gone. The order can be seen."""
    # Weak references go first, so their callbacks run before the generator's `finally` blocks.
    PyObject_ClearWeakRefs(gen)  # C:165

    # An async generator's hook usually keeps it, to close it later.
    if PyObject_CallFinalizerFromDealloc(gen):  # C:169
        return  # C:170

    if PyAsyncGen_CheckExact(gen):  # C:173
        gen.ag_origin_or_finalizer = None  # C:177
    if PyCoro_CheckExact(gen):  # C:179
        gen.cr_origin_or_finalizer = None  # C:180
    gen_clear_frame(gen)  # C:182
    # invariant: gen.gi_exc_state.exc_value is None  # C:183
    del gen.gi_iframe.f_executable  # C:184
    del gen.gi_name  # C:185
    del gen.gi_qualname  # C:186


# CPython: Objects/frameobject.c:1994 frame_clear_impl
def frame_clear_impl(gen: PyGenObject) -> Result:
    """`frame.clear()`, for a frame object that belongs to this generator."""
    if gen.gi_frame_state is FRAME_EXECUTING:  # C:1999
        msg = "cannot clear an executing frame"  # C:2000, 2016-2017
        return None, PyErr_SetString(PyExc_RuntimeError, msg)  # C:2000, 2016-2018
    # Closing it instead would let `traceback.clear_frames` kill a task that is still in use
    # (gh-79932).
    if FRAME_STATE_SUSPENDED(gen.gi_frame_state):  # C:2002
        msg = "cannot clear a suspended frame"  # C:2003, 2020-2021
        return None, PyErr_SetString(PyExc_RuntimeError, msg)  # C:2003, 2020-2022
    # What is left has finished or not started. A coroutine that has not started only gets its
    # "never awaited" warning: it keeps its variables, and can still be run.
    Finalize(gen)  # C:2005
    return None, None  # C:2014
