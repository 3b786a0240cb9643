"""PEP 479: a StopIteration must not escape from a generator's body."""

from objects.code import CO_ASYNC_GENERATOR, CO_COROUTINE
from objects.pystate import ThreadState
from objects.runtime import (
    NULL,
    PyErr_GetRaisedException,
    PyErr_GivenExceptionMatches,
    PyErr_Restore,
    PyExc_RuntimeError,
    PyExc_StopAsyncIteration,
    PyExc_StopIteration,
    _PyErr_FormatFromCause,
)


# CPython: Python/intrinsics.c:143 stopiteration_error
def stopiteration_error(tstate: ThreadState, exc: object) -> object:
    """Give the exception to raise in place of one that is leaving the body.

    A StopIteration would look like a return, and quietly cut the caller's loop short. The compiler
    wraps every body in a handler that calls this, and raises the result (gh-96793). So a
    StopIteration that is thrown into a generator that has not started comes back unchanged.
    """
    frame = tstate.current_frame  # C:145
    # invariant: frame.owner is FRAME_OWNED_BY_GENERATOR  # C:146
    # invariant: PyObject_TypeCheck(exc, PyExc_BaseException)  # C:147
    msg = ""  # C:148
    if PyErr_GivenExceptionMatches(exc, PyExc_StopIteration):  # C:149
        msg = "generator raised StopIteration"  # C:150
        if frame.f_executable.co_flags & CO_ASYNC_GENERATOR != 0:  # C:151
            msg = "async generator raised StopIteration"  # C:152
        elif frame.f_executable.co_flags & CO_COROUTINE != 0:  # C:154
            msg = "coroutine raised StopIteration"  # C:155
    # A coroutine may raise this: it is how an `async def __anext__` ends the loop.
    elif (  # C:158-159
        frame.f_executable.co_flags & CO_ASYNC_GENERATOR != 0
        and PyErr_GivenExceptionMatches(exc, PyExc_StopAsyncIteration)
    ):
        msg = "async generator raised StopAsyncIteration"  # C:164
    if msg != "":  # C:166
        err = _PyErr_FormatFromCause(PyExc_RuntimeError, msg, PyErr_Restore(exc, NULL))  # C:167-179
        return PyErr_GetRaisedException(err)  # C:181
    return exc  # C:183
