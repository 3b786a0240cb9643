"""The awaitable behind `athrow()` and `aclose()` (PEP 525)."""

from objects.async_gen_asend import async_gen_unwrap_value
from objects.errors import _PyErr_WarnUnawaitedAgenMethod
from objects.generator import (
    ASYNC_GEN_IGNORED_EXIT_MSG,
    NON_INIT_CORO_MSG,
    GeneratorExit,
    GeneratorSend,
    GeneratorThrow,
    _gen_throw,
)
from objects.macros import PyErr_ExceptionMatches, PyObject_SelfIter, _PyArg_CheckPositional
from objects.runtime import (
    NULL,
    Error,
    New,
    Py_NewRef,
    Py_VISIT,
    Py_XNewRef,
    PyErr_SetNone,
    PyErr_SetString,
    PyExc_RuntimeError,
    PyExc_StopAsyncIteration,
    PyExc_StopIteration,
    PyObject_CallFinalizerFromDealloc,
    PyObject_GC_Del,
    PyObject_GC_New,
    Result,
    Stolen,
    Visitor,
    _PyAsyncGenWrappedValue_CheckExact,
)
from objects.structs import (
    AWAITABLE_STATE_CLOSED,
    AWAITABLE_STATE_INIT,
    AWAITABLE_STATE_ITER,
    FRAME_STATE_FINISHED,
    AsyncGenAThrow,
    AsyncGenerator,
)
from objects.typeobject import PyAsyncMethods, PyMethodDef, PyTypeObject

# ours: the C spells this out at each use
ATHROW_REUSED_MSG = "cannot reuse already awaited aclose()/athrow()"

# ours: the C spells this out at each use
ACLOSE_RUNNING_MSG = "aclose(): asynchronous generator is already running"

# ours: the C spells this out at each use
ATHROW_RUNNING_MSG = "athrow(): asynchronous generator is already running"


# CPython: Objects/genobject.c:2077 async_gen_athrow_dealloc
def async_gen_athrow_dealloc(agt: AsyncGenAThrow) -> None:
    """Finalize and release the awaitable. The generator goes before the exception."""
    if PyObject_CallFinalizerFromDealloc(agt):  # C:2080
        return  # C:2081
    del agt.agt_gen  # C:2085
    del agt.agt_args  # C:2086
    PyObject_GC_Del(agt)  # C:2087


# CPython: Objects/genobject.c:2092 async_gen_athrow_traverse
def async_gen_athrow_traverse(agt: AsyncGenAThrow, visit: Visitor) -> None:
    """Show the cycle collector the generator and the arguments."""
    Py_VISIT(agt.agt_gen, visit)  # C:2095
    Py_VISIT(agt.agt_args, visit)  # C:2096


# CPython: Objects/genobject.c:2102 async_gen_athrow_send
def async_gen_athrow_send(o: AsyncGenAThrow, arg: object) -> Result:
    """Throw the exception, on the first send. Later ones carry the generator through its awaits."""
    gen = o.agt_gen  # C:2105

    # Each awaitable is good for one `await` (bpo-39386).
    if o.agt_state is AWAITABLE_STATE_CLOSED:  # C:2108
        return None, PyErr_SetString(PyExc_RuntimeError, ATHROW_REUSED_MSG)  # C:2109-2112

    # aclose() must be harmless on a finished generator (bpo-39606). athrow() shares the branch, so
    # it drops its exception and gives None, where a finished generator's throw() raises it.
    if FRAME_STATE_FINISHED(gen.gi_frame_state):  # C:2115
        o.agt_state = AWAITABLE_STATE_CLOSED  # C:2116
        return None, PyErr_SetNone(PyExc_StopIteration)  # C:2117-2118

    if o.agt_state is AWAITABLE_STATE_INIT:  # C:2121
        # Even aclose() cannot interrupt another awaitable. Its task must be cancelled (bpo-30773).
        if o.agt_gen.ag_running_async:  # C:2122
            o.agt_state = AWAITABLE_STATE_CLOSED  # C:2123
            if o.agt_args is None:  # C:2124
                running = PyErr_SetString(PyExc_RuntimeError, ACLOSE_RUNNING_MSG)  # C:2125-2127
            else:
                running = PyErr_SetString(PyExc_RuntimeError, ATHROW_RUNNING_MSG)  # C:2130-2132
            return None, running  # C:2134

        # Closed but not finished: it answered an earlier aclose() with a `yield`.
        if o.agt_gen.ag_closed:  # C:2137
            o.agt_state = AWAITABLE_STATE_CLOSED  # C:2138
            return None, PyErr_SetNone(PyExc_StopAsyncIteration)  # C:2139-2140

        # A coroutine has the same message, but as a TypeError.
        if arg is not None:  # C:2143
            return None, PyErr_SetString(PyExc_RuntimeError, NON_INIT_CORO_MSG)  # C:2144-2145

        o.agt_state = AWAITABLE_STATE_ITER  # C:2148
        o.agt_gen.ag_running_async = True  # C:2149

        if o.agt_args is None:  # C:2151
            o.agt_gen.ag_closed = True  # C:2153
            retval, err = _gen_throw(gen, False, GeneratorExit, NULL, NULL)  # C:2155-2158
            if err is None and _PyAsyncGenWrappedValue_CheckExact(retval):  # C:2160
                del retval  # C:2161
                return yield_close(o)  # C:2162
        else:
            tb: object = NULL  # C:2166
            val: object = NULL  # C:2167

            err = _PyArg_CheckPositional("athrow", len(o.agt_args))  # C:2169-2170
            if err is not None:  # C:2169-2170
                # The arguments are checked too late (gh-117852), and this leaves the generator
                # marked as running. It is a bug, but programs can see it, so a port copies it.
                return None, err  # C:2171
            typ = o.agt_args[0]  # ours: PyArg_UnpackTuple also does these assignments
            if len(o.agt_args) > 1:  # ours
                val = o.agt_args[1]  # ours
            if len(o.agt_args) > 2:  # ours
                tb = o.agt_args[2]  # ours

            retval, err = _gen_throw(gen, False, typ, val, tb)  # C:2174-2177
            retval, err = async_gen_unwrap_value(o.agt_gen, retval, err)  # C:2178
        if err is not None:  # C:2180
            return check_error(o, err)  # C:2181
        return retval, None  # C:2183

    # invariant: o.agt_state is AWAITABLE_STATE_ITER  # C:2186

    retval, err = GeneratorSend(gen, arg)  # C:2188
    if o.agt_args is not None:  # C:2189
        # Unlike the first send, an ending here does not close the awaitable, so it can be reused.
        # That is a bug, of the kind that gh-117894 fixed in throw(), and a port copies it.
        return async_gen_unwrap_value(o.agt_gen, retval, err)  # C:2190
    if err is None and retval is not NULL:  # C:2193
        if _PyAsyncGenWrappedValue_CheckExact(retval):  # C:2194
            del retval  # C:2195
            return yield_close(o)  # C:2196
        return retval, None  # C:2199
    return check_error(o, err)  # C:2203


# CPython: Objects/genobject.c:2207 async_gen_athrow_send
def yield_close(o: AsyncGenAThrow) -> Result:
    """Fail aclose(). While it is being closed, a generator may await but must not yield."""
    o.agt_gen.ag_running_async = False  # C:2208
    o.agt_state = AWAITABLE_STATE_CLOSED  # C:2209
    return None, PyErr_SetString(PyExc_RuntimeError, ASYNC_GEN_IGNORED_EXIT_MSG)  # C:2210-2212


# CPython: Objects/genobject.c:2214 async_gen_athrow_send
def check_error(o: AsyncGenAThrow, err: Stolen[Error]) -> Result:
    """End the awaitable. For aclose(), the generator's ending is success."""
    o.agt_gen.ag_running_async = False  # C:2215
    o.agt_state = AWAITABLE_STATE_CLOSED  # C:2216
    if (  # C:2217-2218
        PyErr_ExceptionMatches(err, PyExc_StopAsyncIteration)
        or PyErr_ExceptionMatches(err, GeneratorExit)
    ):
        # athrow() passes these on, even a GeneratorExit that it threw itself (bpo-33786).
        if o.agt_args is None:  # C:2220
            del err  # C:2226
            err = PyErr_SetNone(PyExc_StopIteration)  # C:2227
    return NULL, err  # C:2230


# CPython: Objects/genobject.c:2235 async_gen_athrow_throw
def async_gen_athrow_throw(o: AsyncGenAThrow, *args: object) -> Result:
    """Throw `args` into the generator. The exception that the awaitable was made with is unused."""
    if o.agt_state is AWAITABLE_STATE_CLOSED:  # C:2239
        return None, PyErr_SetString(PyExc_RuntimeError, ATHROW_REUSED_MSG)  # C:2240-2243

    # asyncio cancels an aclose() that has not started, so this is allowed (bpo-38013).
    if o.agt_state is AWAITABLE_STATE_INIT:  # C:2246
        # The same guard as in send() (gh-117881).
        if o.agt_gen.ag_running_async:  # C:2247
            o.agt_state = AWAITABLE_STATE_CLOSED  # C:2248
            if o.agt_args is None:  # C:2249
                running = PyErr_SetString(PyExc_RuntimeError, ACLOSE_RUNNING_MSG)  # C:2250-2252
            else:
                running = PyErr_SetString(PyExc_RuntimeError, ATHROW_RUNNING_MSG)  # C:2255-2257
            return None, running  # C:2259

        o.agt_state = AWAITABLE_STATE_ITER  # C:2262
        o.agt_gen.ag_running_async = True  # C:2263

    retval, err = GeneratorThrow(o.agt_gen, *args)  # C:2266
    if o.agt_args is not None:  # C:2267
        retval, err = async_gen_unwrap_value(o.agt_gen, retval, err)  # C:2268
        if err is not None:  # C:2269
            # async_gen_unwrap_value has cleared this already.
            o.agt_gen.ag_running_async = False  # C:2270
            # Otherwise another throw() would resume the generator again (gh-117894).
            o.agt_state = AWAITABLE_STATE_CLOSED  # C:2271
        return retval, err  # C:2273

    # The rest is aclose(). It repeats yield_close and check_error.
    if err is None and _PyAsyncGenWrappedValue_CheckExact(retval):  # C:2277
        o.agt_gen.ag_running_async = False  # C:2278
        o.agt_state = AWAITABLE_STATE_CLOSED  # C:2279
        del retval  # C:2280
        return None, PyErr_SetString(PyExc_RuntimeError, ASYNC_GEN_IGNORED_EXIT_MSG)  # C:2281-2282
    if err is not None:  # C:2284
        o.agt_gen.ag_running_async = False  # C:2285
        o.agt_state = AWAITABLE_STATE_CLOSED  # C:2286
    # A cleanup that catches what was thrown, and ends, has still closed the generator (bpo-35409).
    if (  # C:2288-2289
        PyErr_ExceptionMatches(err, PyExc_StopAsyncIteration)
        or PyErr_ExceptionMatches(err, GeneratorExit)
    ):
        del err  # C:2296
        err = PyErr_SetNone(PyExc_StopIteration)  # C:2297
    return retval, err  # C:2299


# CPython: Objects/genobject.c:2305 async_gen_athrow_iternext
def async_gen_athrow_iternext(agt: AsyncGenAThrow) -> Result:
    """`next(agt)`, which is how SEND drives it when it has None to send."""
    return async_gen_athrow_send(agt, None)  # C:2307


# CPython: Objects/genobject.c:2312 async_gen_athrow_close
def async_gen_athrow_close(agt: AsyncGenAThrow) -> Result:
    """Close the awaitable. Even for an unused one, that throws GeneratorExit into the generator."""
    if agt.agt_state is AWAITABLE_STATE_CLOSED:  # C:2315
        return None, None  # C:2316
    # Only marking it closed would leave the generator stuck in its `await` (gh-117714).
    result, err = async_gen_athrow_throw(agt, GeneratorExit)  # C:2318-2319
    if err is not None:  # C:2320
        if (  # C:2321-2323
            PyErr_ExceptionMatches(err, PyExc_StopIteration)
            or PyErr_ExceptionMatches(err, PyExc_StopAsyncIteration)
            or PyErr_ExceptionMatches(err, GeneratorExit)
        ):
            del err  # C:2325
            return None, None  # C:2326
        return result, err  # C:2328
    # It awaited, and close() has no way to wait.
    del result  # C:2330
    msg = "coroutine ignored GeneratorExit"  # C:2331
    return None, PyErr_SetString(PyExc_RuntimeError, msg)  # C:2331-2332


# CPython: Objects/genobject.c:2338 async_gen_athrow_finalize
def async_gen_athrow_finalize(o: AsyncGenAThrow) -> None:
    """Warn of an awaitable that was never driven."""
    if o.agt_state is AWAITABLE_STATE_INIT:  # C:2341
        method = "aclose"  # C:2342
        if o.agt_args is not None:  # C:2342
            method = "athrow"  # C:2342
        _PyErr_WarnUnawaitedAgenMethod(o.agt_gen, method)  # C:2343


# CPython: Objects/genobject.c:2347 async_gen_athrow_methods
async_gen_athrow_methods: tuple[PyMethodDef[AsyncGenAThrow], ...] = (
    PyMethodDef("send", meth_o=async_gen_athrow_send),  # C:2348
    PyMethodDef("throw", meth_varargs=async_gen_athrow_throw),  # C:2349-2350
    PyMethodDef("close", meth_noargs=async_gen_athrow_close),  # C:2351
)

# CPython: Objects/genobject.c:2356 async_gen_athrow_as_async
async_gen_athrow_as_async: PyAsyncMethods[AsyncGenAThrow] = PyAsyncMethods(
    am_await=PyObject_SelfIter,  # C:2357
)

# CPython: Objects/genobject.c:2364 _PyAsyncGenAThrow_Type
_PyAsyncGenAThrow_Type: PyTypeObject[AsyncGenAThrow] = PyTypeObject(
    tp_name="async_generator_athrow",  # C:2366
    tp_dealloc=async_gen_athrow_dealloc,  # C:2370
    tp_as_async=async_gen_athrow_as_async,  # C:2374
    tp_traverse=async_gen_athrow_traverse,  # C:2387
    tp_iter=PyObject_SelfIter,  # C:2391
    tp_iternext=async_gen_athrow_iternext,  # C:2392
    tp_methods=async_gen_athrow_methods,  # C:2393
    tp_finalize=async_gen_athrow_finalize,  # C:2404
)


# CPython: Objects/genobject.c:2409 async_gen_athrow_new
def async_gen_athrow_new(
    gen: AsyncGenerator, args: tuple[object, ...] | None
) -> New[AsyncGenAThrow]:
    """Make the awaitable, for `athrow(*args)` or, with no tuple, for `aclose()`."""
    o = PyObject_GC_New(AsyncGenAThrow)  # C:2412
    o.agt_gen = Py_NewRef(gen)  # C:2416
    o.agt_args = Py_XNewRef(args)  # C:2417
    o.agt_state = AWAITABLE_STATE_INIT  # C:2418
    return o  # C:2420
