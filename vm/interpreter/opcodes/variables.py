"""A function's variables.

`frame.fast[slot]` is a cell that the frame object shares. It holds what CPython's slot would: a
value, or for a closure's variable the cell that holds the value.
"""

from types import CellType

from internal.host.frames import CODE
from objects.frame import Frame, ThreadState
from objects.runtime import NULL
from vm.interpreter.opcodes.names import optional_item
from vm.interpreter.stack import Value, pop, push

UNSET = object()
"""What an empty variable is saved as."""


def LOAD_FAST(tstate: ThreadState, frame: Frame, slot: int) -> None:
    push(frame, frame.fast[slot].cell_contents)


def LOAD_FAST_CHECK(tstate: ThreadState, frame: Frame, slot: int) -> None:
    push(frame, _bound(frame.fast[slot], frame, slot))


def LOAD_FAST_AND_CLEAR(tstate: ThreadState, frame: Frame, slot: int) -> None:
    """A comprehension saves a variable of the same name as its own. That may be unset."""
    push(frame, _contents(frame.fast[slot]))
    del frame.fast[slot].cell_contents


def STORE_FAST(tstate: ThreadState, frame: Frame, slot: int) -> None:
    value = frame.stack[-1]
    del frame.stack[-1]
    if value is UNSET:
        del frame.fast[slot].cell_contents
    else:
        frame.fast[slot].cell_contents = value


def append_text(frame: Frame, slot: int | None) -> bool:
    """The addition in `text += more`, if both are strings. STORE_FAST must come next.

    The host extends a string in place if nothing else refers to it, so the variable lets go of it.
    """
    stack = frame.stack
    if slot is None or type(stack[-2]) is not str or type(stack[-1]) is not str:
        return False
    text, more = stack[-2], stack[-1]
    del stack[-1], stack[-1]
    if _contents(frame.fast[slot]) is text:
        del frame.fast[slot].cell_contents
    text += more
    stack.append(text)
    return True


def DELETE_FAST(tstate: ThreadState, frame: Frame, slot: int) -> None:
    _bound(frame.fast[slot], frame, slot)
    del frame.fast[slot].cell_contents


def LOAD_FAST_LOAD_FAST(tstate: ThreadState, frame: Frame, slots: tuple[int, int]) -> None:
    LOAD_FAST(tstate, frame, slots[0])
    LOAD_FAST(tstate, frame, slots[1])


# These two only save the host from counting a reference.
LOAD_FAST_BORROW, LOAD_FAST_BORROW_LOAD_FAST_BORROW = LOAD_FAST, LOAD_FAST_LOAD_FAST


def STORE_FAST_LOAD_FAST(tstate: ThreadState, frame: Frame, slots: tuple[int, int]) -> None:
    STORE_FAST(tstate, frame, slots[0])
    LOAD_FAST(tstate, frame, slots[1])


def STORE_FAST_STORE_FAST(tstate: ThreadState, frame: Frame, slots: tuple[int, int]) -> None:
    STORE_FAST(tstate, frame, slots[0])
    STORE_FAST(tstate, frame, slots[1])


def MAKE_CELL(tstate: ThreadState, frame: Frame, slot: int) -> None:
    value = _contents(frame.fast[slot])
    frame.fast[slot].cell_contents = CellType() if value is UNSET else CellType(value)


def COPY_FREE_VARS(tstate: ThreadState, frame: Frame, count: int) -> None:
    """Never reached: it comes before RETURN_GENERATOR, where the host is still running the call."""
    raise SystemError("COPY_FREE_VARS after RETURN_GENERATOR")


def LOAD_DEREF(tstate: ThreadState, frame: Frame, slot: int) -> None:
    push(frame, _bound(frame.fast[slot].cell_contents, frame, slot))


def STORE_DEREF(tstate: ThreadState, frame: Frame, slot: int) -> None:
    frame.fast[slot].cell_contents.cell_contents = pop(frame)


def DELETE_DEREF(tstate: ThreadState, frame: Frame, slot: int) -> None:
    _bound(frame.fast[slot].cell_contents, frame, slot)
    del frame.fast[slot].cell_contents.cell_contents


def LOAD_FROM_DICT_OR_DEREF(tstate: ThreadState, frame: Frame, slot: int) -> None:
    value = optional_item(pop(frame), frame.program.local_names[slot])
    if value is NULL:
        value = _bound(frame.fast[slot].cell_contents, frame, slot)
    push(frame, value)


def _contents(cell: CellType) -> Value:
    try:
        return cell.cell_contents
    except ValueError:
        return UNSET


def _bound(cell: CellType, frame: Frame, slot: int) -> Value:
    """What a variable's cell holds. It is an error if that is nothing."""
    try:
        return cell.cell_contents
    except ValueError:
        pass
    names = frame.program.local_names
    name, where = names[slot], "where it is not associated with a value"
    if slot < len(names) - len(frame.fast[CODE].co_freevars):
        raise UnboundLocalError(f"cannot access local variable '{name}' {where}")
    raise NameError(f"cannot access free variable '{name}' {where} in enclosing scope", name=name)
