"""What a generator shows of itself (genobject.c:697-839). The other two types share most of it."""

from sys import audit
from types import GeneratorType

from internal.host.memory import WORD
from internal.host.routing import TAIL_STACK, local_names
from objects.close import _PyGen_yf
from objects.errors import NULL, Error, PyErr_SetString, PyObject_Call, PyUnicode_Check, Result
from objects.frame import FRAME_EXECUTING, FRAME_STATE_FINISHED, FRAME_STATE_SUSPENDED
from objects.frame_object import _PyFrame_GetFrameObject
from objects.genobject import PyGenObject, _PyGen_GetCode


# CPython: Objects/genobject.c:698 gen_repr
def gen_repr(gen: PyGenObject) -> str:
    return f"<generator object {gen.gi_qualname!s} at {id(gen):#x}>"  # C:701-702


# CPython: Objects/genobject.c:706 gen_get_name
def gen_get_name(op: PyGenObject) -> Result:
    return op.gi_name, None  # C:709


# CPython: Objects/genobject.c:713 gen_set_name
def gen_set_name(op: PyGenObject, value: object) -> Error:
    """Deleting the attribute arrives here as NULL, and is refused like any other non-string."""
    if not PyUnicode_Check(value):  # C:718
        return PyErr_SetString(TypeError, "__name__ must be set to a string object")  # C:719-721
    op.gi_name = value  # C:723
    return None  # C:724


# CPython: Objects/genobject.c:728 gen_get_qualname
def gen_get_qualname(op: PyGenObject) -> Result:
    return op.gi_qualname, None  # C:731


# CPython: Objects/genobject.c:735 gen_set_qualname
def gen_set_qualname(op: PyGenObject, value: object) -> Error:
    if not PyUnicode_Check(value):  # C:740
        msg = "__qualname__ must be set to a string object"
        return PyErr_SetString(TypeError, msg)  # C:741-743
    op.gi_qualname = value  # C:745
    return None  # C:746


# CPython: Objects/genobject.c:750 gen_getyieldfrom
def gen_getyieldfrom(gen: PyGenObject) -> Result:
    yf = _PyGen_yf(gen)  # C:752
    if yf is NULL:  # C:753
        return None, None  # C:754
    return yf, None  # C:756


# CPython: Objects/genobject.c:761 gen_getrunning
def gen_getrunning(gen: PyGenObject) -> Result:
    if gen.gi_frame_state is FRAME_EXECUTING:  # C:764
        return True, None  # C:765
    return False, None  # C:767


# CPython: Objects/genobject.c:771 gen_getsuspended
def gen_getsuspended(gen: PyGenObject) -> Result:
    return FRAME_STATE_SUSPENDED(gen.gi_frame_state), None  # C:774


# CPython: Objects/genobject.c:778 _gen_getframe
def _gen_getframe(gen: PyGenObject, name: str) -> Result:
    _, err = PyObject_Call(audit, "object.__getattr__", gen, name)
    if err is not None:  # C:780
        return None, err  # C:781
    if FRAME_STATE_FINISHED(gen.gi_frame_state):  # C:783
        return None, None  # C:784
    return _PyFrame_GetFrameObject(gen.gi_iframe, gen), None  # C:786


# CPython: Objects/genobject.c:790 gen_getframe
def gen_getframe(gen: PyGenObject) -> Result:
    return _gen_getframe(gen, "gi_frame")  # C:793


# CPython: Objects/genobject.c:797 _gen_getcode
def _gen_getcode(gen: PyGenObject, name: str) -> Result:
    _, err = PyObject_Call(audit, "object.__getattr__", gen, name)
    if err is not None:  # C:799
        return None, err  # C:800
    return _PyGen_GetCode(gen), None  # C:802


# CPython: Objects/genobject.c:806 gen_getcode
def gen_getcode(gen: PyGenObject) -> Result:
    return _gen_getcode(gen, "gi_code")  # C:809


# CPython: Objects/genobject.c:831 gen_sizeof
def gen_sizeof(gen: PyGenObject) -> Result:
    """The size that CPython would allocate, not the size of the mirror's own objects."""
    res = GeneratorType.__basicsize__  # C:835
    code = _PyGen_GetCode(gen)  # C:836
    res += (len(local_names(code)) + code.co_stacksize - TAIL_STACK) * WORD  # C:837
    return res, None  # C:838
