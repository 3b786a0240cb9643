"""Making a generator, coroutine or async generator."""

from objects.coroutine import compute_cr_origin
from objects.macros import CO_ASYNC_GENERATOR, CO_COROUTINE, CO_GENERATOR
from objects.runtime import (
    New,
    Py_NewRef,
    PyCodeObject,
    PyFunctionObject,
    PyObject_GC_New,
    _PyThreadState_GET,
)
from objects.structs import (
    FRAME_CLEARED,
    AsyncGenerator,
    Coroutine,
    ErrStackItem,
    Generator,
    PyGenObject,
)


# CPython: Objects/genobject.c:916 make_gen
def make_gen[T: PyGenObject](kind: type[T], func: PyFunctionObject) -> New[T]:
    """Make an object of one of the three types. It has no frame yet."""
    gen = PyObject_GC_New(kind)  # C:920
    gen.gi_frame_state = FRAME_CLEARED  # C:924
    gen.gi_exc_state = ErrStackItem()  # ours: in the C it is part of the object
    gen.gi_exc_state.exc_value = None  # C:926
    gen.gi_exc_state.previous_item = None  # C:927
    # The names are the function's, not the code's, so `functools.wraps` renames what it makes
    # (bpo-21205).
    gen.gi_name = Py_NewRef(func.__name__)  # C:930
    gen.gi_qualname = Py_NewRef(func.__qualname__)  # C:932
    return gen  # C:934


# CPython: Objects/genobject.c:941 _Py_MakeCoro
def _Py_MakeCoro(func: PyFunctionObject, code: PyCodeObject) -> New[PyGenObject]:
    """Make whichever of the three kinds the flags of the function's code call for."""
    coro_flags = code.co_flags & (CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR)  # C:943-944
    # invariant: coro_flags != 0  # C:945
    if coro_flags == CO_GENERATOR:  # C:946
        return make_gen(Generator, func)  # C:947
    if coro_flags == CO_ASYNC_GENERATOR:  # C:949
        ag = make_gen(AsyncGenerator, func)  # C:951
        ag.ag_origin_or_finalizer = None  # C:955
        ag.ag_closed = False  # C:956
        ag.ag_hooks_inited = False  # C:957
        ag.ag_running_async = False  # C:958
        return ag  # C:959

    # invariant: coro_flags == CO_COROUTINE  # C:962
    coro = make_gen(Coroutine, func)  # C:963
    tstate = _PyThreadState_GET()  # C:967
    # `sys.set_coroutine_origin_tracking_depth` sets this, as asyncio's debug mode does (bpo-32591).
    origin_depth = tstate.coroutine_origin_tracking_depth  # C:968

    if origin_depth == 0:  # C:970
        coro.cr_origin_or_finalizer = None  # C:971
    else:
        cr_origin = compute_cr_origin(origin_depth)  # C:973-977
        coro.cr_origin_or_finalizer = cr_origin  # C:978
    return coro  # C:984
