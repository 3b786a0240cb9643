"""Chaining a thrown exception, and warning of an awaitable that nothing has awaited.

The warnings are given inside a finalizer, where an error has nobody to be raised to.
"""

from objects.frame import ThreadState
from objects.macros import PyErr_ExceptionMatches
from objects.runtime import (
    NULL,
    PyErr_FormatUnraisable,
    PyExc_RuntimeWarning,
    PyObject_CallFunctionObjArgs,
    Stolen,
    _PyErr_SetObject,
    _PyErr_WarnFormat,
    get_warnings_attr,
    renormalize_exception,
    steal,
)
from objects.structs import AsyncGenerator, PyGenObject


# CPython: Python/errors.c:736 _PyErr_ChainStackItem
def _PyErr_ChainStackItem(tstate: ThreadState, exc: Stolen[BaseException]) -> BaseException:
    """Give a thrown exception its context: what the generator is handling, never its caller."""
    exc_info = tstate.exc_info  # C:741
    # Thrown exceptions have had a context since 3.9 (bpo-29587). Only the top item counts, where
    # an ordinary `raise` would look further down the stack.
    if exc_info is None or exc_info.exc_value is None:  # C:742
        return exc  # C:743
    exc = renormalize_exception(exc)  # C:746-749
    _PyErr_SetObject(exc, exc_info.exc_value)  # C:749
    return exc  # ours: in the C the error is pending


# CPython: Python/_warnings.c:1559 _PyErr_WarnUnawaitedAgenMethod
def _PyErr_WarnUnawaitedAgenMethod(agen: AsyncGenerator, method: str) -> None:
    """Warn that the awaitable from `asend()`, `athrow()` or `aclose()` was never used."""
    # Like a coroutine, it does nothing until it is awaited (gh-89091).
    msg = f"coroutine method '{method}' of %R was never awaited"  # C:1563
    err = _PyErr_WarnFormat(agen, PyExc_RuntimeWarning, msg, agen.gi_qualname)  # C:1562-1564
    if err is not None:  # C:1562-1564
        msg = "Exception ignored while finalizing async generator %R"  # C:1566-1567
        PyErr_FormatUnraisable(err, msg, agen)  # C:1566-1567


# CPython: Python/_warnings.c:1574 _PyErr_WarnUnawaitedCoroutine
def _PyErr_WarnUnawaitedCoroutine(coro: PyGenObject) -> None:
    """Warn that a coroutine was never started."""
    ignored = "Exception ignored while finalizing coroutine %R"  # ours: used twice below
    warned = False  # C:1595
    # The `warnings` module does it if it can, since it also formats `cr_origin`.
    fn, err = get_warnings_attr("_warn_unawaited_coroutine")  # C:1598
    if err is None and fn is not NULL:  # C:1599
        res, err = PyObject_CallFunctionObjArgs(fn, coro)  # C:1600
        del fn  # C:1601
        # Under `-W error` the warning comes back as an exception, and has been given all the same.
        if err is None or PyErr_ExceptionMatches(err, PyExc_RuntimeWarning):  # C:1602
            warned = True  # C:1603
        del res  # C:1605

    if err is not None:  # C:1608
        PyErr_FormatUnraisable(steal(err), ignored, coro)  # C:1609-1610

    # Late in shutdown, the module may be gone or broken.
    if not warned:  # C:1613
        msg = "coroutine '%S' was never awaited"  # C:1615
        err = _PyErr_WarnFormat(coro, PyExc_RuntimeWarning, msg, coro.gi_qualname)  # C:1614-1616
        if err is not None:  # C:1614-1616
            PyErr_FormatUnraisable(err, ignored, coro)  # C:1618-1619
