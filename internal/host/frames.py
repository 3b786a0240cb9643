"""One real frame object for each guest frame that other code can see.

The object shows the guest's own code and the very cells that the VM uses. So `f_locals`,
`locals()`, `super()`, tracebacks and debuggers are all the host's own, and all live.
`stack.py` puts it on the host's stack.

A frame object has room for its frame's data, and is in one of two states:

- While the generator is unfinished, the data borrows its references from `HostFrame.fast`, a tuple
  that the object holds. It sits one word further on than usual, because greenlet keeps a pointer in
  the first word of any frame object that is on a stack.
- When the generator finishes, `hand_over` moves the data to its usual place and counts its
  references. From then on the object is like any other that has outlived its call.
"""

from ctypes import PYFUNCTYPE, c_ssize_t, c_void_p, py_object, pythonapi
from functools import partial
from types import CellType, CodeType, FrameType
from typing import Any

from internal.host.layout import OFFSETS, WORD
from internal.host.memory import (
    BYTES,
    CO_FIRSTTRACEABLE,
    FUNC_BUILTINS,
    REFERENCES,
    address_of,
    call_c,
    field_view,
    instruction_address,
    object_at,
    uninterrupted,
)

_OWNING = OFFSETS.f_frame_data
_BORROWING = OFFSETS.f_frame_data + WORD
_LOCALSPLUS, _OB_ITEM = OFFSETS.localsplus, OFFSETS.ob_item

# Of a frame object.
_F_FRAME = field_view(OFFSETS.f_frame)
_F_TRACE_LINES = field_view(OFFSETS.f_trace_lines, b"B")
_KEEPER = field_view(OFFSETS.f_overwritten_fast_locals)
"""A tuple that the object holds and shows to no one. Here it is `fast`."""

# Of a frame's data.
EXECUTABLE = field_view(OFFSETS.f_executable)
FUNCOBJ = field_view(OFFSETS.f_funcobj)
OWNER = field_view(OFFSETS.owner, b"B")
_GLOBALS = field_view(OFFSETS.f_globals)
_BUILTINS = field_view(OFFSETS.f_builtins)
_LOCALS = field_view(OFFSETS.f_locals)
_FRAME_OBJ = field_view(OFFSETS.frame_obj)
_STACKPOINTER = field_view(OFFSETS.stackpointer)
_SLOT = field_view(_LOCALSPLUS)
_OBJECT_REFERENCES = field_view(OFFSETS.ob_refcnt - _BORROWING, b"i")
POSITIONS = field_view(OFFSETS.instr_ptr)
"""`POSITIONS[frame.at] = layout.address(index)` moves a frame object to an instruction."""

_FUNC_GLOBALS = field_view(OFFSETS.func_globals)

# It gives zeroed memory that the collector does not know of. `argtypes` would take time to apply.
_allocate = pythonapi["PyUnstable_Object_GC_NewWithExtraData"]
_allocate.restype = py_object
_NEW_FRAME_OBJECT = uninterrupted(partial(_allocate, py_object(FrameType)))
_TRACK = uninterrupted(PYFUNCTYPE(None, c_void_p)(("PyObject_GC_Track", pythonapi)))


class HostFrame:
    """What ties a guest's frame to its frame object."""

    __slots__ = ("at", "fast", "link")

    # Any: a cell holds whatever the guest puts there.
    fast: tuple[Any, ...]
    """A cell for each variable, then the namespace of top-level code, the function and the code.

    Each cell holds what CPython's slot would. For a closure's variable that is another cell.
    """
    at: int
    """The address of the frame object's data, or 0 while the frame has no object."""
    # Any: it is private to `stack.py`.
    link: Any
    """None unless the frame is on the host's stack."""


NAMESPACE, FUNCTION, CODE = -3, -2, -1
"""Indexes into `HostFrame.fast`."""


class ReplaceableSlot:
    """Stands in `fast` for a closure's variable whose cell a comprehension swaps for another."""

    __slots__ = ("_cell", "_offset", "frame_at")

    def __init__(self, cell: CellType, slot: int) -> None:
        self._cell, self._offset, self.frame_at = cell, WORD * slot, 0

    def __eq__(self, other: object) -> bool:
        """As for a cell, comparing with an empty one tells whether the variable is unset."""
        return self._cell == other

    def shown(self) -> CellType:
        """The cell that the frame object has for it."""
        try:
            value = self._cell.cell_contents
        except ValueError:
            return self._cell
        return value if type(value) is CellType else self._cell

    def _show(self, cell: CellType) -> None:
        if self.frame_at:
            _SLOT[self.frame_at + self._offset] = address_of(cell)

    def _get(self) -> object:
        return self._cell.cell_contents

    def _set(self, value: object) -> None:
        self._show(self._cell)  # the cell that was shown may be about to go
        self._cell.cell_contents = value
        self._show(self.shown())

    def _delete(self) -> None:
        self._show(self._cell)
        del self._cell.cell_contents

    cell_contents = property(_get, _set, _delete)


class Layout:
    """What the frames of one code object have in common."""

    def __init__(
        self, code: CodeType, variables: int, resume: int, closure: set[int], replaceable: set[int]
    ) -> None:
        self.variables, self.size = variables, c_ssize_t(WORD * (variables + 1))
        self.has_closure, self.closure_slots = bool(closure), tuple(closure - replaceable)
        self.replaceable_slots = tuple(replaceable)
        self.code, self.start, self.first = address_of(code), instruction_address(code, 0), resume
        # In a huge function, the jump to the tail has taken this RESUME's place.
        CO_FIRSTTRACEABLE[self.code] = resume

    def address(self, index: int) -> int:
        """The position for an instruction. Short of its RESUME, the host would not show a frame."""
        return self.start + 2 * (index if index > self.first else self.first)


class _TopLevelKeeper(tuple[object, ...]):
    """What the frame object of top-level code holds in place of `fast`.

    The object only borrows the namespace, or a cycle through that could never be collected. But
    the collector releases the namespace of any frame object that it clears. It runs finalizers
    first, so this one counts the reference just in time.
    """

    is_counted = False

    def count_namespace(self) -> None:
        if not self.is_counted:
            REFERENCES[address_of(self[NAMESPACE])] += 1
            self.is_counted = True

    __del__ = count_namespace


def make_frame_object(frame: HostFrame, layout: Layout, index: int) -> FrameType:
    """Make a frame's object, at an instruction.

    Nothing else can find the object until it is whole. If an allocation fails before then, it is
    freed at once, and owns nothing.
    """
    fast, size = frame.fast, WORD * layout.variables
    kept = fast if fast[NAMESPACE] is None else _TopLevelKeeper(fast)
    keeper, function = address_of(kept), address_of(fast[FUNCTION])
    made: FrameType = call_c(_NEW_FRAME_OBJECT, layout.size)
    address = address_of(made)
    at = address + _BORROWING
    slots, cells = at + _LOCALSPLUS, keeper + _OB_ITEM
    BYTES[slots : slots + size] = BYTES[cells : cells + size]
    if layout.has_closure:
        for slot in layout.closure_slots:
            _SLOT[at + WORD * slot] = address_of(fast[slot].cell_contents)
        for slot in layout.replaceable_slots:
            _SLOT[at + WORD * slot] = address_of(fast[slot].shown())
    EXECUTABLE[at], FUNCOBJ[at], _FRAME_OBJ[at] = layout.code, function, address
    _GLOBALS[at], _BUILTINS[at] = _FUNC_GLOBALS[function], FUNC_BUILTINS[function]
    POSITIONS[at] = layout.start + 2 * index
    # The stack pointer stays NULL, so the collector releases none of the borrowed slots.
    if fast[NAMESPACE] is not None:
        _LOCALS[at] = address_of(fast[NAMESPACE])
    REFERENCES[keeper] += 1
    _KEEPER[address], _F_FRAME[address], _F_TRACE_LINES[address] = keeper, at, 1
    call_c(_TRACK, address)
    if layout.has_closure:
        for slot in layout.replaceable_slots:
            fast[slot].frame_at = at
    frame.at = at
    return made


def is_shared(frame: HostFrame) -> bool:
    """Whether anything but the frame refers to its frame object."""
    return _OBJECT_REFERENCES[frame.at] > 1


def is_borrowing(frame_object: FrameType) -> bool:
    """Whether this is the frame object of one of our generators that has not finished."""
    address = address_of(frame_object)
    return _F_FRAME[address] == address + _BORROWING


def data_of(frame_object: FrameType) -> int:
    """The `at` of the frame that a borrowing frame object belongs to."""
    return _F_FRAME[address_of(frame_object)]


def fast_of(frame_object: FrameType) -> tuple[Any, ...]:
    """The `fast` of a frame object that is borrowing."""
    fast: tuple[Any, ...] = object_at(_KEEPER[address_of(frame_object)])
    return fast


def hand_over(frame: HostFrame, layout: Layout, index: int, stack: tuple[object, ...]) -> None:
    """Let a finished frame's object own its variables, and what is left on its stack.

    The references are counted first, so a failed allocation can only leak them.
    """
    old, size = frame.at, _LOCALSPLUS + WORD * layout.variables
    address, new = old - _BORROWING, old - _BORROWING + _OWNING
    keeper, last_slot = _KEEPER[address], new + size - _LOCALSPLUS
    kept = object_at(keeper)
    if type(kept) is _TopLevelKeeper:
        kept.count_namespace()
    leftovers = address_of(stack) if stack else OFFSETS.reference_tag
    slot = last_slot
    while slot > new:
        REFERENCES[_SLOT[slot]] += 1  # they have yet to move, so this is the one before it
        slot -= WORD
    REFERENCES[EXECUTABLE[old]] += 1
    REFERENCES[FUNCOBJ[old]] += 1
    if stack:
        REFERENCES[leftovers] += 1
    # One that never started is left just past its first RESUME, as in CPython.
    position = layout.address(index) + (2 if index < layout.first else 0)
    end = new + size + WORD

    BYTES[new : new + size] = BYTES[old : old + size]
    _SLOT[last_slot], _STACKPOINTER[new], POSITIONS[new] = leftovers, end, position
    _FRAME_OBJ[new], OWNER[new] = 0, OFFSETS.owned_by_frame_object
    _F_FRAME[address], _KEEPER[address], frame.at = new, 0, 0
    REFERENCES[keeper] -= 1  # `kept` still holds it


def clear_abandoned(frame_object: FrameType) -> None:
    """`clear()`, for a frame object whose generator was freed without being cleared."""
    address = address_of(frame_object)
    if REFERENCES[_KEEPER[address]] == 1:  # so no frame is using the cells
        cells = fast_of(frame_object)[:NAMESPACE]
        for slot in range(len(cells)):
            _SLOT[address + _BORROWING + WORD * slot] = OFFSETS.reference_tag
        for cell in cells[::-1]:
            del cell.cell_contents
