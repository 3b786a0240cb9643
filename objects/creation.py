"""Making a generator, coroutine or async generator (genobject.c:915-985 and 1370-1400)."""

from sys import get_coroutine_origin_tracking_depth
from types import CodeType, FrameType

from internal.host.routing import creating_frame
from objects.async_gen import AsyncGenerator
from objects.code import (
    CO_ASYNC_GENERATOR,
    CO_COROUTINE,
    CO_GENERATOR,
    CO_ITERABLE_COROUTINE,
    Function,
)
from objects.coroutine import Coroutine, Origin
from objects.frame import FRAME_CLEARED, ErrStackItem
from objects.generator import Generator, IterableCoroutine
from objects.genobject import PyGenObject


# CPython: Objects/genobject.c:916 make_gen
def make_gen[T: PyGenObject](kind: type[T], func: Function, code: CodeType) -> T:
    """An object with no frame yet. Its names are the function's as they are now, not the code's."""
    gen = kind(FRAME_CLEARED, ErrStackItem(), func.__name__, func.__qualname__, code)  # C:920-932
    return gen  # C:934


# CPython: Objects/genobject.c:941 _Py_MakeCoro
def _Py_MakeCoro(func: Function, code: CodeType) -> PyGenObject:
    """Make whichever of the three kinds the code's flags call for."""
    coro_flags = code.co_flags & (CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR)  # C:943-944
    if coro_flags == CO_GENERATOR:  # C:946
        kind = IterableCoroutine if code.co_flags & CO_ITERABLE_COROUTINE else Generator
        return make_gen(kind, func, code)  # C:947
    if coro_flags == CO_ASYNC_GENERATOR:  # C:949
        ag = make_gen(AsyncGenerator, func, code)  # C:951
        ag.ag_origin_or_finalizer = None  # C:955
        ag.ag_closed = False  # C:956
        ag.ag_hooks_inited = False  # C:957
        ag.ag_running_async = False  # C:958
        return ag  # C:959

    coro = make_gen(Coroutine, func, code)  # C:963
    origin_depth = get_coroutine_origin_tracking_depth()  # C:968
    if origin_depth == 0:  # C:970
        coro.cr_origin_or_finalizer = None  # C:971
    else:
        frame = creating_frame()  # C:973-976
        coro.cr_origin_or_finalizer = compute_cr_origin(origin_depth, frame)  # C:977-978
    return coro  # C:984


# CPython: Objects/genobject.c:1371 compute_cr_origin
def compute_cr_origin(origin_depth: int, current_frame: FrameType | None) -> Origin:
    """The file, line and function of each caller, innermost first.

    The C walks the frames twice, the first time only to size its tuple.
    """
    cr_origin: list[tuple[str, int, str]] = []  # C:1381
    frame = current_frame  # C:1385
    while frame is not None and len(cr_origin) < origin_depth:  # C:1386
        code = frame.f_code  # C:1387
        cr_origin.append((code.co_filename, frame.f_lineno, code.co_name))  # C:1388-1395
        frame = frame.f_back  # C:1396
    return tuple(cr_origin)  # C:1399
