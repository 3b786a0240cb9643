"""The helpers in ceval.c that find what `await` and `async for` will drive (PEP 492)."""

from objects.async_gen import async_gen_anext
from objects.awaitable import _PyCoro_GetAwaitableIter
from objects.close import _PyGen_yf
from objects.runtime import (
    NULL,
    PyAsyncGen_CheckExact,
    PyCoro_CheckExact,
    PyErr_SetString,
    PyExc_RuntimeError,
    PyExc_TypeError,
    Result,
    _PyErr_FormatFromCause,
    call_slot,
    has_slot,
    tp_name,
)


# CPython: Python/ceval.c:3502 _PyEval_FormatAwaitableError
def _PyEval_FormatAwaitableError(o: object, oparg: int, err: BaseException) -> BaseException:
    """Blame `async with` when it was the one that awaited. The program has no `await` there."""
    # The usual cause is an `__aenter__` or `__aexit__` written without `async` (bpo-29922).
    if not has_slot(o, "am_await"):  # C:3504
        if oparg == 1:  # C:3505
            msg = (  # C:3507-3509
                "'async with' received an object from __aenter__ "
                f"that does not implement __await__: {tp_name(o, 100)}"
            )
            err = PyErr_SetString(PyExc_TypeError, msg)  # C:3506-3509
        elif oparg == 2:  # C:3511
            msg = (  # C:3513-3515
                "'async with' received an object from __aexit__ "
                f"that does not implement __await__: {tp_name(o, 100)}"
            )
            err = PyErr_SetString(PyExc_TypeError, msg)  # C:3512-3515
    return err  # ours: in the C the error is pending


# CPython: Python/ceval.c:3565 _PyEval_GetANext
def _PyEval_GetANext(aiter: object) -> Result:
    """Call `__anext__`, and give what SEND will drive to get the item."""
    # Its awaitable is its own iterator, so the rest can be skipped.
    if PyAsyncGen_CheckExact(aiter):  # C:3570
        return async_gen_anext(aiter)  # C:3571

    if has_slot(aiter, "am_anext"):  # C:3573-3577
        next_iter, err = call_slot(aiter, "am_anext")  # C:3578
        if err is not None:  # C:3579
            return None, err  # C:3580
    else:
        # GET_AITER found the method, so the class has been changed since.
        msg = (  # C:3585-3587
            f"'async for' requires an iterator with __anext__ method, got {tp_name(aiter, 100)}"
        )
        return None, PyErr_SetString(PyExc_TypeError, msg)  # C:3584-3588

    awaitable, err = _PyCoro_GetAwaitableIter(next_iter)  # C:3591
    if err is not None:  # C:3592
        msg = (  # C:3595-3597
            f"'async for' received an invalid object from __anext__: {tp_name(next_iter, 100)}"
        )
        # Whatever went wrong, even inside `__await__`, becomes the cause of this (bpo-28893).
        err = _PyErr_FormatFromCause(PyExc_TypeError, msg, err)  # C:3593-3597
    return awaitable, err  # C:3600


# CPython: Python/ceval.c:3644 _PyEval_GetAwaitable
def _PyEval_GetAwaitable(iterable: object, oparg: int) -> Result:
    """Give what SEND will drive for an `await`."""
    iter, err = _PyCoro_GetAwaitableIter(iterable)  # C:3646

    if err is not None:  # C:3648
        err = _PyEval_FormatAwaitableError(iterable, oparg, err)  # C:3649-3650
    elif PyCoro_CheckExact(iter):  # C:3652
        # Two awaiters would each take some of the wake-ups that were meant for the first. Only
        # `await` checks: `yield from` and send() do not.
        yf = _PyGen_yf(iter)  # C:3653
        if yf is not NULL:  # C:3654
            msg = "coroutine is being awaited already"  # C:3661
            return None, PyErr_SetString(PyExc_RuntimeError, msg)  # C:3660-3661, 3664
    return iter, err  # C:3664
