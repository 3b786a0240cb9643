"""Resuming a generator with a value (PEP 342), and carrying its return value out (PEP 380).

`gen_send_ex2`, which all of this leads to, is `vm.GenSendEx`.
"""

from objects import vm_hooks as vm
from objects.genobject import PyGenObject
from objects.macros import PyErr_ExceptionMatches
from objects.runtime import (
    NULL,
    Error,
    PyAsyncGen_CheckExact,
    PyErr_GetRaisedException,
    PyErr_Restore,
    PyErr_SetNone,
    PyExc_StopAsyncIteration,
    PyExc_StopIteration,
    PyStopIteration_New,
    PyStopIteration_Value,
    Result,
)
from objects.typeobject import PYGEN_RETURN, SendResult

# CPython: Objects/genobject.c:40 NON_INIT_CORO_MSG
NON_INIT_CORO_MSG = "can't send non-None value to a just-started coroutine"


# CPython: Objects/genobject.c:291 PyGen_am_send
def PyGen_am_send(gen: PyGenObject, arg: object) -> SendResult:
    """Send, and tell a return from a yield by a status rather than by StopIteration."""
    return vm.GenSendEx(gen, arg, None, False)  # C:294


# CPython: Objects/genobject.c:298 gen_send_ex
def gen_send_ex(gen: PyGenObject, arg: object, exc: Error, closing: bool) -> Result:
    """Resume, and turn a return into the exception that Python code expects."""
    status, result, err = vm.GenSendEx(gen, arg, exc, closing)  # C:301
    if status is PYGEN_RETURN:  # C:301
        if PyAsyncGen_CheckExact(gen):  # C:302
            # The compiler refuses `return value` in an async generator (PEP 525).
            # invariant: result is None  # C:303
            err = PyErr_SetNone(PyExc_StopAsyncIteration)  # C:304
        elif result is None:  # C:306
            err = PyErr_SetNone(PyExc_StopIteration)  # C:307
        else:
            err = _PyGen_SetStopIterationValue(result)  # C:310
        return None, err  # C:312-314
    return result, err  # C:314


# CPython: Objects/genobject.c:322 gen_send
def GeneratorSend(gen: PyGenObject, arg: object) -> Result:
    """`gen.send(arg)`: give the next value, or the exception."""
    return gen_send_ex(gen, arg, None, False)  # C:324


# CPython: Objects/genobject.c:630 gen_iternext
def gen_iternext(gen: PyGenObject) -> Result:
    """`next(gen)`. A plain end is NULL with no error, which spares a loop the exception."""
    # invariant: PyGen_CheckExact(gen) or PyCoro_CheckExact(gen)  # C:632
    status, result, err = vm.GenSendEx(gen, NULL, None, False)  # C:636
    if status is PYGEN_RETURN:  # C:636
        # Always true: given NULL, GenSendEx reports a return of None as a plain end.
        if result is not None:  # pragma: no branch  # C:637
            err = _PyGen_SetStopIterationValue(result)  # C:638
        return None, err  # C:640-642
    return result, err  # C:642


# CPython: Objects/genobject.c:652 _PyGen_SetStopIterationValue
def _PyGen_SetStopIterationValue(value: object) -> BaseException:
    """Make the StopIteration that carries a return value.

    It is built directly, since the usual way to raise would spread a tuple into arguments, and
    would take an exception for the one to raise. As a result it has no `__context__`.
    """
    exc = PyStopIteration_New(value)  # C:660-662
    return PyErr_Restore(exc, NULL)  # C:666-667


# CPython: Objects/genobject.c:680 _PyGen_FetchStopIterationValue
def _PyGen_FetchStopIterationValue(err: Error) -> Result:
    """Give the value that an iterator ended with, or the error if it did not simply end."""
    value: object = NULL  # C:682
    if err is not None and PyErr_ExceptionMatches(err, PyExc_StopIteration):  # C:683
        exc = PyErr_GetRaisedException(err)  # C:684
        value = PyStopIteration_Value(exc)  # C:685
    elif err is not None:  # C:687
        return None, err  # C:688
    if value is NULL:  # C:690
        value = None  # C:691
    return value, None  # C:693-694
