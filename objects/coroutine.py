"""The coroutine type (genobject.c:1109-1273)."""

from attrs import define, field

from internal.host.disguise import passes_for
from internal.host.slots import GetSet, Member, destructor, meth_noargs, meth_o, meth_varargs, plain
from objects.attributes import _gen_getcode, _gen_getframe, gen_sizeof
from objects.close import GeneratorClose, _PyGen_yf
from objects.coro_wrapper import CoroWrapper
from objects.errors import NULL, Result
from objects.finalize import Finalize, gen_dealloc
from objects.frame import FRAME_EXECUTING, FRAME_STATE_SUSPENDED
from objects.generator import NAMES
from objects.genobject import PyGenObject
from objects.send import GeneratorSend
from objects.throw import GeneratorThrow

type Origin = tuple[tuple[str, int, str], ...]


# CPython: Objects/genobject.c:1110 coro_repr
def coro_repr(coro: PyGenObject) -> str:
    return f"<coroutine object {coro.gi_qualname!s} at {id(coro):#x}>"  # C:1113-1114


# CPython: Objects/genobject.c:1118 coro_await
def coro_await(coro: PyGenObject) -> CoroWrapper:
    """A coroutine is not an iterator, so `__await__` wraps it in one."""
    cw = CoroWrapper(cw_coroutine=coro)  # C:1120-1124
    return cw  # C:1126


# CPython: Objects/genobject.c:1130 coro_get_cr_await
def coro_get_cr_await(coro: PyGenObject) -> Result:
    yf = _PyGen_yf(coro)  # C:1132
    if yf is NULL:  # C:1133
        return None, None  # C:1134
    return yf, None  # C:1135


# CPython: Objects/genobject.c:1139 cr_getsuspended
def cr_getsuspended(coro: PyGenObject) -> Result:
    if FRAME_STATE_SUSPENDED(coro.gi_frame_state):  # C:1142
        return True, None  # C:1143
    return False, None  # C:1145


# CPython: Objects/genobject.c:1149 cr_getrunning
def cr_getrunning(coro: PyGenObject) -> Result:
    if coro.gi_frame_state is FRAME_EXECUTING:  # C:1152
        return True, None  # C:1153
    return False, None  # C:1155


# CPython: Objects/genobject.c:1159 cr_getframe
def cr_getframe(coro: PyGenObject) -> Result:
    return _gen_getframe(coro, "cr_frame")  # C:1161


# CPython: Objects/genobject.c:1165 cr_getcode
def cr_getcode(coro: PyGenObject) -> Result:
    return _gen_getcode(coro, "cr_code")  # C:1167


@passes_for("coroutine", **NAMES)
@define(eq=False, repr=False, getstate_setstate=False)
class Coroutine(PyGenObject):
    """`PyCoro_Type`."""

    cr_origin_or_finalizer: Origin | None = field(init=False)

    cr_await = GetSet(coro_get_cr_await)
    cr_running = GetSet(cr_getrunning)
    cr_frame = GetSet(cr_getframe)
    cr_code = GetSet(cr_getcode)
    cr_suspended = GetSet(cr_getsuspended)
    cr_origin = Member[PyGenObject]("cr_origin_or_finalizer")

    send = meth_o(GeneratorSend)
    throw = meth_varargs(GeneratorThrow)
    close = meth_noargs(GeneratorClose)
    __sizeof__ = meth_noargs(gen_sizeof)

    __del__ = destructor(gen_dealloc)
    __await__ = plain(coro_await)
    __repr__ = plain(coro_repr)
    Finalize = Finalize
