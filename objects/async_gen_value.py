"""Telling an async generator's `yield` from its `await` (genobject.c:1727-1754 and 1985-2067).

Both leave the frame through YIELD_VALUE. A yielded value is wrapped, and ends the awaitable that
asked for it. An awaited one is bare, and passes through to the event loop.
"""

from enum import Enum, auto
from typing import TYPE_CHECKING

from attrs import define

from internal.host.disguise import passes_for
from objects.errors import NULL, Error, GeneratorExit, PyErr_ExceptionMatches, PyErr_SetNone, Result
from objects.send import _PyGen_SetStopIterationValue

if TYPE_CHECKING:
    from objects.async_gen import AsyncGenerator


class AwaitableState(Enum):
    """How far an asend or athrow awaitable has got. Each is good for one use."""

    AWAITABLE_STATE_INIT = auto()
    AWAITABLE_STATE_ITER = auto()
    AWAITABLE_STATE_CLOSED = auto()


AWAITABLE_STATE_INIT = AwaitableState.AWAITABLE_STATE_INIT
AWAITABLE_STATE_ITER = AwaitableState.AWAITABLE_STATE_ITER
AWAITABLE_STATE_CLOSED = AwaitableState.AWAITABLE_STATE_CLOSED


# CPython: Objects/genobject.c:1728 async_gen_unwrap_value
def async_gen_unwrap_value(gen: AsyncGenerator, result: object, err: Error) -> Result:
    """Turn what came out of the frame into what the awaitable gives."""
    if err is not None or result is NULL:  # C:1730
        if err is None:  # C:1731
            err = PyErr_SetNone(StopAsyncIteration)  # C:1732

        if PyErr_ExceptionMatches(err, (StopAsyncIteration, GeneratorExit)):  # C:1735-1736
            gen.ag_closed = True  # C:1738

        gen.ag_running_async = False  # C:1741
        return None, err  # C:1742

    if type(result) is AsyncGenWrappedValue:  # C:1745
        err = _PyGen_SetStopIterationValue(result.agw_val)  # C:1747
        gen.ag_running_async = False  # C:1749
        return None, err  # C:1750

    return result, None  # C:1753


@passes_for("async_generator_wrapped_value")
@define(eq=False, repr=False, getstate_setstate=False, weakref_slot=False)
class AsyncGenWrappedValue:
    """`_PyAsyncGenWrappedValue_Type`."""

    agw_val: object


# CPython: Objects/genobject.c:2051 _PyAsyncGenValueWrapperNew
def _PyAsyncGenValueWrapperNew(val: object) -> AsyncGenWrappedValue:
    o = AsyncGenWrappedValue(val)  # C:2055-2064
    return o  # C:2066
