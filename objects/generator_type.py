"""The generator type: its attributes, which the other two types share, and its tables."""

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
from objects.macros import PyBool_FromLong, PyObject_SelfIter
from objects.runtime import (
    NULL,
    Error,
    Py_NewRef,
    Py_XNewRef,
    Py_XSETREF,
    PyErr_SetString,
    PyExc_TypeError,
    PyLong_FromLong,
    PyObject_TypeCheck,
    PySys_Audit,
    PyUnicode_FromFormat,
    PyUnicode_Type,
    Result,
    _PyFrame_GetFrameObject,
    _PyFrame_NumSlotsForCodeObject,
    link_frame_object,
)
from objects.structs import (
    FRAME_EXECUTING,
    FRAME_STATE_FINISHED,
    FRAME_STATE_SUSPENDED,
    Generator,
    PyGenObject,
)
from objects.typeobject import PyAsyncMethods, PyGetSetDef, PyMethodDef, PyTypeObject

# ours: `offsetof` in the C. The bytes ahead of a generator's first variable, in a 64-bit CPython.
GEN_HEADER_SIZE = 152
# ours: `sizeof(PyObject *)` in the C
POINTER_SIZE = 8


# CPython: Objects/genobject.c:698 gen_repr
def gen_repr(gen: PyGenObject) -> Result:
    """`repr(gen)`."""
    return PyUnicode_FromFormat("<generator object %S at %p>", gen.gi_qualname, gen)  # C:701-702


# CPython: Objects/genobject.c:706 gen_get_name
def gen_get_name(op: PyGenObject) -> Result:
    """Read `__name__`."""
    return Py_NewRef(op.gi_name), None  # C:709


# CPython: Objects/genobject.c:713 gen_set_name
def gen_set_name(op: PyGenObject, value: object) -> Error:
    """Assign `__name__`. Deleting it arrives as NULL, and is refused like any other non-string."""
    if value is NULL or not PyObject_TypeCheck(value, PyUnicode_Type):  # C:718
        msg = "__name__ must be set to a string object"  # C:720
        return PyErr_SetString(PyExc_TypeError, msg)  # C:719-721
    op.gi_name = Py_XSETREF(op.gi_name, Py_NewRef(value))  # C:723
    return None  # C:724


# CPython: Objects/genobject.c:728 gen_get_qualname
def gen_get_qualname(op: PyGenObject) -> Result:
    """Read `__qualname__`."""
    return Py_NewRef(op.gi_qualname), None  # C:731


# CPython: Objects/genobject.c:735 gen_set_qualname
def gen_set_qualname(op: PyGenObject, value: object) -> Error:
    """Assign `__qualname__`, which `repr` and the "never awaited" warnings then use."""
    if value is NULL or not PyObject_TypeCheck(value, PyUnicode_Type):  # C:740
        msg = "__qualname__ must be set to a string object"  # C:742
        return PyErr_SetString(PyExc_TypeError, msg)  # C:741-743
    op.gi_qualname = Py_XSETREF(op.gi_qualname, Py_NewRef(value))  # C:745
    return None  # C:746


# CPython: Objects/genobject.c:750 gen_getyieldfrom
def gen_getyieldfrom(gen: PyGenObject) -> Result:
    """Read `gi_yieldfrom`. It is None while the generator runs, even inside a `yield from`."""
    yf = _PyGen_yf(gen)  # C:752
    if yf is NULL:  # C:753
        return None, None  # C:754
    return yf, None  # C:756


# CPython: Objects/genobject.c:761 gen_getrunning
def gen_getrunning(gen: PyGenObject) -> Result:
    """Read `gi_running`. It is also true while a throw() or close() passes through."""
    if gen.gi_frame_state is FRAME_EXECUTING:  # C:764
        return True, None  # C:765
    return False, None  # C:767


# CPython: Objects/genobject.c:771 gen_getsuspended
def gen_getsuspended(gen: PyGenObject) -> Result:
    """Read `gi_suspended`. A generator that has not started is not suspended."""
    return PyBool_FromLong(FRAME_STATE_SUSPENDED(gen.gi_frame_state)), None  # C:774


# CPython: Objects/genobject.c:778 _gen_getframe
def _gen_getframe(gen: PyGenObject, name: str) -> Result:
    """The frame object, or None once the generator has finished."""
    # A frame gives access to every variable, so audit hooks may refuse (PEP 578, bpo-42800).
    if (err := PySys_Audit("object.__getattr__", gen, name)) is not None:  # C:780
        return None, err  # C:781
    # `inspect.getgeneratorstate` tells a closed generator by this None (gh-111058).
    if FRAME_STATE_FINISHED(gen.gi_frame_state):  # C:783
        return None, None  # C:784
    frame_obj = _PyFrame_GetFrameObject(gen.gi_iframe)  # C:786
    link_frame_object(frame_obj, gen)  # ours: the C finds the generator by pointer arithmetic
    return Py_XNewRef(frame_obj), None  # C:786


# CPython: Objects/genobject.c:790 gen_getframe
def gen_getframe(gen: PyGenObject) -> Result:
    """Read `gi_frame`."""
    return _gen_getframe(gen, "gi_frame")  # C:793


# CPython: Objects/genobject.c:797 _gen_getcode
def _gen_getcode(gen: PyGenObject, name: str) -> Result:
    """The code object, if no audit hook refuses."""
    if (err := PySys_Audit("object.__getattr__", gen, name)) is not None:  # C:799
        return None, err  # C:800
    return Py_NewRef(_PyGen_GetCode(gen)), None  # C:802


# CPython: Objects/genobject.c:806 gen_getcode
def gen_getcode(gen: PyGenObject) -> Result:
    """Read `gi_code`."""
    return _gen_getcode(gen, "gi_code")  # C:809


# CPython: Objects/genobject.c:812 gen_getsetlist
gen_getsetlist: tuple[PyGetSetDef[Generator], ...] = (
    PyGetSetDef("__name__", gen_get_name, gen_set_name),  # C:813-814
    PyGetSetDef("__qualname__", gen_get_qualname, gen_set_qualname),  # C:815-816
    PyGetSetDef("gi_yieldfrom", gen_getyieldfrom),  # C:817-818
    PyGetSetDef("gi_running", gen_getrunning),  # C:819
    PyGetSetDef("gi_frame", gen_getframe),  # C:820
    PyGetSetDef("gi_suspended", gen_getsuspended),  # C:821
    PyGetSetDef("gi_code", gen_getcode),  # C:822
)


# CPython: Objects/genobject.c:831 gen_sizeof
def gen_sizeof(gen: PyGenObject) -> Result:
    """`gen.__sizeof__()`: the size that CPython allocates, with the frame inside the object."""
    res = GEN_HEADER_SIZE  # C:835
    code = _PyGen_GetCode(gen)  # C:836
    res += _PyFrame_NumSlotsForCodeObject(code) * POINTER_SIZE  # C:837
    return PyLong_FromLong(res), None  # C:838


# CPython: Objects/genobject.c:844 gen_methods
gen_methods: tuple[PyMethodDef[Generator], ...] = (
    PyMethodDef("send", meth_o=GeneratorSend),  # C:845
    PyMethodDef("throw", meth_varargs=GeneratorThrow),  # C:846
    PyMethodDef("close", meth_noargs=GeneratorClose),  # C:847
    PyMethodDef("__sizeof__", meth_noargs=gen_sizeof),  # C:848
    PyMethodDef("__class_getitem__", generic_alias=True),  # C:849-850
)

# CPython: Objects/genobject.c:854 gen_as_async
gen_as_async: PyAsyncMethods[Generator] = PyAsyncMethods(
    am_send=PyGen_am_send,  # C:858
)
"""A table with no `am_await`. A generator that `types.coroutine` marks is awaitable by its flag."""

# CPython: Objects/genobject.c:862 PyGen_Type
PyGen_Type: PyTypeObject[Generator] = PyTypeObject(
    tp_name="generator",  # C:864
    tp_dealloc=gen_dealloc,  # C:868
    tp_as_async=gen_as_async,  # C:872
    tp_repr=gen_repr,  # C:873
    tp_traverse=gen_traverse,  # C:885
    tp_iter=PyObject_SelfIter,  # C:889
    tp_iternext=gen_iternext,  # C:890
    tp_methods=gen_methods,  # C:891
    tp_getset=gen_getsetlist,  # C:893
    tp_finalize=Finalize,  # C:912
)
