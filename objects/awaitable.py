"""What `await` accepts (PEP 492)."""

from objects.code import CO_ITERABLE_COROUTINE
from objects.genobject import _PyGen_GetCode
from objects.macros import PyIter_Check
from objects.runtime import (
    PyCoro_CheckExact,
    PyErr_SetString,
    PyExc_TypeError,
    PyGen_CheckExact,
    Result,
    call_slot,
    has_slot,
    tp_name,
)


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
        return o, None  # C:1076

    if has_slot(o, "am_await"):  # C:1079-1083
        res, err = call_slot(o, "am_await")  # C:1084
        if err is None:  # C:1085
            # PEP 492 asks for an iterator. To pass a coroutine on, return its `__await__()`.
            if PyCoro_CheckExact(res) or gen_is_coroutine(res):  # C:1086
                msg = "__await__() returned a coroutine"  # C:1090
                return None, PyErr_SetString(PyExc_TypeError, msg)  # C:1089-1091, 1100
            if not PyIter_Check(res):  # C:1092
                msg = (  # C:1094-1096
                    f"__await__() returned non-iterator of type '{tp_name(res, 100)}'"
                )
                return None, PyErr_SetString(PyExc_TypeError, msg)  # C:1093-1097, 1100
        return res, err  # C:1100

    msg = f"'{tp_name(o, 100)}' object can't be awaited"  # C:1104-1105
    return None, PyErr_SetString(PyExc_TypeError, msg)  # C:1103-1106
