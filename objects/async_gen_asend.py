"""The awaitable behind `asend()` and `__anext__()` (genobject.c:1757-1982)."""

from typing import TYPE_CHECKING

from attrs import define

from internal.host.disguise import passes_for
from internal.host.reporting import warn_unawaited_method
from internal.host.slots import iternext, meth_noargs, meth_o, meth_varargs, plain, self_iter
from objects.async_gen_value import (
    AWAITABLE_STATE_CLOSED,
    AWAITABLE_STATE_INIT,
    AWAITABLE_STATE_ITER,
    AwaitableState,
    async_gen_unwrap_value,
)
from objects.errors import NULL, GeneratorExit, PyErr_ExceptionMatches, PyErr_SetString, Result
from objects.send import GeneratorSend
from objects.throw import GeneratorThrow

if TYPE_CHECKING:
    from objects.async_gen import AsyncGenerator

REUSED_MSG = "cannot reuse already awaited __anext__()/asend()"
RUNNING_MSG = "anext(): asynchronous generator is already running"


# CPython: Objects/genobject.c:1790 async_gen_asend_send
def async_gen_asend_send(o: AsyncGenASend, arg: object) -> Result:
    """Run the generator to its next `await`, or to the `yield` that ends this awaitable."""
    if o.ags_state is AWAITABLE_STATE_CLOSED:  # C:1793
        return None, PyErr_SetString(RuntimeError, REUSED_MSG)  # C:1794-1797

    if o.ags_state is AWAITABLE_STATE_INIT:  # C:1800
        if o.ags_gen.ag_running_async:  # C:1801
            o.ags_state = AWAITABLE_STATE_CLOSED  # C:1802
            return None, PyErr_SetString(RuntimeError, RUNNING_MSG)  # C:1803-1806

        if arg is NULL or arg is None:  # C:1809
            arg = o.ags_sendval  # C:1810
        o.ags_state = AWAITABLE_STATE_ITER  # C:1812

    o.ags_gen.ag_running_async = True  # C:1815
    result, err = GeneratorSend(o.ags_gen, arg)  # C:1816
    result, err = async_gen_unwrap_value(o.ags_gen, result, err)  # C:1817

    if err is not None:  # C:1819
        o.ags_state = AWAITABLE_STATE_CLOSED  # C:1820

    return result, err  # C:1823


# CPython: Objects/genobject.c:1828 async_gen_asend_iternext
def async_gen_asend_iternext(ags: AsyncGenASend) -> Result:
    return async_gen_asend_send(ags, NULL)  # C:1830


# CPython: Objects/genobject.c:1835 async_gen_asend_throw
def async_gen_asend_throw(o: AsyncGenASend, *args: object) -> Result:
    """Throw into the generator. This is how cancellation reaches an `async for`."""
    if o.ags_state is AWAITABLE_STATE_CLOSED:  # C:1839
        return None, PyErr_SetString(RuntimeError, REUSED_MSG)  # C:1840-1843

    if o.ags_state is AWAITABLE_STATE_INIT:  # C:1846
        if o.ags_gen.ag_running_async:  # C:1847
            o.ags_state = AWAITABLE_STATE_CLOSED  # C:1848
            return None, PyErr_SetString(RuntimeError, RUNNING_MSG)  # C:1849-1852

        o.ags_state = AWAITABLE_STATE_ITER  # C:1855
        o.ags_gen.ag_running_async = True  # C:1856

    result, err = GeneratorThrow(o.ags_gen, *args)  # C:1859
    result, err = async_gen_unwrap_value(o.ags_gen, result, err)  # C:1860

    if err is not None:  # C:1862
        o.ags_gen.ag_running_async = False  # C:1863
        o.ags_state = AWAITABLE_STATE_CLOSED  # C:1864

    return result, err  # C:1867


# CPython: Objects/genobject.c:1872 async_gen_asend_close
def async_gen_asend_close(o: AsyncGenASend) -> Result:
    """Closing the awaitable, even an unused one, throws GeneratorExit into the generator."""
    if o.ags_state is AWAITABLE_STATE_CLOSED:  # C:1875
        return None, None  # C:1876

    _, err = async_gen_asend_throw(o, GeneratorExit)  # C:1879
    if err is not None:  # C:1880
        endings = StopIteration, StopAsyncIteration, GeneratorExit
        if PyErr_ExceptionMatches(err, endings):  # C:1881-1883
            return None, None  # C:1885-1886
        return None, err  # C:1888

    return None, PyErr_SetString(RuntimeError, "coroutine ignored GeneratorExit")  # C:1892-1893


# CPython: Objects/genobject.c:1897 async_gen_asend_finalize
def async_gen_asend_finalize(ags: AsyncGenASend) -> None:
    if ags.ags_state is AWAITABLE_STATE_INIT:  # C:1900
        warn_unawaited_method(ags.ags_gen, ags.ags_gen.gi_qualname, "asend")  # C:1901


@passes_for("async_generator_asend")
@define(eq=False, repr=False, getstate_setstate=False, weakref_slot=False)
class AsyncGenASend:
    """`_PyAsyncGenASend_Type`."""

    ags_gen: AsyncGenerator
    ags_sendval: object
    """NULL for `__anext__()`."""
    ags_state: AwaitableState

    send = meth_o(async_gen_asend_send, extra_frames=1)
    throw = meth_varargs(async_gen_asend_throw, extra_frames=2)
    close = meth_noargs(async_gen_asend_close, extra_frames=5)

    __await__ = self_iter()
    __iter__ = self_iter()
    __next__ = iternext(async_gen_asend_iternext, extra_frames=3)
    __del__ = plain(async_gen_asend_finalize)


# CPython: Objects/genobject.c:1966 async_gen_asend_new
def async_gen_asend_new(gen: AsyncGenerator, sendval: object) -> AsyncGenASend:
    ags = AsyncGenASend(gen, sendval, AWAITABLE_STATE_INIT)  # C:1968-1978
    return ags  # C:1981
