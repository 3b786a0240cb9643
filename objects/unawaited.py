"""The warnings for an awaitable that is dropped before anything has awaited it.

Both run inside a finalizer, where an error has nobody to be raised to.
"""

from objects.genobject import AsyncGenerator, PyGenObject
from objects.macros import PyErr_ExceptionMatches
from objects.runtime import (
    NULL,
    PyErr_FormatUnraisable,
    PyExc_RuntimeWarning,
    PyObject_CallFunctionObjArgs,
    _PyErr_WarnFormat,
    get_warnings_attr,
)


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
        _, err = PyObject_CallFunctionObjArgs(fn, coro)  # C:1600
        # Under `-W error` the warning comes back as an exception, and has been given all the same.
        if err is None or PyErr_ExceptionMatches(err, PyExc_RuntimeWarning):  # C:1602
            warned = True  # C:1603

    if err is not None:  # C:1608
        PyErr_FormatUnraisable(err, ignored, coro)  # C:1609-1610

    # Late in shutdown, the module may be gone or broken.
    if not warned:  # C:1613
        msg = "coroutine '%S' was never awaited"  # C:1615
        err = _PyErr_WarnFormat(coro, PyExc_RuntimeWarning, msg, coro.gi_qualname)  # C:1614-1616
        if err is not None:  # C:1614-1616
            PyErr_FormatUnraisable(err, ignored, coro)  # C:1618-1619
