"""The quick steps for one instruction, each under its opcode's name.

They cover what cannot run any other code, so they need not show the frame. When that is in doubt
they return `op.slow`, the index of the general step. A recursive generator or a chain of
`await` takes little but these, so its frames need no frame objects.
"""

from inspect import CO_COROUTINE
from types import CellType, FunctionType
from typing import TYPE_CHECKING, Any

from internal.host.frames import NAMESPACE, POSITIONS
from internal.host.hiding import CO_NO_MONITORING_EVENTS, CO_SUSPENDS
from internal.host.lifetime import WEAKREF_COUNT
from internal.host.memory import flags_of
from internal.host.thread import LIMIT, ROOM
from objects.frame import Frame, ThreadState
from objects.runtime import NO_FRAME
from objects.structs import Coroutine, Generator
from vm import bytecodes
from vm.ceval import Exit
from vm.interpreter.opcodes.variables import UNSET, append_text
from vm.interpreter.showing import Loop, put_away, show

if TYPE_CHECKING:
    from vm.interpreter.program import Instruction
    from vm.interpreter.steps import Step

EMPTY = CellType()
"""An empty cell equals this. Comparing with it looks at no cell's value."""


def give_way(frame: Frame, op: Instruction, slower: Step | None = None) -> int:
    """Replace a step for good, as CPython does a specialized instruction that keeps missing."""
    frame.instr_ptr, frame.next_instr = op.index, op.next
    for index in op.entered_at:
        frame.program.steps[index] = slower or frame.program.steps[op.slow]
    return op.index


def is_plain(value: object) -> bool:
    """Whether dropping a value is sure to run no other code."""
    kind = type(value)
    return kind is int or value is None or kind is str or kind is bool or kind is float


def only_binds_arguments(tstate: ThreadState, function: object) -> bool:
    """Calling a routed function does no more, unless a coroutine must record where it was made."""
    flags = flags_of(function) if type(function) is FunctionType else 0
    if not flags & CO_SUSPENDS or not flags & CO_NO_MONITORING_EVENTS:
        return False
    if flags & CO_COROUTINE and tstate.coroutine_origin_tracking_depth:
        return False
    if tstate.exc_info.exc_value is not None:  # type: ignore[union-attr]  # the frame is running
        return False  # It would be the context of an error in the arguments.
    return tstate.depth + 2 * ROOM < tstate.counts[LIMIT]


def STORE_FAST(op: Instruction, tstate: ThreadState, frame: Frame, loop: Loop) -> int:
    cell, value = frame.fast[op.oparg], frame.stack[-1]
    if value is UNSET or not (
        cell == EMPTY or type(old := cell.cell_contents) is int or is_plain(old)
    ):
        return op.slow
    cell.cell_contents = value
    del frame.stack[-1]
    return op.next


def POP_TOP(op: Instruction, tstate: ThreadState, frame: Frame, loop: Loop) -> int:
    if frame.stack[-1] is not None and not is_plain(frame.stack[-1]):
        return op.slow
    del frame.stack[-1]
    return op.next


def POP_JUMP_IF_TRUE(op: Instruction, tstate: ThreadState, frame: Frame, loop: Loop) -> int:
    jumps = frame.stack[-1] is (op.opname == "POP_JUMP_IF_TRUE")  # It is always a bool.
    del frame.stack[-1]
    return op.arg if jumps else op.next


POP_JUMP_IF_FALSE = POP_JUMP_IF_TRUE


def JUMP_BACKWARD(op: Instruction, tstate: ThreadState, frame: Frame, loop: Loop) -> int:
    return op.slow if tstate.pending[0] else op.arg


def extend_text(op: Instruction, tstate: ThreadState, frame: Frame, loop: Loop) -> int:
    """The BINARY_OP of `text += more`."""
    frame.instr_ptr, frame.next_instr = op.index, op.next
    return op.next if append_text(frame, op.appends_to) else op.slow


def CALL(op: Instruction, tstate: ThreadState, frame: Frame, loop: Loop) -> int:
    frame.instr_ptr, frame.next_instr = op.index, op.next
    if not only_binds_arguments(tstate, frame.stack[-op.arg.operands]):
        return give_way(frame, op)
    op.handler(tstate, frame, op.arg)
    return op.next


def GET_AWAITABLE(op: Instruction, tstate: ThreadState, frame: Frame, loop: Loop) -> int | Exit:
    """For a coroutine, or for a generator after `yield from`. It also loads the None to send."""
    frame.instr_ptr, frame.next_instr = op.index, op.next
    kind = Coroutine if op.opname == "GET_AWAITABLE" else Generator
    load: Instruction = frame.program.instructions[op.next]
    if (
        type(frame.stack[-1]) is not kind
        or load.opname != "LOAD_CONST"
        or tstate.exc_info.exc_value is not None  # type: ignore[union-attr]  # it is running
    ):
        return give_way(frame, op)
    exit = op.handler(tstate, frame, op.oparg)
    if exit and exit[1] is not None:
        return exit
    frame.stack.append(load.arg)
    return load.next


GET_YIELD_FROM_ITER = GET_AWAITABLE


def SEND(op: Instruction, tstate: ThreadState, frame: Frame, loop: Loop) -> int | Exit:
    """Once it is specialized for generators. This frame is linked when the other one is shown."""
    site = op.arg
    if (
        type(frame.stack[site.operand]) is not site.kind
        or not site.is_for_generators
        or tstate.exc_info.exc_value is not None  # type: ignore[union-attr]  # it is running
    ):
        return op.slow
    frame.instr_ptr, frame.next_instr = op.index, op.next
    if frame.at:
        POSITIONS[frame.at] = op.position
    exit = site.switch(tstate, frame, site.oparg)
    return op.slow if exit[0] is NO_FRAME else exit


FOR_ITER = SEND


def YIELD_VALUE(op: Instruction, tstate: ThreadState, frame: Frame, loop: Loop) -> Exit:
    frame.instr_ptr, frame.next_instr = op.index, op.next
    gen: Any = frame.generator
    exit = bytecodes.YIELD_VALUE(tstate, frame, op.oparg)
    if frame.at:
        POSITIONS[frame.at] = op.position + 2  # the RESUME that follows
        if frame.link is not None:
            put_away(frame, gen, loop)
    return exit


def END_SEND(op: Instruction, tstate: ThreadState, frame: Frame, loop: Loop) -> int:
    """The delegate has finished, so when it is dropped only a weak reference's callback can run."""
    frame.instr_ptr, frame.next_instr = op.index, op.next
    kind = type(frame.stack[-2])
    if (kind is not Generator and kind is not Coroutine) or WEAKREF_COUNT[frame.stack[-2]]:
        return give_way(frame, op)
    bytecodes.END_SEND(tstate, frame, 0)
    return op.next


def RETURN_VALUE(op: Instruction, tstate: ThreadState, frame: Frame, loop: Loop) -> int | Exit:
    """A finalizer of one of the variables finds the frames beneath this one, but not this one."""
    frame.instr_ptr, frame.next_instr = op.index, op.next
    if loop.shown is frame or tstate.exc_info.exc_value is not None:  # type: ignore[union-attr]  # it is running
        return op.slow
    if not _has_plain_variables(frame):
        show(tstate, frame.previous, loop)
        loop.shown = NO_FRAME  # The depth that this has set is still that of this frame.
    return bytecodes.RETURN_VALUE(tstate, frame, 0)


def _has_plain_variables(frame: Frame) -> bool:
    for cell in frame.fast[:NAMESPACE]:
        if cell != EMPTY and type(value := cell.cell_contents) is not int and not is_plain(value):
            return False
    return frame.fast[NAMESPACE] is None
