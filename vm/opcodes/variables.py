"""Variables that may be unset, and cells. Plain loads and stores are in `vm/blocks.py`."""

from types import CellType

from objects.errors import NULL
from objects.frame import Frame
from objects.frame_locals import cell_value
from vm.opcodes.names import optional_item


def _unbound(frame: Frame, slot: int) -> NameError:
    names = frame.program.local_names
    name, where = names[slot], "where it is not associated with a value"
    if slot < len(names) - len(frame.f_code.co_freevars):
        return UnboundLocalError(f"cannot access local variable '{name}' {where}")
    return NameError(f"cannot access free variable '{name}' {where} in enclosing scope", name=name)


def LOAD_FAST_CHECK(frame: Frame, slot: int) -> None:
    if frame.localsplus[slot] is NULL:
        raise _unbound(frame, slot)
    frame.localsplus.append(frame.localsplus[slot])


def LOAD_FAST_AND_CLEAR(frame: Frame, slot: int) -> None:
    frame.localsplus.append(frame.localsplus[slot])
    frame.localsplus[slot] = NULL


def DELETE_FAST(frame: Frame, slot: int) -> None:
    if frame.localsplus[slot] is NULL:
        raise _unbound(frame, slot)
    frame.localsplus[slot] = NULL


def MAKE_CELL(frame: Frame, slot: int) -> None:
    value = frame.localsplus[slot]
    frame.localsplus[slot] = CellType() if value is NULL else CellType(value)


def COPY_FREE_VARS(frame: Frame, count: int) -> None:
    end = len(frame.program.local_names)
    frame.localsplus[end - count : end] = frame.f_funcobj.__closure__ or ()


def LOAD_DEREF(frame: Frame, slot: int) -> None:
    value = cell_value(frame.localsplus[slot])
    if value is NULL:
        raise _unbound(frame, slot)
    frame.localsplus.append(value)


def STORE_DEREF(frame: Frame, slot: int) -> None:
    frame.localsplus[slot].cell_contents = frame.localsplus.pop()


def DELETE_DEREF(frame: Frame, slot: int) -> None:
    if cell_value(frame.localsplus[slot]) is NULL:
        raise _unbound(frame, slot)
    del frame.localsplus[slot].cell_contents


def LOAD_FROM_DICT_OR_DEREF(frame: Frame, slot: int) -> None:
    value = optional_item(frame.localsplus.pop(), frame.program.local_names[slot])
    if value is NULL:
        LOAD_DEREF(frame, slot)
    else:
        frame.localsplus.append(value)
