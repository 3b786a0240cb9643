"""Telling an async generator's `yield` from its `await` (PEP 525).

Both leave the frame through YIELD_VALUE. A yielded value is wrapped, and ends the awaitable that
asked for it. An awaited one is bare, and passes through to the event loop.
"""

from enum import Enum

from objects.close import GeneratorExit
from objects.genobject import AsyncGenerator
from objects.macros import PyErr_ExceptionMatches
from objects.runtime import (
    NULL,
    Error,
    PyErr_SetNone,
    PyExc_StopAsyncIteration,
    PyObject_GC_New,
    Result,
    _PyAsyncGenWrappedValue_CheckExact,
    struct,
)
from objects.send import _PyGen_SetStopIterationValue
from objects.typeobject import PyTypeObject


# CPython: Objects/genobject.c:1431 AwaitableState
class AwaitableState(Enum):
    """How far an asend or athrow awaitable has got. Each is good for one use."""

    AWAITABLE_STATE_INIT = 0  # C:1432
    AWAITABLE_STATE_ITER = 1  # C:1433
    AWAITABLE_STATE_CLOSED = 2  # C:1434


AWAITABLE_STATE_INIT = AwaitableState.AWAITABLE_STATE_INIT
AWAITABLE_STATE_ITER = AwaitableState.AWAITABLE_STATE_ITER
AWAITABLE_STATE_CLOSED = AwaitableState.AWAITABLE_STATE_CLOSED


# CPython: Objects/genobject.c:1465 _PyAsyncGenWrappedValue
@struct
class AsyncGenWrappedValue:
    """A value on its way out of an async generator's `yield`."""

    agw_val: object  # C:1467


# CPython: Objects/genobject.c:1728 async_gen_unwrap_value
def async_gen_unwrap_value(gen: AsyncGenerator, result: object, err: Error) -> Result:
    """Turn what came out of the frame into what the awaitable gives."""
    if err is not None or result is NULL:  # C:1730
        # `__anext__()` on a generator that has finished gives NULL with no error.
        if err is None:  # C:1731
            err = PyErr_SetNone(PyExc_StopAsyncIteration)  # C:1732

        # Either of these means that the body has ended, and did not fail.
        if (  # C:1735-1736
            PyErr_ExceptionMatches(err, PyExc_StopAsyncIteration)
            or PyErr_ExceptionMatches(err, GeneratorExit)
        ):
            gen.ag_closed = True  # C:1738

        gen.ag_running_async = False  # C:1741
        return None, err  # C:1742

    if _PyAsyncGenWrappedValue_CheckExact(result):  # C:1745
        # The generator's `yield` is the awaitable's `return`.
        err = _PyGen_SetStopIterationValue(result.agw_val)  # C:1747
        gen.ag_running_async = False  # C:1749
        return None, err  # C:1750

    return result, None  # C:1753


# CPython: Objects/genobject.c:1999 async_gen_wrapped_val_traverse
async_gen_wrapped_val_traverse = (
    "agw_val",  # C:2002
)

# CPython: Objects/genobject.c:2007 _PyAsyncGenWrappedValue_Type
_PyAsyncGenWrappedValue_Type: PyTypeObject[AsyncGenWrappedValue] = PyTypeObject(
    tp_name="async_generator_wrapped_value",  # C:2009
    tp_traverse=async_gen_wrapped_val_traverse,  # C:2030
)


# CPython: Objects/genobject.c:2051 _PyAsyncGenValueWrapperNew
def _PyAsyncGenValueWrapperNew(val: object) -> AsyncGenWrappedValue:
    """Wrap a value. The compiler calls this, as an intrinsic, before each `yield`."""
    # invariant: val is not NULL  # C:2053
    o = PyObject_GC_New(AsyncGenWrappedValue)  # C:2055-2058
    # invariant: _PyAsyncGenWrappedValue_CheckExact(o)  # C:2063
    o.agw_val = val  # C:2064
    return o  # C:2066
