"""The iterator that a coroutine's `__await__` returns. It passes everything on."""

from objects.close import GeneratorClose
from objects.genobject import PyGenObject
from objects.macros import PyObject_SelfIter
from objects.runtime import Result, struct
from objects.send import GeneratorSend, gen_iternext
from objects.throw import GeneratorThrow
from objects.typeobject import PyMethodDef, PyTypeObject


# CPython: Objects/genobject.c:1038 PyCoroWrapper
@struct
class CoroWrapper:
    """What lets a generator's `yield from`, or an `__await__` method, drive a coroutine."""

    cw_coroutine: PyGenObject  # C:1040


# CPython: Objects/genobject.c:1285 coro_wrapper_iternext
def coro_wrapper_iternext(cw: CoroWrapper) -> Result:
    """`next(cw)`, which the coroutine itself refuses."""
    return gen_iternext(cw.cw_coroutine)  # C:1288


# CPython: Objects/genobject.c:1292 coro_wrapper_send
def coro_wrapper_send(cw: CoroWrapper, arg: object) -> Result:
    """`cw.send(arg)`."""
    return GeneratorSend(cw.cw_coroutine, arg)  # C:1295


# CPython: Objects/genobject.c:1299 coro_wrapper_throw
def coro_wrapper_throw(cw: CoroWrapper, *args: object) -> Result:
    """`cw.throw(*args)`."""
    return GeneratorThrow(cw.cw_coroutine, *args)  # C:1302


# CPython: Objects/genobject.c:1306 coro_wrapper_close
def coro_wrapper_close(cw: CoroWrapper) -> Result:
    """`cw.close()`."""
    return GeneratorClose(cw.cw_coroutine)  # C:1309


# CPython: Objects/genobject.c:1313 coro_wrapper_traverse
coro_wrapper_traverse = (
    "cw_coroutine",  # C:1316
)

# CPython: Objects/genobject.c:1320 coro_wrapper_methods
coro_wrapper_methods: tuple[PyMethodDef[CoroWrapper], ...] = (
    PyMethodDef("send", meth_o=coro_wrapper_send),  # C:1321
    PyMethodDef("throw", meth_varargs=coro_wrapper_throw),  # C:1322-1323
    PyMethodDef("close", meth_noargs=coro_wrapper_close),  # C:1324
)

# CPython: Objects/genobject.c:1328 _PyCoroWrapper_Type
_PyCoroWrapper_Type: PyTypeObject[CoroWrapper] = PyTypeObject(
    tp_name="coroutine_wrapper",  # C:1330
    tp_traverse=coro_wrapper_traverse,  # C:1350
    tp_iter=PyObject_SelfIter,  # C:1354
    tp_iternext=coro_wrapper_iternext,  # C:1355
    tp_methods=coro_wrapper_methods,  # C:1356
)
