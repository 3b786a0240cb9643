"""The coroutine type (PEP 492), what `await` accepts, and the iterator behind `__await__`.

A coroutine runs as a generator does, but cannot be iterated.
"""

from objects.generator import (
    Finalize,
    GeneratorClose,
    GeneratorSend,
    GeneratorThrow,
    PyGen_am_send,
    _PyGen_GetCode,
    _PyGen_yf,
    gen_dealloc,
    gen_iternext,
    gen_traverse,
)
from objects.generator_type import (
    _gen_getcode,
    _gen_getframe,
    gen_get_name,
    gen_get_qualname,
    gen_set_name,
    gen_set_qualname,
    gen_sizeof,
)
from objects.macros import CO_ITERABLE_COROUTINE, SLOT_AM_AWAIT, PyIter_Check, PyObject_SelfIter
from objects.runtime import (
    NULL,
    New,
    Py_NewRef,
    Py_VISIT,
    PyCoro_CheckExact,
    PyErr_SetString,
    PyExc_TypeError,
    PyGen_CheckExact,
    PyObject_GC_Del,
    PyObject_GC_New,
    PyTuple_Pack,
    PyUnicode_FromFormat,
    Result,
    Visitor,
    call_slot,
    get_frame_info,
    has_slot,
    struct,
    tp_name,
)
from objects.structs import FRAME_EXECUTING, FRAME_STATE_SUSPENDED, Coroutine, PyGenObject
from objects.typeobject import PyAsyncMethods, PyGetSetDef, PyMemberDef, PyMethodDef, PyTypeObject


# CPython: Objects/genobject.c:1038 PyCoroWrapper
@struct
class CoroWrapper:
    """What lets a generator's `yield from`, or an `__await__` method, drive a coroutine."""

    cw_coroutine: Coroutine  # C:1040


# CPython: Objects/genobject.c:1049 gen_is_coroutine
def gen_is_coroutine(o: object) -> bool:
    """Whether this is a generator that `types.coroutine` has marked."""
    if PyGen_CheckExact(o):  # C:1051
        code = _PyGen_GetCode(o)  # C:1052
        if code.co_flags & CO_ITERABLE_COROUTINE != 0:  # C:1053
            return True  # C:1054
    return False  # C:1057


# CPython: Objects/genobject.c:1069 _PyCoro_GetAwaitableIter
def _PyCoro_GetAwaitableIter(o: object) -> Result:
    """The object that SEND will drive: a coroutine itself, or what `__await__` returns."""
    if PyCoro_CheckExact(o) or gen_is_coroutine(o):  # C:1074
        return Py_NewRef(o), None  # C:1076

    if has_slot(o, SLOT_AM_AWAIT):  # C:1079-1083
        res, err = call_slot(o, SLOT_AM_AWAIT)  # C:1084
        if err is None:  # C:1085
            # PEP 492 asks for an iterator. To pass a coroutine on, return its `__await__()`.
            if PyCoro_CheckExact(res) or gen_is_coroutine(res):  # C:1086
                msg = "__await__() returned a coroutine"  # C:1090
                err = PyErr_SetString(PyExc_TypeError, msg)  # C:1089-1090
                del res  # C:1091
                return None, err  # C:1091, 1100
            if not PyIter_Check(res):  # C:1092
                msg = (  # C:1094-1096
                    f"__await__() returned non-iterator of type '{tp_name(res, 100)}'"
                )
                err = PyErr_SetString(PyExc_TypeError, msg)  # C:1093-1096
                del res  # C:1097
                return None, err  # C:1097, 1100
        return res, err  # C:1100

    msg = f"'{tp_name(o, 100)}' object can't be awaited"  # C:1104-1105
    return None, PyErr_SetString(PyExc_TypeError, msg)  # C:1103-1106


# CPython: Objects/genobject.c:1110 coro_repr
def coro_repr(coro: Coroutine) -> Result:
    """`repr(coro)`."""
    msg = "<coroutine object %S at %p>"  # C:1113
    return PyUnicode_FromFormat(msg, coro.gi_qualname, coro)  # C:1113-1114


# CPython: Objects/genobject.c:1118 coro_await
def coro_await(coro: Coroutine) -> Result:
    """`coro.__await__()`. A coroutine is not an iterator, so this wraps it in one."""
    cw = PyObject_GC_New(CoroWrapper)  # C:1120
    cw.cw_coroutine = Py_NewRef(coro)  # C:1124
    return cw, None  # C:1126


# CPython: Objects/genobject.c:1130 coro_get_cr_await
def coro_get_cr_await(coro: PyGenObject) -> Result:
    """Read `cr_await`, or an async generator's `ag_await`."""
    yf = _PyGen_yf(coro)  # C:1132
    if yf is NULL:  # C:1133
        return None, None  # C:1134
    return yf, None  # C:1135


# CPython: Objects/genobject.c:1139 cr_getsuspended
def cr_getsuspended(coro: Coroutine) -> Result:
    """Read `cr_suspended`."""
    if FRAME_STATE_SUSPENDED(coro.gi_frame_state):  # C:1142
        return True, None  # C:1143
    return False, None  # C:1145


# CPython: Objects/genobject.c:1149 cr_getrunning
def cr_getrunning(coro: Coroutine) -> Result:
    """Read `cr_running`. Unlike `ag_running`, it is false while suspended in an `await`."""
    if coro.gi_frame_state is FRAME_EXECUTING:  # C:1152
        return True, None  # C:1153
    return False, None  # C:1155


# CPython: Objects/genobject.c:1159 cr_getframe
def cr_getframe(coro: Coroutine) -> Result:
    """Read `cr_frame`."""
    return _gen_getframe(coro, "cr_frame")  # C:1161


# CPython: Objects/genobject.c:1165 cr_getcode
def cr_getcode(coro: Coroutine) -> Result:
    """Read `cr_code`."""
    return _gen_getcode(coro, "cr_code")  # C:1167


# ours: the C's member table reads the field at its offset
def cr_getorigin(coro: Coroutine) -> New[object]:
    """Read `cr_origin`."""
    if coro.cr_origin_or_finalizer is None:
        return None
    return Py_NewRef(coro.cr_origin_or_finalizer)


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


# CPython: Objects/genobject.c:1276 coro_wrapper_dealloc
def coro_wrapper_dealloc(cw: CoroWrapper) -> None:
    """Release a wrapper whose last reference has gone."""
    del cw.cw_coroutine  # C:1280
    PyObject_GC_Del(cw)  # C:1281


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
def coro_wrapper_traverse(cw: CoroWrapper, visit: Visitor) -> None:
    """Show the cycle collector the coroutine."""
    Py_VISIT(cw.cw_coroutine, visit)  # C:1316


# CPython: Objects/genobject.c:1320 coro_wrapper_methods
coro_wrapper_methods: tuple[PyMethodDef[CoroWrapper], ...] = (
    PyMethodDef("send", meth_o=coro_wrapper_send),  # C:1321
    PyMethodDef("throw", meth_varargs=coro_wrapper_throw),  # C:1322-1323
    PyMethodDef("close", meth_noargs=coro_wrapper_close),  # C:1324
)

# CPython: Objects/genobject.c:1328 _PyCoroWrapper_Type
_PyCoroWrapper_Type: PyTypeObject[CoroWrapper] = PyTypeObject(
    tp_name="coroutine_wrapper",  # C:1330
    tp_dealloc=coro_wrapper_dealloc,  # C:1333
    tp_traverse=coro_wrapper_traverse,  # C:1350
    tp_iter=PyObject_SelfIter,  # C:1354
    tp_iternext=coro_wrapper_iternext,  # C:1355
    tp_methods=coro_wrapper_methods,  # C:1356
)


# CPython: Objects/genobject.c:1371 compute_cr_origin
def compute_cr_origin(origin_depth: int) -> New[object]:
    """The file, line and function of each caller, innermost first, for the "never awaited" warning.

    Where the C points at a frame, `frame` is its depth: 0 for the caller of the `async def`.
    """
    frame = 0  # C:1373
    # The first walk only finds how long the tuple will be.
    frame_count = 0  # C:1375
    while frame_count < origin_depth and has_frame(frame):  # C:1376
        frame_count += 1  # C:1376
        frame += 1  # C:1377

    cr_origin: list[object] = []  # C:1381
    frame = 0  # C:1385
    while len(cr_origin) < frame_count:  # C:1386
        frameinfo = get_frame_info(frame)  # C:1387-1390
        cr_origin.append(frameinfo)  # C:1395
        frame += 1  # C:1396
    return PyTuple_Pack(*cr_origin)  # C:1399


# ours: the C tests a pointer to the frame
def has_frame(depth: int) -> bool:
    """Whether the thread's stack has a frame at this depth."""
    frameinfo = get_frame_info(depth)
    is_there = frameinfo is not NULL
    del frameinfo
    return is_there
