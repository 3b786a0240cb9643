"""The helpers in ceval.c that find what `await` and `async for` will drive."""

from internal.host.natives import native_yf
from internal.host.typeslots import lookup, tp_name
from objects.abstract import call_slot
from objects.async_gen import async_gen_anext
from objects.awaitable import _PyCoro_GetAwaitableIter, is_coroutine
from objects.close import _PyGen_yf
from objects.errors import NULL, PyErr_SetString, Result, _PyErr_FormatFromCause
from objects.genobject import PyAsyncGen_CheckExact, PyCoro_CheckExact


# CPython: Python/ceval.c:3502 _PyEval_FormatAwaitableError
def _PyEval_FormatAwaitableError(o: object, oparg: int, err: BaseException) -> BaseException:
    """Blame `async with` when it was the one that awaited."""
    if lookup(type(o), "__await__") is NULL:  # C:3504
        msg = "'async with' received an object from {} that does not implement __await__: {}"
        name = tp_name(o, 100)
        if oparg == 1:  # C:3505
            err = PyErr_SetString(TypeError, msg.format("__aenter__", name))  # C:3506-3509
        elif oparg == 2:  # C:3511
            err = PyErr_SetString(TypeError, msg.format("__aexit__", name))  # C:3512-3515
    return err


# CPython: Python/ceval.c:3565 _PyEval_GetANext
def _PyEval_GetANext(aiter: object) -> Result:
    if PyAsyncGen_CheckExact(aiter):  # C:3570
        return async_gen_anext(aiter)  # C:3571
    getter = lookup(type(aiter), "__anext__")  # C:3573-3574

    if getter is not NULL:  # C:3577
        next_iter, err = call_slot(getter, aiter)  # C:3578
        if err is not None:  # C:3579
            return None, err  # C:3580
    else:
        msg = f"'async for' requires an iterator with __anext__ method, got {tp_name(aiter, 100)}"
        return None, PyErr_SetString(TypeError, msg)  # C:3584-3588

    awaitable, err = _PyCoro_GetAwaitableIter(next_iter)  # C:3591
    if err is not None:  # C:3592
        msg = f"'async for' received an invalid object from __anext__: {tp_name(next_iter, 100)}"
        err = _PyErr_FormatFromCause(TypeError, msg, err)  # C:3593-3597
    return awaitable, err  # C:3600


# CPython: Python/ceval.c:3644 _PyEval_GetAwaitable
def _PyEval_GetAwaitable(iterable: object, oparg: int) -> Result:
    iter, err = _PyCoro_GetAwaitableIter(iterable)  # C:3646

    if err is not None:  # C:3648
        err = _PyEval_FormatAwaitableError(iterable, oparg, err)  # C:3649-3650
    elif is_coroutine(iter):  # C:3652
        yf = _PyGen_yf(iter) if PyCoro_CheckExact(iter) else native_yf(iter)  # C:3653
        if yf is not NULL:  # C:3654
            msg = "coroutine is being awaited already"
            return None, PyErr_SetString(RuntimeError, msg)  # C:3659-3661
    return iter, err  # C:3664
