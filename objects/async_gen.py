"""The async generator type (genobject.c:1487-1707).

Its methods run none of the body. Each returns an awaitable, which does so when it is driven.
"""

from collections.abc import Callable
from sys import get_asyncgen_hooks

from attrs import define, field

from internal.host.disguise import passes_for
from internal.host.slots import (
    GetSet,
    Member,
    destructor,
    meth_noargs,
    meth_o,
    meth_varargs,
    plain,
    self_iter,
    unary,
)
from objects.async_gen_asend import async_gen_asend_new
from objects.async_gen_athrow import async_gen_athrow_new
from objects.attributes import _gen_getcode, _gen_getframe, gen_sizeof
from objects.coroutine import coro_get_cr_await
from objects.errors import NULL, Error, PyObject_Call, Result
from objects.finalize import Finalize, gen_dealloc
from objects.frame import FRAME_STATE_SUSPENDED
from objects.generator import NAMES
from objects.genobject import PyGenObject
from objects.throw import warn_of_old_signature


# CPython: Objects/genobject.c:1488 async_gen_repr
def async_gen_repr(o: PyGenObject) -> str:
    return f"<async_generator object {o.gi_qualname!s} at {id(o):#x}>"  # C:1491-1492


# CPython: Objects/genobject.c:1497 async_gen_init_hooks
def async_gen_init_hooks(o: AsyncGenerator) -> Error:
    """Adopt the thread's async-generator hooks, once, on first use."""
    if o.ag_hooks_inited:  # C:1503
        return None  # C:1504

    o.ag_hooks_inited = True  # C:1507

    firstiter, finalizer = get_asyncgen_hooks()  # C:1509-1511
    if finalizer is not None:  # C:1512
        o.ag_origin_or_finalizer = finalizer  # C:1513

    if firstiter is not None:  # C:1517
        _, err = PyObject_Call(firstiter, o)  # C:1521
        if err is not None:  # C:1523
            return err  # C:1524

    return None  # C:1529


# CPython: Objects/genobject.c:1534 async_gen_anext
def async_gen_anext(ag: AsyncGenerator) -> Result:
    if (err := async_gen_init_hooks(ag)) is not None:  # C:1537
        return None, err  # C:1538
    return async_gen_asend_new(ag, NULL), None  # C:1540


# CPython: Objects/genobject.c:1545 async_gen_asend
def async_gen_asend(o: AsyncGenerator, arg: object) -> Result:
    if (err := async_gen_init_hooks(o)) is not None:  # C:1548
        return None, err  # C:1549
    return async_gen_asend_new(o, arg), None  # C:1551


# CPython: Objects/genobject.c:1556 async_gen_aclose
def async_gen_aclose(o: AsyncGenerator) -> Result:
    if (err := async_gen_init_hooks(o)) is not None:  # C:1559
        return None, err  # C:1560
    return async_gen_athrow_new(o, None), None  # C:1562


# CPython: Objects/genobject.c:1566 async_gen_athrow
def async_gen_athrow(o: AsyncGenerator, *args: object) -> Result:
    """The arguments are not checked, or even counted, until the awaitable is driven."""
    if len(args) > 1:  # C:1569
        if (err := warn_of_old_signature("athrow")) is not None:  # C:1570-1573
            return None, err  # C:1574
    if (err := async_gen_init_hooks(o)) is not None:  # C:1577
        return None, err  # C:1578
    return async_gen_athrow_new(o, args), None  # C:1580


# CPython: Objects/genobject.c:1584 ag_getframe
def ag_getframe(ag: PyGenObject) -> Result:
    return _gen_getframe(ag, "ag_frame")  # C:1586


# CPython: Objects/genobject.c:1590 ag_getcode
def ag_getcode(ag: PyGenObject) -> Result:
    return _gen_getcode(ag, "ag_code")  # C:1592


# CPython: Objects/genobject.c:1596 ag_getsuspended
def ag_getsuspended(ag: PyGenObject) -> Result:
    if FRAME_STATE_SUSPENDED(ag.gi_frame_state):  # C:1599
        return True, None  # C:1600
    return False, None  # C:1602


@passes_for("async_generator", **NAMES)
@define(eq=False, repr=False, getstate_setstate=False)
class AsyncGenerator(PyGenObject):
    """`PyAsyncGen_Type`."""

    ag_origin_or_finalizer: Callable[..., object] | None = field(init=False)
    ag_hooks_inited: bool = field(init=False)
    ag_closed: bool = field(init=False)
    """Set once aclose() has begun, or the body has ended as it was asked to."""
    ag_running_async: bool = field(init=False)
    """Set while an awaitable is in flight, which includes the time suspended in an `await`."""

    ag_await = GetSet(coro_get_cr_await)
    ag_frame = GetSet(ag_getframe)
    ag_code = GetSet(ag_getcode)
    ag_suspended = GetSet(ag_getsuspended)
    ag_running = Member[PyGenObject]("ag_running_async")

    asend = meth_o(async_gen_asend)
    athrow = meth_varargs(async_gen_athrow)
    aclose = meth_noargs(async_gen_aclose)
    __sizeof__ = meth_noargs(gen_sizeof)

    __del__ = destructor(gen_dealloc)
    __aiter__ = self_iter()
    __anext__ = unary(async_gen_anext)
    __repr__ = plain(async_gen_repr)
    Finalize = Finalize
