"""The iterator that a coroutine's `__await__` returns (genobject.c:1275-1368)."""

from attrs import define

from internal.host.disguise import passes_for
from internal.host.slots import iternext, meth_noargs, meth_o, meth_varargs, self_iter
from objects.close import GeneratorClose
from objects.errors import Result
from objects.genobject import PyGenObject
from objects.send import GeneratorSend, gen_iternext
from objects.throw import GeneratorThrow


# CPython: Objects/genobject.c:1285 coro_wrapper_iternext
def coro_wrapper_iternext(cw: CoroWrapper) -> Result:
    return gen_iternext(cw.cw_coroutine)  # C:1288


# CPython: Objects/genobject.c:1292 coro_wrapper_send
def coro_wrapper_send(cw: CoroWrapper, arg: object) -> Result:
    return GeneratorSend(cw.cw_coroutine, arg)  # C:1295


# CPython: Objects/genobject.c:1299 coro_wrapper_throw
def coro_wrapper_throw(cw: CoroWrapper, *args: object) -> Result:
    return GeneratorThrow(cw.cw_coroutine, *args)  # C:1302


# CPython: Objects/genobject.c:1306 coro_wrapper_close
def coro_wrapper_close(cw: CoroWrapper) -> Result:
    return GeneratorClose(cw.cw_coroutine)  # C:1309


@passes_for("coroutine_wrapper")
@define(eq=False, repr=False, getstate_setstate=False, weakref_slot=False)
class CoroWrapper:
    """`_PyCoroWrapper_Type`."""

    cw_coroutine: PyGenObject

    send = meth_o(coro_wrapper_send, extra_frames=1)
    throw = meth_varargs(coro_wrapper_throw, extra_frames=2)
    close = meth_noargs(coro_wrapper_close, extra_frames=3)

    __iter__ = self_iter()
    __next__ = iternext(coro_wrapper_iternext, extra_frames=1)
