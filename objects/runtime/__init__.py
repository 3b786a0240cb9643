"""The runtime: everything that the mirror calls and does not define.

This list and `vm/runtime/` are what a port supplies, though `optional.py` and `references.py` have
defaults. A function has the name and meaning of CPython's, except that an error is returned where
the C leaves it pending on the thread. A few, such as `has_slot`, stand for something that the C
does in place. `Stolen`, `New` and `Borrowed` say who owns each reference, here and in the mirror.

Here they are written on top of the host, so there is no need to read them in order to port.
"""

from internal.host.hiding import steal
from objects.runtime.abstract import (
    PyLong_FromLong,
    PyObject_CallFunctionObjArgs,
    PyObject_CallMethodOneArg,
    PyObject_GetOptionalAttr,
    PyObject_TypeCheck,
    PySys_Audit,
    PyTuple_Pack,
    PyUnicode_FromFormat,
    call_slot,
    has_slot,
    tp_name,
)
from objects.runtime.errors import (
    PyErr_GetRaisedException,
    PyErr_GivenExceptionMatches,
    PyErr_NormalizeException,
    PyErr_Restore,
    PyErr_SetNone,
    PyErr_SetString,
    PyException_GetTraceback,
    PyStopIteration_New,
    PyStopIteration_Value,
    _PyErr_FormatFromCause,
    _PyErr_SetObject,
)
from objects.runtime.frames import (
    FrameBase,
    _Py_GetBaseCodeUnit,
    _PyFrame_ClearLocals,
    _PyFrame_GetFrameObject,
    _PyFrame_NumSlotsForCodeObject,
    _PyFrame_StackPeek,
    get_frame_info,
    take_ownership,
)
from objects.runtime.kinds import (
    PyAsyncGen_CheckExact,
    PyCoro_CheckExact,
    PyGen_CheckExact,
    _PyAsyncGenWrappedValue_CheckExact,
)
from objects.runtime.lifetime import PyObject_CallFinalizerFromDealloc, PyObject_ClearWeakRefs
from objects.runtime.optional import renormalize_exception
from objects.runtime.references import (
    Py_CLEAR,
    Py_INCREF,
    Py_NewRef,
    Py_VISIT,
    Py_XINCREF,
    Py_XNewRef,
    Py_XSETREF,
    PyExceptionInstance_Class,
    PyObject_GC_Del,
    PyObject_GC_New,
    Visitor,
    _PyFrame_Traverse,
    _PyThreadState_PopFrame,
    link_frame_object,
)
from objects.runtime.reporting import PyErr_FormatUnraisable, _PyErr_WarnFormat, get_warnings_attr
from objects.runtime.thread import ThreadBase, _PyEval_NoToolsForUnwind, _PyThreadState_GET
from objects.runtime.values import (
    NO_FRAME,
    NULL,
    Borrowed,
    Error,
    New,
    OrNull,
    PyCodeObject,
    PyExc_BaseException,
    PyExc_DeprecationWarning,
    PyExc_GeneratorExit,
    PyExc_RuntimeError,
    PyExc_RuntimeWarning,
    PyExc_StopAsyncIteration,
    PyExc_StopIteration,
    PyExc_TypeError,
    PyExc_ValueError,
    PyFunctionObject,
    PyTraceBack_Type,
    PyType_Type,
    PyUnicode_Type,
    Result,
    Stolen,
    struct,
)
