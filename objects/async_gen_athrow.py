"""The awaitable behind `athrow()` and `aclose()` (genobject.c:2070-2421)."""

from typing import TYPE_CHECKING

from attrs import define

from internal.host.disguise import passes_for
from internal.host.reporting import warn_unawaited_method
from internal.host.slots import iternext, meth_noargs, meth_o, meth_varargs, plain, self_iter
from objects.async_gen_value import (
    AWAITABLE_STATE_CLOSED,
    AWAITABLE_STATE_INIT,
    AWAITABLE_STATE_ITER,
    AsyncGenWrappedValue,
    AwaitableState,
    async_gen_unwrap_value,
)
from objects.close import ASYNC_GEN_IGNORED_EXIT_MSG
from objects.errors import (
    NULL,
    GeneratorExit,
    PyErr_ExceptionMatches,
    PyErr_SetNone,
    PyErr_SetString,
    Result,
    _PyArg_CheckPositional,
)
from objects.frame import FRAME_STATE_FINISHED
from objects.send import NON_INIT_CORO_MSG, GeneratorSend
from objects.throw import GeneratorThrow, _gen_throw

if TYPE_CHECKING:
    from objects.async_gen import AsyncGenerator

REUSED_MSG = "cannot reuse already awaited aclose()/athrow()"
ACLOSE_RUNNING_MSG = "aclose(): asynchronous generator is already running"
ATHROW_RUNNING_MSG = "athrow(): asynchronous generator is already running"


# CPython: Objects/genobject.c:2102 async_gen_athrow_send
def async_gen_athrow_send(o: AsyncGenAThrow, arg: object) -> Result:
    """The first send throws the exception. Later ones carry the generator through its awaits."""
    gen = o.agt_gen  # C:2105

    if o.agt_state is AWAITABLE_STATE_CLOSED:  # C:2108
        return None, PyErr_SetString(RuntimeError, REUSED_MSG)  # C:2109-2112

    if FRAME_STATE_FINISHED(gen.gi_frame_state):  # C:2115
        o.agt_state = AWAITABLE_STATE_CLOSED  # C:2116
        return None, PyErr_SetNone(StopIteration)  # C:2117-2118

    if o.agt_state is AWAITABLE_STATE_INIT:  # C:2121
        if gen.ag_running_async:  # C:2122
            o.agt_state = AWAITABLE_STATE_CLOSED  # C:2123
            if o.agt_args is None:  # C:2124
                running = PyErr_SetString(RuntimeError, ACLOSE_RUNNING_MSG)  # C:2125-2127
            else:
                running = PyErr_SetString(RuntimeError, ATHROW_RUNNING_MSG)  # C:2130-2132
            return None, running  # C:2134

        if gen.ag_closed:  # C:2137
            o.agt_state = AWAITABLE_STATE_CLOSED  # C:2138
            return None, PyErr_SetNone(StopAsyncIteration)  # C:2139-2140

        if arg is not None:  # C:2143
            return None, PyErr_SetString(RuntimeError, NON_INIT_CORO_MSG)  # C:2144-2145

        o.agt_state = AWAITABLE_STATE_ITER  # C:2148
        gen.ag_running_async = True  # C:2149

        if o.agt_args is None:  # C:2151
            gen.ag_closed = True  # C:2153
            retval, err = _gen_throw(gen, False, GeneratorExit, NULL, NULL)  # C:2155-2158
            if type(retval) is AsyncGenWrappedValue:  # C:2160
                return yield_close(o)  # C:2162
        else:
            err = _PyArg_CheckPositional("athrow", len(o.agt_args), 1, 3)
            if err is not None:  # C:2169-2170
                # As in the C, this leaves the generator marked as running.
                return None, err  # C:2171
            typ, val, tb = (*o.agt_args, NULL, NULL)[:3]

            retval, err = _gen_throw(gen, False, typ, val, tb)  # C:2174-2177
            retval, err = async_gen_unwrap_value(gen, retval, err)  # C:2178
        if err is not None:  # C:2180
            return check_error(o, err)  # C:2181
        return retval, None  # C:2183

    retval, err = GeneratorSend(gen, arg)  # C:2188
    if o.agt_args is not None:  # C:2189
        # Unlike the first send, an ending here does not close the awaitable.
        return async_gen_unwrap_value(gen, retval, err)  # C:2190
    if err is None:  # C:2193
        if type(retval) is AsyncGenWrappedValue:  # C:2194
            return yield_close(o)  # C:2196
        return retval, None  # C:2199
    return check_error(o, err)  # C:2203


# CPython: Objects/genobject.c:2207 async_gen_athrow_send
def yield_close(o: AsyncGenAThrow) -> Result:
    """While it is being closed, a generator may await but must not yield."""
    o.agt_gen.ag_running_async = False  # C:2208
    o.agt_state = AWAITABLE_STATE_CLOSED  # C:2209
    return None, PyErr_SetString(RuntimeError, ASYNC_GEN_IGNORED_EXIT_MSG)  # C:2210-2212


# CPython: Objects/genobject.c:2214 async_gen_athrow_send
def check_error(o: AsyncGenAThrow, err: BaseException) -> Result:
    """End the awaitable. For aclose(), the generator's ending is success."""
    o.agt_gen.ag_running_async = False  # C:2215
    o.agt_state = AWAITABLE_STATE_CLOSED  # C:2216
    if PyErr_ExceptionMatches(err, (StopAsyncIteration, GeneratorExit)):  # C:2217-2218
        if o.agt_args is None:  # C:2220
            err = PyErr_SetNone(StopIteration)  # C:2226-2227
    return None, err  # C:2230


# CPython: Objects/genobject.c:2235 async_gen_athrow_throw
def async_gen_athrow_throw(o: AsyncGenAThrow, *args: object) -> Result:
    """Throw `args` into the generator. The exception that the awaitable was made with is unused."""
    if o.agt_state is AWAITABLE_STATE_CLOSED:  # C:2239
        return None, PyErr_SetString(RuntimeError, REUSED_MSG)  # C:2240-2243

    if o.agt_state is AWAITABLE_STATE_INIT:  # C:2246
        if o.agt_gen.ag_running_async:  # C:2247
            o.agt_state = AWAITABLE_STATE_CLOSED  # C:2248
            if o.agt_args is None:  # C:2249
                running = PyErr_SetString(RuntimeError, ACLOSE_RUNNING_MSG)  # C:2250-2252
            else:
                running = PyErr_SetString(RuntimeError, ATHROW_RUNNING_MSG)  # C:2255-2257
            return None, running  # C:2259

        o.agt_state = AWAITABLE_STATE_ITER  # C:2262
        o.agt_gen.ag_running_async = True  # C:2263

    retval, err = GeneratorThrow(o.agt_gen, *args)  # C:2266
    if o.agt_args is not None:  # C:2267
        retval, err = async_gen_unwrap_value(o.agt_gen, retval, err)  # C:2268
        if err is not None:  # C:2269
            o.agt_gen.ag_running_async = False  # C:2270
            o.agt_state = AWAITABLE_STATE_CLOSED  # C:2271
        return retval, err  # C:2273

    if type(retval) is AsyncGenWrappedValue:  # C:2277
        o.agt_gen.ag_running_async = False  # C:2278
        o.agt_state = AWAITABLE_STATE_CLOSED  # C:2279
        return None, PyErr_SetString(RuntimeError, ASYNC_GEN_IGNORED_EXIT_MSG)  # C:2281-2282
    if err is not None:  # C:2284
        o.agt_gen.ag_running_async = False  # C:2285
        o.agt_state = AWAITABLE_STATE_CLOSED  # C:2286
    if PyErr_ExceptionMatches(err, (StopAsyncIteration, GeneratorExit)):  # C:2288-2289
        err = PyErr_SetNone(StopIteration)  # C:2296-2297
    return retval, err  # C:2299


# CPython: Objects/genobject.c:2305 async_gen_athrow_iternext
def async_gen_athrow_iternext(agt: AsyncGenAThrow) -> Result:
    return async_gen_athrow_send(agt, None)  # C:2307


# CPython: Objects/genobject.c:2312 async_gen_athrow_close
def async_gen_athrow_close(agt: AsyncGenAThrow) -> Result:
    if agt.agt_state is AWAITABLE_STATE_CLOSED:  # C:2315
        return None, None  # C:2316
    _, err = async_gen_athrow_throw(agt, GeneratorExit)  # C:2318-2319
    if err is not None:  # C:2320
        endings = StopIteration, StopAsyncIteration, GeneratorExit
        if PyErr_ExceptionMatches(err, endings):  # C:2321-2323
            return None, None  # C:2325-2326
        return None, err  # C:2328
    return None, PyErr_SetString(RuntimeError, "coroutine ignored GeneratorExit")  # C:2331-2332


# CPython: Objects/genobject.c:2338 async_gen_athrow_finalize
def async_gen_athrow_finalize(o: AsyncGenAThrow) -> None:
    if o.agt_state is AWAITABLE_STATE_INIT:  # C:2341
        method = "aclose" if o.agt_args is None else "athrow"  # C:2342
        warn_unawaited_method(o.agt_gen, o.agt_gen.gi_qualname, method)  # C:2343


@passes_for("async_generator_athrow")
@define(eq=False, repr=False, getstate_setstate=False, weakref_slot=False)
class AsyncGenAThrow:
    """`_PyAsyncGenAThrow_Type`."""

    agt_gen: AsyncGenerator
    agt_args: tuple[object, ...] | None
    """None for `aclose()`."""
    agt_state: AwaitableState

    send = meth_o(async_gen_athrow_send, extra_frames=1)
    throw = meth_varargs(async_gen_athrow_throw, extra_frames=2)
    close = meth_noargs(async_gen_athrow_close, extra_frames=5)

    __await__ = self_iter()
    __iter__ = self_iter()
    __next__ = iternext(async_gen_athrow_iternext, extra_frames=3)
    __del__ = plain(async_gen_athrow_finalize)


# CPython: Objects/genobject.c:2409 async_gen_athrow_new
def async_gen_athrow_new(gen: AsyncGenerator, args: tuple[object, ...] | None) -> AsyncGenAThrow:
    o = AsyncGenAThrow(gen, args, AWAITABLE_STATE_INIT)  # C:2412-2418
    return o  # C:2420
