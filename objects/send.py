"""Resuming a generator with a value (genobject.c:290-325 and 629-695).

`gen_send_ex2`, which all of this leads to, is `vm.GenSendEx`.
"""

from internal.host.exceptions import stop_iteration_value
from objects.errors import NULL, Error, PyErr_ExceptionMatches, PyErr_SetNone, Result
from objects.genobject import PyAsyncGen_CheckExact, PyGenObject
from objects.vm_protocol import PYGEN_RETURN, SendResult, vm

NON_INIT_CORO_MSG = "can't send non-None value to a just-started coroutine"


# CPython: Objects/genobject.c:291 PyGen_am_send
def PyGen_am_send(gen: PyGenObject, arg: object) -> SendResult:
    """Send, and tell a return from a yield by a status rather than by StopIteration."""
    return vm.GenSendEx(gen, arg, None, False)  # C:294


# CPython: Objects/genobject.c:298 gen_send_ex
def gen_send_ex(gen: PyGenObject, arg: object, exc: Error, closing: bool) -> Result:
    """Resume, and turn a return into the exception that Python code expects."""
    status, result, err = vm.GenSendEx(gen, arg, exc, closing)
    if status is PYGEN_RETURN:  # C:301
        if PyAsyncGen_CheckExact(gen):  # C:302
            err = PyErr_SetNone(StopAsyncIteration)  # C:304
        elif result is None:  # C:306
            err = PyErr_SetNone(StopIteration)  # C:307
        else:
            err = _PyGen_SetStopIterationValue(result)  # C:310
        result = None  # C:312
    return result, err  # C:314


# CPython: Objects/genobject.c:322 gen_send
def GeneratorSend(gen: PyGenObject, arg: object) -> Result:
    """`gen.send(arg)`: the next value and None, or None and the exception."""
    return gen_send_ex(gen, arg, None, False)  # C:324


# CPython: Objects/genobject.c:630 gen_iternext
def gen_iternext(gen: PyGenObject) -> Result:
    """`next(gen)`. A plain end is NULL with no error, which spares a loop the exception."""
    status, result, err = vm.GenSendEx(gen, NULL, None, False)
    if status is PYGEN_RETURN:  # C:636
        # Always true: given NULL, GenSendEx reports a return of None as a plain end.
        if result is not None:  # pragma: no branch  # C:637
            err = _PyGen_SetStopIterationValue(result)  # C:638
        result = None  # C:640
    return result, err  # C:642


# CPython: Objects/genobject.c:652 _PyGen_SetStopIterationValue
def _PyGen_SetStopIterationValue(value: object) -> BaseException:
    """Wrap a value whole, even a tuple or an exception. Unlike other errors, it has no context."""
    exc = StopIteration(value)  # C:660-662
    return exc  # C:666-667


# CPython: Objects/genobject.c:680 _PyGen_FetchStopIterationValue
def _PyGen_FetchStopIterationValue(err: Error) -> Result:
    """The value that an iterator ended with, or the error if it did not simply end."""
    value: object = NULL  # C:682
    if err is not None and PyErr_ExceptionMatches(err, StopIteration):  # C:683
        value = stop_iteration_value(err)  # C:684-685
    elif err is not None:  # C:687
        return None, err  # C:688
    if value is NULL:  # C:690
        value = None  # C:691
    return value, None  # C:693-694
