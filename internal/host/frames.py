"""One real frame object for each guest frame, which is on the host's stack while the VM runs it.

The object shows the guest's own code and the very cells that the VM uses. So `f_locals`,
`locals()`, `super()`, tracebacks and debuggers are all the host's own, and all live.

A frame object has room for its frame's data, and is in one of two states:

- While the generator is unfinished, the data borrows its references from `HostFrame.fast`, a tuple
  that the object holds. It sits one word further on than usual, because greenlet keeps a pointer in
  the first word of any frame object that is on a stack.
- When the generator finishes, `hand_over` moves the data to its usual place and counts its
  references. From then on the object is like any other that has outlived its call.
"""

from _typing import ParamSpec, TypeAliasType, TypeVar, TypeVarTuple  # type: ignore[import-not-found]
from collections.abc import Callable
from ctypes import c_ssize_t, py_object, pythonapi
from functools import partial
from struct import Struct
from sys import _getframe
from types import CellType, CodeType, FrameType, FunctionType
from typing import Any

from internal.host import memory
from internal.host.exceptions import pop_handled, push_handled
from internal.host.hiding import hide_module
from internal.host.memory import (
    ADDRESS_OF,
    BYTES,
    EXECUTABLE,
    F_BACK,
    F_DATA,
    F_FRAME,
    FRAME_OBJ,
    FUNCOBJ,
    INSTR_PTR,
    LOCALSPLUS,
    OBJECT_AT,
    OWNER,
    OWNER_SHIFT,
    PREVIOUS,
    REF_TAG,
    SHIFT,
    STACKPOINTER,
    WORD,
    WORDS,
    uninterrupted,
)
from internal.host.null import NULL
from internal.host.thread import HostThread

_F_KEEPER = 8  # `f_overwritten_fast_locals`: a tuple that the object holds, and shows to no one
_BORROWING = F_DATA + 1
_TRACE_LINES = 1 << 32  # the word with `f_lineno`, as a new frame object has it
_OWNED_BY_FRAME_OBJECT, _OWNED_BY_INTERPRETER = 2, 3

# From `HostFrame.at`, in words.
_TO_PREVIOUS = PREVIOUS - INSTR_PTR
_TO_OBJECT = -INSTR_PTR - _BORROWING
_DATA_BYTES = INSTR_PTR * WORD

_allocate = pythonapi["PyType_GenericAlloc"]  # with no `argtypes`, which take time to apply
_allocate.restype = py_object
_NEW_FRAME_OBJECT = uninterrupted(partial(_allocate, py_object(FrameType)))

_covered: dict[HostFrame, BaseException | None] = {}
"""For each frame that is showing the exception it handles, what its caller is handling."""


class HostFrame:
    """What ties a guest's frame to its frame object."""

    __slots__ = ("at", "fast", "link")

    # Any: a cell holds whatever the guest puts there.
    fast: tuple[Any, ...]
    """A cell for each variable, then the namespace of top-level code, the function and the code.

    Each cell holds what CPython's slot would. For a closure's variable that is another cell.
    """
    at: int
    """The word where the frame object keeps its position. Assign to it with `POSITIONS`."""
    link: int
    """While the frame is on the stack, the word that the eval loop hangs it from. Otherwise 0."""


POSITIONS = WORDS
"""`POSITIONS[frame.at] = layout.address(index)` moves a frame object to an instruction."""

NAMESPACE, FUNCTION, CODE = -3, -2, -1
"""Indexes into `HostFrame.fast`."""


class ReplaceableSlot:
    """Stands in `fast` for a closure's variable whose cell a comprehension swaps for another."""

    __slots__ = ("_cell", "word")

    def __init__(self, cell: CellType) -> None:
        self._cell, self.word = cell, 0

    def shown(self) -> CellType:
        """The cell that the frame object has for it."""
        try:
            value = self._cell.cell_contents
        except ValueError:
            return self._cell
        return value if type(value) is CellType else self._cell

    def _get(self) -> object:
        return self._cell.cell_contents

    def _set(self, value: object) -> None:
        WORDS[self.word] = ADDRESS_OF[self._cell]
        self._cell.cell_contents = value
        WORDS[self.word] = ADDRESS_OF[self.shown()]

    def _delete(self) -> None:
        WORDS[self.word] = ADDRESS_OF[self._cell]
        del self._cell.cell_contents

    cell_contents = property(_get, _set, _delete)


class Layout:
    """What the frames of one code object have in common."""

    def __init__(
        self, code: CodeType, variables: int, resume: int, closure: set[int], replaceable: set[int]
    ) -> None:
        self.variables, self.size = variables, c_ssize_t(variables + 1)
        self.closure_slots = tuple(closure - replaceable)
        self.replaceable_slots = tuple(replaceable)
        self.fill = Struct(f"{_BORROWING - F_BACK + LOCALSPLUS + variables}q").pack_into
        self._start, self._first = memory.instruction_address(code, 0), resume
        # In a huge function, the jump to the tail has taken this RESUME's place.
        memory.first_traceable(code)[0] = resume

    def address(self, index: int) -> int:
        """The position for an instruction. Short of its RESUME, the host would not show a frame."""
        return self._start + 2 * (index if index > self._first else self._first)

    def index(self, frame: HostFrame) -> int:
        """The instruction that a frame object is at."""
        return (WORDS[frame.at] - self._start) // 2


def make_frame_object(frame: HostFrame, layout: Layout, index: int) -> FrameType:
    """Make a frame's object, at an instruction."""
    fast = frame.fast
    *slots, namespace, function, code = map(id, fast)
    for slot in layout.closure_slots:
        slots[slot] = id(fast[slot].cell_contents)
    for slot in layout.replaceable_slots:
        slots[slot] = id(fast[slot].shown())
    globals, builtins = id(fast[FUNCTION].__globals__), id(fast[FUNCTION].__builtins__)
    if fast[NAMESPACE] is None:
        namespace = 0
    else:
        memory.incref(fast[NAMESPACE])  # the collector would release this one, borrowed or not
    keeper = id(fast)

    # It is tracked already, so nothing else may run until it has been filled in.
    made: FrameType = _NEW_FRAME_OBJECT[layout.size]
    address = ADDRESS_OF[made]
    data = address + _BORROWING * WORD
    frame.at = at = (data >> SHIFT) + INSTR_PTR
    WORDS[keeper >> SHIFT] += 1
    for slot in layout.replaceable_slots:
        fast[slot].word = at - INSTR_PTR + LOCALSPLUS + slot
    # With no stack pointer, the collector releases none of the borrowed slots.
    layout.fill(
        BYTES, address + F_BACK * WORD,
        0, data, 0, _TRACE_LINES, 0, 0, keeper, 0,
        code, 0, function, globals, builtins, namespace, address, layout._start + 2 * index, 0, 0,
        *slots,
    )  # fmt: skip
    return made


def link(frame: Any, word: int) -> None:  # Any: a `Frame`, which this package cannot import
    """Put a running frame on the stack at a word, with the frames beneath it that are not there.

    The word is where one of our running functions keeps the frame beneath its own. The host goes on
    in that frame when the function returns, so the function must first put the word back.
    """
    below, hook = WORDS[word], word
    while frame and not frame.link and frame.generator and frame.frame_obj is not NULL:
        WORDS[hook] = (frame.at << SHIFT) - _DATA_BYTES
        hook, frame.link = frame.at + _TO_PREVIOUS, word
        frame = frame.previous
    WORDS[hook] = below


def unlink(frame: HostFrame) -> None:
    """Take the top frame off the stack."""
    previous = frame.at + _TO_PREVIOUS
    WORDS[frame.link] = WORDS[previous]
    WORDS[previous] = frame.link = 0
    if _covered:
        show_handled(frame, None)


def unlink_all(frame: Any, word: int) -> None:
    """Undo `link`."""
    while frame is not None and frame.link == word:
        unlink(frame)
        frame = frame.previous


def show_handled(frame: HostFrame, handled: BaseException | None) -> None:
    """Make `sys.exception()` give this while the frame runs, or with None, its caller's."""
    if frame in _covered:
        pop_handled(_covered[frame])
        del _covered[frame]
    if handled is not None:
        _covered[frame] = push_handled(handled)


def is_shared(frame: HostFrame) -> bool:
    """Whether anything but the frame refers to its frame object."""
    return WORDS[frame.at + _TO_OBJECT] & 0xFFFFFFFF > 1


def is_borrowing(frame_object: FrameType) -> bool:
    """Whether this is the frame object of one of our generators that has not finished."""
    address = ADDRESS_OF[frame_object]
    return WORDS[address // WORD + F_FRAME] == address + _BORROWING * WORD


def hand_over(frame: HostFrame, layout: Layout, index: int, stack: tuple[object, ...]) -> None:
    """Let a finished frame's object own its variables, and what is left on its stack.

    Nothing here calls C, so no other code can see the object half moved.
    """
    start = frame.at + _TO_OBJECT
    data, size = start + F_DATA, LOCALSPLUS + layout.variables
    WORDS[data : data + size] = WORDS[data + 1 : data + 1 + size]
    WORDS[data + size] = ADDRESS_OF[stack] | REF_TAG if not stack else ADDRESS_OF[stack]
    owned = WORDS[data + LOCALSPLUS : data + size + (1 if stack else 0)]
    for address in (WORDS[data + EXECUTABLE], WORDS[data + FUNCOBJ], *owned):
        WORDS[address // WORD] += 1
    WORDS[data + FRAME_OBJ] = 0
    # One that never started is left just past its first RESUME, as in CPython.
    WORDS[data + INSTR_PTR] = layout.address(index) + (2 if index < layout._first else 0)
    WORDS[data + STACKPOINTER] = data + size + 1 << SHIFT
    WORDS[data + OWNER] = _OWNED_BY_FRAME_OBJECT << OWNER_SHIFT
    WORDS[start + F_FRAME] = data << SHIFT
    WORDS[WORDS[start + _F_KEEPER] // WORD] -= 1  # `frame.fast` still holds it
    WORDS[start + _F_KEEPER] = 0


def clear_abandoned(frame_object: FrameType) -> None:
    """`clear()`, for a frame object whose generator was freed without being cleared."""
    start = id(frame_object) // WORD
    if WORDS[WORDS[start + _F_KEEPER] // WORD] & 0xFFFFFFFF == 1:  # so no frame is using the cells
        cells = OBJECT_AT[WORDS[start + _F_KEEPER]][:NAMESPACE]
        for slot in range(len(cells)):
            WORDS[start + _BORROWING + LOCALSPLUS + slot] = REF_TAG  # which is a slot's NULL
        for cell in cells[::-1]:
            del cell.cell_contents


def is_called_from_c(top: int) -> bool:
    """Whether the calling function was called by C. `top` is the word of the thread's top frame."""
    at = WORDS[(WORDS[(WORDS[top] >> SHIFT) + PREVIOUS] >> SHIFT) + PREVIOUS] >> SHIFT
    return WORDS[at + OWNER] >> OWNER_SHIFT & 0xFF == _OWNED_BY_INTERPRETER


def calling_function(top: int) -> FunctionType:
    """The function that called the calling one. `top` is the word of the thread's top frame."""
    at = WORDS[top] >> SHIFT
    at = WORDS[(WORDS[at + PREVIOUS] >> SHIFT) + PREVIOUS] >> SHIFT
    if WORDS[at + OWNER] >> OWNER_SHIFT & 0xFF == _OWNED_BY_INTERPRETER:  # the call went through C
        at = WORDS[at + PREVIOUS] >> SHIFT
    function: FunctionType = OBJECT_AT[WORDS[at + FUNCOBJ] & ~REF_TAG]
    return function


_eval, _exec, _compile = eval, exec, compile


def callee(function: Any, thread: HostThread, at: int) -> Any:  # Any: whatever the guest is calling
    """What to call for a function, from the frame whose position is at the word `at`.

    A few built-ins look at the top frame even if it is hidden. For those it must be the guest's.
    """
    if type(function) is not FunctionType and (
        function is _getframe
        or function is _eval
        or function is _exec
        or function is _compile
        or function is TypeVar
        or function is TypeVarTuple
        or function is ParamSpec
        or function is TypeAliasType
    ):
        return partial(_call_on_top, function, thread.top, (at << SHIFT) - _DATA_BYTES)
    return function


def _call_on_top(
    function: Callable[..., object], top: int, data: int, /, *args: object, **keywords: object
) -> object:
    own, WORDS[top] = WORDS[top], data
    try:
        return function(*args, **keywords)
    finally:
        WORDS[top] = own


hide_module(__name__)
