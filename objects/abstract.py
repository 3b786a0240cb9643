"""Sending to any iterator or awaitable, as an event loop that is written in C does."""

from objects.generator import PyGen_am_send, _PyGen_FetchStopIterationValue
from objects.macros import SLOT_TP_ITERNEXT, PyIter_Check
from objects.runtime import (
    NULL,
    PyAsyncGen_CheckExact,
    PyCoro_CheckExact,
    PyGen_CheckExact,
    PyObject_CallMethodOneArg,
    call_slot,
)
from objects.typeobject import PYGEN_ERROR, PYGEN_NEXT, PYGEN_RETURN, SendResult


# CPython: Objects/abstract.c:2925 PyIter_Send
def PyIter_Send(iter: object, arg: object) -> SendResult:
    """Send a value, and tell a yield from a return by the status (bpo-41756)."""
    # invariant: arg is not NULL  # C:2927
    # The C asks whether the type has `am_send`. These are the types here that do.
    if PyGen_CheckExact(iter) or PyCoro_CheckExact(iter) or PyAsyncGen_CheckExact(iter):  # C:2929
        return PyGen_am_send(iter, arg)  # C:2930-2932
    if arg is None and PyIter_Check(iter):  # C:2934
        result, err = call_slot(iter, SLOT_TP_ITERNEXT)  # C:2935
    else:
        result, err = PyObject_CallMethodOneArg(iter, "send", arg)  # C:2938
    if err is None and result is not NULL:  # C:2940
        return PYGEN_NEXT, result, None  # C:2941
    result, err = _PyGen_FetchStopIterationValue(err)  # C:2943
    if err is None:  # C:2943
        return PYGEN_RETURN, result, None  # C:2944
    return PYGEN_ERROR, None, err  # C:2946
