"""The generator type: which function stands behind each name."""

from objects.attributes import (
    gen_get_name,
    gen_get_qualname,
    gen_getcode,
    gen_getframe,
    gen_getrunning,
    gen_getsuspended,
    gen_getyieldfrom,
    gen_repr,
    gen_set_name,
    gen_set_qualname,
    gen_sizeof,
)
from objects.close import GeneratorClose
from objects.finalize import Finalize, gen_dealloc
from objects.genobject import Generator, gen_traverse
from objects.macros import PyObject_SelfIter
from objects.send import GeneratorSend, PyGen_am_send, gen_iternext
from objects.throw import GeneratorThrow
from objects.typeobject import PyAsyncMethods, PyGetSetDef, PyMethodDef, PyTypeObject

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
