"""What `await` accepts (genobject.c:1048-1107)."""

from internal.host.natives import is_native_coroutine, is_native_iterable_coroutine
from internal.host.typeslots import lookup, tp_name
from objects.abstract import PyIter_Check, call_slot
from objects.code import CO_ITERABLE_COROUTINE
from objects.errors import NULL, PyErr_SetString, Result
from objects.genobject import PyCoro_CheckExact, PyGen_CheckExact, _PyGen_GetCode


def is_coroutine(o: object) -> bool:
    """`PyCoro_CheckExact`, for the places where a coroutine of the host's must count too."""
    return PyCoro_CheckExact(o) or is_native_coroutine(o)


# CPython: Objects/genobject.c:1049 gen_is_coroutine
def gen_is_coroutine(o: object) -> bool:
    """Whether this is a generator that `types.coroutine` has marked, ours or the host's."""
    if PyGen_CheckExact(o):  # C:1051
        code = _PyGen_GetCode(o)  # C:1052
        if code.co_flags & CO_ITERABLE_COROUTINE:  # C:1053
            return True  # C:1054
    return is_native_iterable_coroutine(o)  # C:1057


# CPython: Objects/genobject.c:1069 _PyCoro_GetAwaitableIter
def _PyCoro_GetAwaitableIter(o: object) -> Result:
    """The object that SEND will drive: a coroutine itself, or what `__await__` returns."""
    if is_coroutine(o) or gen_is_coroutine(o):  # C:1074
        return o, None  # C:1076

    getter = lookup(type(o), "__await__")  # C:1079-1081
    if getter is not NULL:  # C:1083
        res, err = call_slot(getter, o)  # C:1084
        if err is None:  # C:1085
            if is_coroutine(res) or gen_is_coroutine(res):  # C:1086
                err = PyErr_SetString(TypeError, "__await__() returned a coroutine")  # C:1089-1090
                res = None  # C:1091
            elif not PyIter_Check(res):  # C:1092
                msg = f"__await__() returned non-iterator of type '{tp_name(res, 100)}'"
                err = PyErr_SetString(TypeError, msg)  # C:1093-1096
                res = None  # C:1097
        return res, err  # C:1100

    msg = f"'{tp_name(o, 100)}' object can't be awaited"
    return None, PyErr_SetString(TypeError, msg)  # C:1103-1106
