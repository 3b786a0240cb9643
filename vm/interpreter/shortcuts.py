"""Quick forms of the commonest instructions, for when they cannot run any other code.

Adding two ints calls no method, and dropping one runs no finalizer. Nothing can look at the frame
meanwhile, so the loop need not show it. Like CPython's specialized instructions (PEP 659), each
form checks its operands first, and if they do not suit, changes nothing and declines. The opcode's
handler then runs. While a tool is watching, only the handlers run.

A *shortcut* gives the index of the next instruction, or 0 to decline. A *switch* runs one of the
mirror's opcodes that go to another frame, and says whether it did.
"""

from collections.abc import Callable
from dis import _nb_ops, cmp_op  # type: ignore[attr-defined]  # not in typeshed
from types import CellType
from typing import TYPE_CHECKING

from internal.host.frames import POSITIONS
from internal.host.stack import unlink
from objects.frame import Frame, ThreadState
from objects.macros import RESUME_AFTER_YIELD_FROM, RESUME_OPARG_LOCATION_MASK
from objects.runtime import NO_FRAME, NULL
from vm import bytecodes
from vm.interpreter.opcodes.variables import UNSET

if TYPE_CHECKING:
    from vm.interpreter.program import Instruction

type Shortcut = Callable[[ThreadState, Frame, Instruction], int]
type Switch = Callable[[ThreadState, Frame, Instruction], bool]

_EMPTY = CellType()
"""An empty cell equals this. Comparing with it looks at no cell's value."""
_SMALL = (1 << 30) - 1
"""With larger operands, multiplying and dividing stop now and then to run signal handlers."""
_RANGE_ITERATOR = type(iter(range(0)))


def _is_plain(value: object) -> bool:
    """Whether dropping or testing a value is sure to run no other code."""
    kind = type(value)
    return kind is int or value is None or kind is str or kind is bool or kind is float


def load_constant(tstate: ThreadState, frame: Frame, instruction: Instruction) -> int:
    frame.stack.append(instruction.arg)
    return instruction.next


def push_null(tstate: ThreadState, frame: Frame, instruction: Instruction) -> int:
    frame.stack.append(NULL)
    return instruction.next


def load_fast(tstate: ThreadState, frame: Frame, instruction: Instruction) -> int:
    frame.stack.append(frame.fast[instruction.oparg].cell_contents)
    return instruction.next


def load_two(tstate: ThreadState, frame: Frame, instruction: Instruction) -> int:
    first, second = instruction.arg
    frame.stack.append(frame.fast[first].cell_contents)
    frame.stack.append(frame.fast[second].cell_contents)
    return instruction.next


def load_deref(tstate: ThreadState, frame: Frame, instruction: Instruction) -> int:
    cell = frame.fast[instruction.oparg].cell_contents
    if cell == _EMPTY:
        return 0
    frame.stack.append(cell.cell_contents)
    return instruction.next


def load_global(tstate: ThreadState, frame: Frame, instruction: Instruction) -> int:
    function, name = frame.fast[-2], instruction.arg.text
    namespace = function.__globals__
    if type(namespace) is dict and name not in namespace:
        namespace = function.__builtins__
    if type(namespace) is not dict or name not in namespace:
        return 0
    frame.stack.append(namespace[name])
    if instruction.arg.flags:
        frame.stack.append(NULL)
    return instruction.next


def store_fast(tstate: ThreadState, frame: Frame, instruction: Instruction) -> int:
    cell, stack = frame.fast[instruction.oparg], frame.stack
    value = stack[-1]
    if value is UNSET or not (cell == _EMPTY or _is_plain(cell.cell_contents)):
        return 0
    cell.cell_contents = value
    del stack[-1]
    return instruction.next


def store_and_load(tstate: ThreadState, frame: Frame, instruction: Instruction) -> int:
    (first, second), stack = instruction.arg, frame.stack
    cell, value = frame.fast[first], stack[-1]
    if value is UNSET or not (cell == _EMPTY or _is_plain(cell.cell_contents)):
        return 0
    cell.cell_contents = value
    stack[-1] = frame.fast[second].cell_contents
    return instruction.next


def store_two(tstate: ThreadState, frame: Frame, instruction: Instruction) -> int:
    (first, second), stack = instruction.arg, frame.stack
    one, other = frame.fast[first], frame.fast[second]
    top, beneath = stack[-1], stack[-2]
    if (
        top is UNSET
        or beneath is UNSET
        or one is other
        or not (one == _EMPTY or _is_plain(one.cell_contents))
        or not (other == _EMPTY or _is_plain(other.cell_contents))
    ):
        return 0
    one.cell_contents, other.cell_contents = top, beneath
    del stack[-1], stack[-1]
    return instruction.next


def pop_top(tstate: ThreadState, frame: Frame, instruction: Instruction) -> int:
    value = frame.stack[-1]
    if value is not None and not _is_plain(value):
        return 0
    del frame.stack[-1]
    return instruction.next


def to_bool(tstate: ThreadState, frame: Frame, instruction: Instruction) -> int:
    value = frame.stack[-1]
    if not _is_plain(value):
        return 0
    frame.stack[-1] = True if value else False
    return instruction.next


def jump_if_true(tstate: ThreadState, frame: Frame, instruction: Instruction) -> int:
    flag = frame.stack[-1]
    del frame.stack[-1]
    return instruction.arg if flag else instruction.next


def jump_if_false(tstate: ThreadState, frame: Frame, instruction: Instruction) -> int:
    flag = frame.stack[-1]
    del frame.stack[-1]
    return instruction.next if flag else instruction.arg


def jump_backward(tstate: ThreadState, frame: Frame, instruction: Instruction) -> int:
    return 0 if tstate.pending[0] else instruction.arg


def resume(tstate: ThreadState, frame: Frame, instruction: Instruction) -> int:
    return 0 if tstate.pending[0] else instruction.next


def arithmetic(tstate: ThreadState, frame: Frame, instruction: Instruction) -> int:
    stack, symbol = frame.stack, instruction.symbol
    left, right = stack[-2], stack[-1]
    if type(left) is not int or type(right) is not int:
        return 0
    if symbol == "+":
        stack[-2] = left + right
    elif symbol == "-":
        stack[-2] = left - right
    elif not 0 < right <= _SMALL:
        return 0
    elif symbol == "%":
        stack[-2] = left % right
    elif symbol == "//":
        stack[-2] = left // right
    elif -_SMALL <= left <= _SMALL:
        stack[-2] = left * right
    else:
        return 0
    del stack[-1]
    return instruction.next


def append_text(tstate: ThreadState, frame: Frame, instruction: Instruction) -> int:
    """`text += more`. The host extends a string in place if nothing else refers to it.

    So the variable lets go of it here, and the store that follows puts the result back.
    """
    stack = frame.stack
    if type(stack[-2]) is not str or type(stack[-1]) is not str:
        return arithmetic(tstate, frame, instruction)
    store = frame.program.instructions[instruction.next]
    cell = frame.fast[store.oparg if store.opname == "STORE_FAST" else store.arg[0]]
    text, more = stack[-2], stack[-1]
    del stack[-1], stack[-1]
    if cell != _EMPTY and cell.cell_contents is text:
        del cell.cell_contents
    text += more
    stack.append(text)
    return instruction.next


def compare(tstate: ThreadState, frame: Frame, instruction: Instruction) -> int:
    stack, symbol = frame.stack, instruction.symbol
    left, right = stack[-2], stack[-1]
    kind = type(left)
    if kind is not type(right) or not (kind is int or kind is str or kind is float):
        return 0
    if symbol == "<":
        stack[-2] = left < right
    elif symbol == "==":
        stack[-2] = left == right
    elif symbol == ">":
        stack[-2] = left > right
    elif symbol == "!=":
        stack[-2] = left != right
    else:
        stack[-2] = left <= right if symbol == "<=" else left >= right
    del stack[-1]
    return instruction.next


def for_range(tstate: ThreadState, frame: Frame, instruction: Instruction) -> int:
    iterator = frame.stack[-1]
    if type(iterator) is _RANGE_ITERATOR and instruction.arg.kind is _RANGE_ITERATOR:
        for value in iterator:
            frame.stack.append(value)
            return instruction.next
    return 0


def yield_value(tstate: ThreadState, frame: Frame, instruction: Instruction) -> bool:
    bytecodes.YIELD_VALUE(tstate, frame, instruction.oparg)
    if frame.at:
        POSITIONS[frame.at] = frame.program.instructions[frame.instr_ptr].position
        if frame.link is not None:
            unlink(frame)
    return True


def send(tstate: ThreadState, frame: Frame, instruction: Instruction) -> bool:
    return (
        type(frame.stack[-2]) is instruction.arg.kind
        and _can_wait(frame, instruction)
        and bytecodes.SEND_GEN(tstate, frame, instruction.oparg)[0] is not NO_FRAME
    )


def for_generator(tstate: ThreadState, frame: Frame, instruction: Instruction) -> bool:
    return (
        type(frame.stack[-1]) is instruction.arg.kind
        and _can_wait(frame, instruction)
        and bytecodes.FOR_ITER_GEN(tstate, frame, instruction.oparg)[0] is not NO_FRAME
    )


def _can_wait(frame: Frame, instruction: Instruction) -> bool:
    """Whether showing a frame can wait until its delegate is shown. That only links it."""
    handled = frame.generator.gi_exc_state.exc_value  # type: ignore[union-attr]  # it is running
    if not instruction.arg.is_for_generators or not frame.at or handled is not None:
        return False
    POSITIONS[frame.at] = instruction.position
    return True


SWITCHES: dict[str, Switch] = {"YIELD_VALUE": yield_value, "SEND": send, "FOR_ITER": for_generator}

_SHORTCUTS: dict[str, Shortcut] = {
    "COMPARE_OP": compare,
    "FOR_ITER": for_range,
    "JUMP_BACKWARD": jump_backward,
    "LOAD_CONST": load_constant,
    "LOAD_DEREF": load_deref,
    "LOAD_FAST": load_fast,
    "LOAD_FAST_BORROW": load_fast,
    "LOAD_FAST_BORROW_LOAD_FAST_BORROW": load_two,
    "LOAD_FAST_LOAD_FAST": load_two,
    "LOAD_GLOBAL": load_global,
    "LOAD_SMALL_INT": load_constant,
    "POP_JUMP_IF_FALSE": jump_if_false,
    "POP_JUMP_IF_TRUE": jump_if_true,
    "POP_TOP": pop_top,
    "PUSH_NULL": push_null,
    "RESUME": resume,
    "STORE_FAST": store_fast,
    "STORE_FAST_LOAD_FAST": store_and_load,
    "STORE_FAST_STORE_FAST": store_two,
    "TO_BOOL": to_bool,
}


def symbol_of(opname: str, oparg: int) -> str:
    """An instruction's operator, if it has one. That of `+=` is `+`."""
    if opname == "BINARY_OP":
        return str(_nb_ops[oparg][1].removesuffix("="))
    return cmp_op[oparg >> 5] if opname == "COMPARE_OP" else ""


def shortcut_for(instruction: Instruction, following: Instruction) -> Shortcut | None:
    if instruction.symbol == "+" and following.opname in ("STORE_FAST", "STORE_FAST_LOAD_FAST"):
        return append_text
    if instruction.symbol in ("+", "-", "*", "//", "%"):
        return arithmetic
    return _SHORTCUTS.get(instruction.opname)


def skip(instruction: Instruction) -> int:
    """Where to go on from an instruction that does nothing unless a tool is watching, or 0."""
    opname, place = instruction.opname, instruction.oparg & RESUME_OPARG_LOCATION_MASK
    if opname in ("JUMP_FORWARD", "JUMP_BACKWARD_NO_INTERRUPT"):
        return int(instruction.arg)
    is_idle = opname == "RESUME" and place >= RESUME_AFTER_YIELD_FROM
    return instruction.next if is_idle or opname in ("NOP", "NOT_TAKEN", "EXTENDED_ARG") else 0
