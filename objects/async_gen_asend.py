"""The awaitable behind `asend()` and `__anext__()`, and the values that it unwraps (PEP 525).

An async generator's `yield` and its `await` both leave the frame through YIELD_VALUE. A yielded
value is wrapped, and ends the awaitable that asked for it. An awaited one is bare, and passes
through to the event loop.
"""

from objects.errors import _PyErr_WarnUnawaitedAgenMethod
from objects.generator import (
    GeneratorExit,
    GeneratorSend,
    GeneratorThrow,
    _PyGen_SetStopIterationValue,
)
from objects.macros import PyErr_ExceptionMatches, PyObject_SelfIter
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
    AsyncGenASend,
    AsyncGenerator,
    AsyncGenWrappedValue,
)
from objects.typeobject import PyAsyncMethods, PyMethodDef, PyTypeObject

# ours: the C spells this out at each use
ASEND_REUSED_MSG = "cannot reuse already awaited __anext__()/asend()"

# ours: the C spells this out at each use
ASEND_RUNNING_MSG = "anext(): asynchronous generator is already running"


# CPython: Objects/genobject.c:1728 async_gen_unwrap_value
def async_gen_unwrap_value(
    gen: AsyncGenerator, result: Stolen[object], err: Stolen[Error]
) -> Result:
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
        del result  # C:1748
        gen.ag_running_async = False  # C:1749
        return None, err  # C:1750

    return result, None  # C:1753


# CPython: Objects/genobject.c:1761 async_gen_asend_dealloc
def async_gen_asend_dealloc(ags: AsyncGenASend) -> None:
    """Finalize and release the awaitable. The generator goes before the value."""
    if PyObject_CallFinalizerFromDealloc(ags):  # C:1766
        return  # C:1767
    del ags.ags_gen  # C:1771
    del ags.ags_sendval  # C:1772
    PyObject_GC_Del(ags)  # C:1776


# CPython: Objects/genobject.c:1780 async_gen_asend_traverse
def async_gen_asend_traverse(ags: AsyncGenASend, visit: Visitor) -> None:
    """Show the cycle collector the generator and the value."""
    Py_VISIT(ags.ags_gen, visit)  # C:1783
    Py_VISIT(ags.ags_sendval, visit)  # C:1784


# CPython: Objects/genobject.c:1790 async_gen_asend_send
def async_gen_asend_send(o: AsyncGenASend, arg: object) -> Result:
    """Run the generator to its next `await`, or to the `yield` that ends this awaitable."""
    # A second `await` of the same object would otherwise end at once, with None (bpo-39386).
    if o.ags_state is AWAITABLE_STATE_CLOSED:  # C:1793
        return None, PyErr_SetString(PyExc_RuntimeError, ASEND_REUSED_MSG)  # C:1794-1797

    if o.ags_state is AWAITABLE_STATE_INIT:  # C:1800
        # A frame that is suspended in an `await` looks free, but belongs to another awaitable
        # (bpo-30773).
        if o.ags_gen.ag_running_async:  # C:1801
            o.ags_state = AWAITABLE_STATE_CLOSED  # C:1802
            return None, PyErr_SetString(PyExc_RuntimeError, ASEND_RUNNING_MSG)  # C:1803-1806

        # `await` starts by sending None. Any other first value replaces that of `asend()`.
        if arg is NULL or arg is None:  # C:1809
            arg = o.ags_sendval  # C:1810
        o.ags_state = AWAITABLE_STATE_ITER  # C:1812

    o.ags_gen.ag_running_async = True  # C:1815
    result, err = GeneratorSend(o.ags_gen, arg)  # C:1816
    result, err = async_gen_unwrap_value(o.ags_gen, result, err)  # C:1817

    # This includes success, which is a StopIteration.
    if err is not None:  # C:1819
        o.ags_state = AWAITABLE_STATE_CLOSED  # C:1820

    return result, err  # C:1823


# CPython: Objects/genobject.c:1828 async_gen_asend_iternext
def async_gen_asend_iternext(ags: AsyncGenASend) -> Result:
    """`next(ags)`, which is how SEND drives it when it has None to send."""
    return async_gen_asend_send(ags, NULL)  # C:1830


# CPython: Objects/genobject.c:1835 async_gen_asend_throw
def async_gen_asend_throw(o: AsyncGenASend, *args: object) -> Result:
    """Throw into the generator. This is how cancellation reaches an `async for`."""
    if o.ags_state is AWAITABLE_STATE_CLOSED:  # C:1839
        return None, PyErr_SetString(PyExc_RuntimeError, ASEND_REUSED_MSG)  # C:1840-1843

    if o.ags_state is AWAITABLE_STATE_INIT:  # C:1846
        # As in send(). Otherwise this would throw into another awaitable's `await` (gh-117881).
        if o.ags_gen.ag_running_async:  # C:1847
            o.ags_state = AWAITABLE_STATE_CLOSED  # C:1848
            return None, PyErr_SetString(PyExc_RuntimeError, ASEND_RUNNING_MSG)  # C:1849-1852

        o.ags_state = AWAITABLE_STATE_ITER  # C:1855
        o.ags_gen.ag_running_async = True  # C:1856

    result, err = GeneratorThrow(o.ags_gen, *args)  # C:1859
    result, err = async_gen_unwrap_value(o.ags_gen, result, err)  # C:1860

    if err is not None:  # C:1862
        # async_gen_unwrap_value has cleared this already.
        o.ags_gen.ag_running_async = False  # C:1863
        o.ags_state = AWAITABLE_STATE_CLOSED  # C:1864

    return result, err  # C:1867


# CPython: Objects/genobject.c:1872 async_gen_asend_close
def async_gen_asend_close(o: AsyncGenASend) -> Result:
    """Close the awaitable. Even for an unused one, that throws GeneratorExit into the generator."""
    if o.ags_state is AWAITABLE_STATE_CLOSED:  # C:1875
        return None, None  # C:1876

    # Only marking it closed would leave the generator stuck in its `await` (gh-117714).
    result, err = async_gen_asend_throw(o, GeneratorExit)  # C:1879
    if err is not None:  # C:1880
        # A `yield` is a StopIteration here, so it counts as closing too.
        if (  # C:1881-1883
            PyErr_ExceptionMatches(err, PyExc_StopIteration)
            or PyErr_ExceptionMatches(err, PyExc_StopAsyncIteration)
            or PyErr_ExceptionMatches(err, GeneratorExit)
        ):
            del err  # C:1885
            return None, None  # C:1886
        return result, err  # C:1888

    # It awaited, and close() has no way to wait.
    del result  # C:1891
    msg = "coroutine ignored GeneratorExit"  # C:1892
    return None, PyErr_SetString(PyExc_RuntimeError, msg)  # C:1892-1893


# CPython: Objects/genobject.c:1897 async_gen_asend_finalize
def async_gen_asend_finalize(ags: AsyncGenASend) -> None:
    """Warn of an awaitable that was never driven. One from `__anext__()` says "asend" too."""
    if ags.ags_state is AWAITABLE_STATE_INIT:  # C:1900
        _PyErr_WarnUnawaitedAgenMethod(ags.ags_gen, "asend")  # C:1901


# CPython: Objects/genobject.c:1905 async_gen_asend_methods
async_gen_asend_methods: tuple[PyMethodDef[AsyncGenASend], ...] = (
    PyMethodDef("send", meth_o=async_gen_asend_send),  # C:1906
    PyMethodDef("throw", meth_varargs=async_gen_asend_throw),  # C:1907
    PyMethodDef("close", meth_noargs=async_gen_asend_close),  # C:1908
)

# CPython: Objects/genobject.c:1913 async_gen_asend_as_async
async_gen_asend_as_async: PyAsyncMethods[AsyncGenASend] = PyAsyncMethods(
    am_await=PyObject_SelfIter,  # C:1914
)

# CPython: Objects/genobject.c:1921 _PyAsyncGenASend_Type
_PyAsyncGenASend_Type: PyTypeObject[AsyncGenASend] = PyTypeObject(
    tp_name="async_generator_asend",  # C:1923
    tp_dealloc=async_gen_asend_dealloc,  # C:1927
    tp_as_async=async_gen_asend_as_async,  # C:1931
    tp_traverse=async_gen_asend_traverse,  # C:1944
    tp_iter=PyObject_SelfIter,  # C:1948
    tp_iternext=async_gen_asend_iternext,  # C:1949
    tp_methods=async_gen_asend_methods,  # C:1950
    tp_finalize=async_gen_asend_finalize,  # C:1961
)


# CPython: Objects/genobject.c:1966 async_gen_asend_new
def async_gen_asend_new(gen: AsyncGenerator, sendval: object) -> New[AsyncGenASend]:
    """Make the awaitable. There is one for each item, so the C keeps a free list of them."""
    ags = PyObject_GC_New(AsyncGenASend)  # C:1968-1970
    ags.ags_gen = Py_NewRef(gen)  # C:1976
    ags.ags_sendval = Py_XNewRef(sendval)  # C:1977
    ags.ags_state = AWAITABLE_STATE_INIT  # C:1978
    return ags  # C:1981


# CPython: Objects/genobject.c:1989 async_gen_wrapped_val_dealloc
def async_gen_wrapped_val_dealloc(agw: AsyncGenWrappedValue) -> None:
    """Release a wrapper whose last reference has gone."""
    del agw.agw_val  # C:1993
    PyObject_GC_Del(agw)  # C:1994


# CPython: Objects/genobject.c:1999 async_gen_wrapped_val_traverse
def async_gen_wrapped_val_traverse(agw: AsyncGenWrappedValue, visit: Visitor) -> None:
    """Show the cycle collector the value."""
    Py_VISIT(agw.agw_val, visit)  # C:2002


# CPython: Objects/genobject.c:2007 _PyAsyncGenWrappedValue_Type
_PyAsyncGenWrappedValue_Type: PyTypeObject[AsyncGenWrappedValue] = PyTypeObject(
    tp_name="async_generator_wrapped_value",  # C:2009
    tp_dealloc=async_gen_wrapped_val_dealloc,  # C:2013
    tp_traverse=async_gen_wrapped_val_traverse,  # C:2030
)


# CPython: Objects/genobject.c:2051 _PyAsyncGenValueWrapperNew
def _PyAsyncGenValueWrapperNew(val: object) -> New[AsyncGenWrappedValue]:
    """Wrap a value. The compiler calls this, as an intrinsic, before each `yield`."""
    # invariant: val is not NULL  # C:2053
    o = PyObject_GC_New(AsyncGenWrappedValue)  # C:2055-2058
    # invariant: _PyAsyncGenWrappedValue_CheckExact(o)  # C:2063
    o.agw_val = Py_NewRef(val)  # C:2064
    return o  # C:2066
