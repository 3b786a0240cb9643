"""The async generator type (PEP 525).

Its methods run none of the body. Each returns an awaitable, which does so when it is driven.
"""

from objects.async_gen_asend import async_gen_asend_new
from objects.async_gen_athrow import async_gen_athrow_new
from objects.coroutine import coro_get_cr_await
from objects.generator import Finalize, PyGen_am_send, gen_dealloc, gen_traverse
from objects.generator_type import (
    _gen_getcode,
    _gen_getframe,
    gen_get_name,
    gen_get_qualname,
    gen_set_name,
    gen_set_qualname,
    gen_sizeof,
)
from objects.macros import PyBool_FromLong, PyObject_SelfIter
from objects.runtime import (
    NULL,
    Error,
    New,
    Py_INCREF,
    Py_NewRef,
    Py_VISIT,
    PyExc_DeprecationWarning,
    PyObject_CallFunctionObjArgs,
    PyUnicode_FromFormat,
    Result,
    Visitor,
    _PyErr_WarnFormat,
    _PyThreadState_GET,
)
from objects.structs import FRAME_STATE_SUSPENDED, AsyncGenerator
from objects.typeobject import PyAsyncMethods, PyGetSetDef, PyMemberDef, PyMethodDef, PyTypeObject


# CPython: Objects/genobject.c:1479 async_gen_traverse
def async_gen_traverse(ag: AsyncGenerator, visit: Visitor) -> None:
    """Show the cycle collector the finalizer hook too, which may lead back to the generator."""
    Py_VISIT(ag.ag_origin_or_finalizer, visit)  # C:1482
    gen_traverse(ag, visit)  # C:1483


# CPython: Objects/genobject.c:1488 async_gen_repr
def async_gen_repr(o: AsyncGenerator) -> Result:
    """`repr(ag)`."""
    msg = "<async_generator object %S at %p>"  # C:1491
    return PyUnicode_FromFormat(msg, o.gi_qualname, o)  # C:1491-1492


# CPython: Objects/genobject.c:1497 async_gen_init_hooks
def async_gen_init_hooks(o: AsyncGenerator) -> Error:
    """Adopt the hooks of `sys.set_asyncgen_hooks`, once.

    That waits for the first use, because the event loop that is running then is the one that will
    have to finalize the generator (PEP 525).
    """
    if o.ag_hooks_inited:  # C:1503
        return None  # C:1504

    # Set before the hook is called, so one that fails is not tried again.
    o.ag_hooks_inited = True  # C:1507

    tstate = _PyThreadState_GET()  # C:1509

    finalizer = tstate.async_gen_finalizer  # C:1511
    if finalizer is not None:  # C:1512
        o.ag_origin_or_finalizer = Py_NewRef(finalizer)  # C:1513

    # asyncio notes the generator here, so that it can close it at shutdown.
    firstiter = tstate.async_gen_firstiter  # C:1516
    if firstiter is not None:  # C:1517
        Py_INCREF(firstiter)  # C:1520
        res, err = PyObject_CallFunctionObjArgs(firstiter, o)  # C:1521
        del firstiter  # C:1522
        if err is not None:  # C:1523
            return err  # C:1524
        del res  # C:1526

    return None  # C:1529


# CPython: Objects/genobject.c:1534 async_gen_anext
def async_gen_anext(ag: AsyncGenerator) -> Result:
    """`ag.__anext__()`: an awaitable for the next value."""
    if (err := async_gen_init_hooks(ag)) is not None:  # C:1537
        return None, err  # C:1538
    return async_gen_asend_new(ag, NULL), None  # C:1540


# CPython: Objects/genobject.c:1545 async_gen_asend
def async_gen_asend(o: AsyncGenerator, arg: object) -> Result:
    """`ag.asend(arg)`: an awaitable that resumes the generator with a value."""
    if (err := async_gen_init_hooks(o)) is not None:  # C:1548
        return None, err  # C:1549
    return async_gen_asend_new(o, arg), None  # C:1551


# CPython: Objects/genobject.c:1556 async_gen_aclose
def async_gen_aclose(o: AsyncGenerator) -> Result:
    """`ag.aclose()`: an awaitable that throws GeneratorExit, and expects no more values."""
    if (err := async_gen_init_hooks(o)) is not None:  # C:1559
        return None, err  # C:1560
    return async_gen_athrow_new(o, None), None  # C:1562


# CPython: Objects/genobject.c:1566 async_gen_athrow
def async_gen_athrow(o: AsyncGenerator, *args: object) -> Result:
    """`ag.athrow(*args)`: an awaitable that throws.

    It checks the arguments only when it is driven. That is a bug (gh-117852), and part of 3.14.
    """
    if len(args) > 1:  # C:1569
        msg = (  # C:1571-1572
            "the (type, exc, tb) signature of athrow() is deprecated, "
            "use the single-arg signature instead."
        )
        err = _PyErr_WarnFormat(NULL, PyExc_DeprecationWarning, msg)  # C:1570-1573
        if err is not None:  # C:1570-1573
            return None, err  # C:1574
    if (err := async_gen_init_hooks(o)) is not None:  # C:1577
        return None, err  # C:1578
    return async_gen_athrow_new(o, args), None  # C:1580


# CPython: Objects/genobject.c:1584 ag_getframe
def ag_getframe(ag: AsyncGenerator) -> Result:
    """Read `ag_frame`."""
    return _gen_getframe(ag, "ag_frame")  # C:1586


# CPython: Objects/genobject.c:1590 ag_getcode
def ag_getcode(gen: AsyncGenerator) -> Result:
    """Read `ag_code`."""
    return _gen_getcode(gen, "ag_code")  # C:1592


# CPython: Objects/genobject.c:1596 ag_getsuspended
def ag_getsuspended(ag: AsyncGenerator) -> Result:
    """Read `ag_suspended`, which is true at an `await` as well as at a `yield`."""
    if FRAME_STATE_SUSPENDED(ag.gi_frame_state):  # C:1599
        return True, None  # C:1600
    return False, None  # C:1602


# ours: the C's member table reads the field at its offset
def ag_getrunning(ag: AsyncGenerator) -> New[object]:
    """Read `ag_running`."""
    return PyBool_FromLong(ag.ag_running_async)


# CPython: Objects/genobject.c:1605 async_gen_getsetlist
async_gen_getsetlist: tuple[PyGetSetDef[AsyncGenerator], ...] = (
    PyGetSetDef("__name__", gen_get_name, gen_set_name),  # C:1606-1607
    PyGetSetDef("__qualname__", gen_get_qualname, gen_set_qualname),  # C:1608-1609
    PyGetSetDef("ag_await", coro_get_cr_await),  # C:1610-1611
    PyGetSetDef("ag_frame", ag_getframe),  # C:1612
    PyGetSetDef("ag_code", ag_getcode),  # C:1613
    PyGetSetDef("ag_suspended", ag_getsuspended),  # C:1614
)

# CPython: Objects/genobject.c:1618 async_gen_memberlist
async_gen_memberlist: tuple[PyMemberDef[AsyncGenerator], ...] = (
    PyMemberDef("ag_running", ag_getrunning),  # C:1619-1620
)

# CPython: Objects/genobject.c:1638 async_gen_methods
async_gen_methods: tuple[PyMethodDef[AsyncGenerator], ...] = (
    PyMethodDef("asend", meth_o=async_gen_asend),  # C:1639
    PyMethodDef("athrow", meth_varargs=async_gen_athrow),  # C:1640
    PyMethodDef("aclose", meth_noargs=async_gen_aclose),  # C:1641
    PyMethodDef("__sizeof__", meth_noargs=gen_sizeof),  # C:1642
    PyMethodDef("__class_getitem__", generic_alias=True),  # C:1643-1644
)

# CPython: Objects/genobject.c:1649 async_gen_as_async
async_gen_as_async: PyAsyncMethods[AsyncGenerator] = PyAsyncMethods(
    am_aiter=PyObject_SelfIter,  # C:1651
    am_anext=async_gen_anext,  # C:1652
    am_send=PyGen_am_send,  # C:1653
)

# CPython: Objects/genobject.c:1657 PyAsyncGen_Type
PyAsyncGen_Type: PyTypeObject[AsyncGenerator] = PyTypeObject(
    tp_name="async_generator",  # C:1659
    tp_dealloc=gen_dealloc,  # C:1663
    tp_as_async=async_gen_as_async,  # C:1667
    tp_repr=async_gen_repr,  # C:1668
    tp_traverse=async_gen_traverse,  # C:1680
    tp_methods=async_gen_methods,  # C:1686
    tp_members=async_gen_memberlist,  # C:1687
    tp_getset=async_gen_getsetlist,  # C:1688
    tp_finalize=Finalize,  # C:1706
)
