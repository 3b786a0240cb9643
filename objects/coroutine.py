"""The coroutine type (PEP 492). It runs as a generator does, but cannot be iterated."""

from objects.attributes import (
    _gen_getcode,
    _gen_getframe,
    gen_get_name,
    gen_get_qualname,
    gen_set_name,
    gen_set_qualname,
    gen_sizeof,
)
from objects.close import GeneratorClose, _PyGen_yf
from objects.coro_wrapper import CoroWrapper
from objects.finalize import Finalize, gen_dealloc
from objects.frame import FRAME_EXECUTING, FRAME_STATE_SUSPENDED
from objects.genobject import Coroutine, PyGenObject, gen_traverse
from objects.runtime import NULL, PyObject_GC_New, PyUnicode_FromFormat, Result
from objects.send import GeneratorSend, PyGen_am_send
from objects.throw import GeneratorThrow
from objects.typeobject import PyAsyncMethods, PyGetSetDef, PyMemberDef, PyMethodDef, PyTypeObject


# CPython: Objects/genobject.c:1110 coro_repr
def coro_repr(coro: PyGenObject) -> Result:
    """`repr(coro)`."""
    msg = "<coroutine object %S at %p>"  # C:1113
    return PyUnicode_FromFormat(msg, coro.gi_qualname, coro)  # C:1113-1114


# CPython: Objects/genobject.c:1118 coro_await
def coro_await(coro: PyGenObject) -> Result:
    """`coro.__await__()`. A coroutine is not an iterator, so this wraps it in one."""
    cw = PyObject_GC_New(CoroWrapper)  # C:1120
    cw.cw_coroutine = coro  # C:1124
    return cw, None  # C:1126


# CPython: Objects/genobject.c:1130 coro_get_cr_await
def coro_get_cr_await(coro: PyGenObject) -> Result:
    """Read `cr_await`, or an async generator's `ag_await`."""
    yf = _PyGen_yf(coro)  # C:1132
    if yf is NULL:  # C:1133
        return None, None  # C:1134
    return yf, None  # C:1135


# CPython: Objects/genobject.c:1139 cr_getsuspended
def cr_getsuspended(coro: PyGenObject) -> Result:
    """Read `cr_suspended`."""
    if FRAME_STATE_SUSPENDED(coro.gi_frame_state):  # C:1142
        return True, None  # C:1143
    return False, None  # C:1145


# CPython: Objects/genobject.c:1149 cr_getrunning
def cr_getrunning(coro: PyGenObject) -> Result:
    """Read `cr_running`. Unlike `ag_running`, it is false while suspended in an `await`."""
    if coro.gi_frame_state is FRAME_EXECUTING:  # C:1152
        return True, None  # C:1153
    return False, None  # C:1155


# CPython: Objects/genobject.c:1159 cr_getframe
def cr_getframe(coro: PyGenObject) -> Result:
    """Read `cr_frame`."""
    return _gen_getframe(coro, "cr_frame")  # C:1161


# CPython: Objects/genobject.c:1165 cr_getcode
def cr_getcode(coro: PyGenObject) -> Result:
    """Read `cr_code`."""
    return _gen_getcode(coro, "cr_code")  # C:1167


# ours: the C's member table reads the field at its offset
def cr_getorigin(coro: Coroutine) -> object:
    """Read `cr_origin`."""
    if coro.cr_origin_or_finalizer is None:
        return None
    return coro.cr_origin_or_finalizer


# CPython: Objects/genobject.c:1170 coro_getsetlist
coro_getsetlist: tuple[PyGetSetDef[Coroutine], ...] = (
    PyGetSetDef("__name__", gen_get_name, gen_set_name),  # C:1171-1172
    PyGetSetDef("__qualname__", gen_get_qualname, gen_set_qualname),  # C:1173-1174
    PyGetSetDef("cr_await", coro_get_cr_await),  # C:1175-1176
    PyGetSetDef("cr_running", cr_getrunning),  # C:1177
    PyGetSetDef("cr_frame", cr_getframe),  # C:1178
    PyGetSetDef("cr_code", cr_getcode),  # C:1179
    PyGetSetDef("cr_suspended", cr_getsuspended),  # C:1180
)

# CPython: Objects/genobject.c:1184 coro_memberlist
coro_memberlist: tuple[PyMemberDef[Coroutine], ...] = (
    PyMemberDef("cr_origin", cr_getorigin),  # C:1185
)

# CPython: Objects/genobject.c:1206 coro_methods
coro_methods: tuple[PyMethodDef[Coroutine], ...] = (
    PyMethodDef("send", meth_o=GeneratorSend),  # C:1207
    PyMethodDef("throw", meth_varargs=GeneratorThrow),  # C:1208
    PyMethodDef("close", meth_noargs=GeneratorClose),  # C:1209
    PyMethodDef("__sizeof__", meth_noargs=gen_sizeof),  # C:1210
    PyMethodDef("__class_getitem__", generic_alias=True),  # C:1211-1212
)

# CPython: Objects/genobject.c:1216 coro_as_async
coro_as_async: PyAsyncMethods[Coroutine] = PyAsyncMethods(
    am_await=coro_await,  # C:1217
    am_send=PyGen_am_send,  # C:1220
)

# CPython: Objects/genobject.c:1223 PyCoro_Type
PyCoro_Type: PyTypeObject[Coroutine] = PyTypeObject(
    tp_name="coroutine",  # C:1225
    tp_dealloc=gen_dealloc,  # C:1229
    tp_as_async=coro_as_async,  # C:1233
    tp_repr=coro_repr,  # C:1234
    tp_traverse=gen_traverse,  # C:1246
    tp_methods=coro_methods,  # C:1252
    tp_members=coro_memberlist,  # C:1253
    tp_getset=coro_getsetlist,  # C:1254
    tp_finalize=Finalize,  # C:1272
)
