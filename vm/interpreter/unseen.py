"""Steps for the opcodes that make, delegate to and finish a generator, when they run no other code.

A recursive generator or a chain of `await` does little else. Its frames then need never be shown,
and so need no frame objects. Each step is made with `slow`, the index of its general step.
"""

from inspect import CO_COROUTINE
from types import CellType, FunctionType
from typing import TYPE_CHECKING

from internal.host.frames import NAMESPACE
from internal.host.hiding import CO_NO_MONITORING_EVENTS, CO_SUSPENDS
from internal.host.lifetime import WEAKREF_COUNT
from internal.host.memory import flags_of
from internal.host.thread import LIMIT, ROOM
from objects.frame import Frame, ThreadState
from objects.runtime import NO_FRAME
from objects.structs import Coroutine, Generator
from vm import bytecodes
from vm.ceval import Exit
from vm.interpreter.showing import Loop, show

if TYPE_CHECKING:
    from vm.interpreter.program import Instruction
    from vm.interpreter.steps import Step

EMPTY = CellType()
"""An empty cell equals this. Comparing with it looks at no cell's value."""


def give_way(frame: Frame, start: int, slower: Step) -> int:
    """Replace a step for good, as CPython does a specialized instruction that keeps missing."""
    instruction = frame.program.instructions[start]
    frame.instr_ptr, frame.next_instr = start, instruction.next
    for index in instruction.entered_at:
        frame.program.steps[index] = slower
    return start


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


def call(instruction: Instruction, slow: int) -> Step:
    index, following = instruction.index, instruction.next
    handler, arg = instruction.handler, instruction.arg

    def step(tstate: ThreadState, frame: Frame, loop: Loop) -> int:
        frame.instr_ptr, frame.next_instr = index, following
        if not only_binds_arguments(tstate, frame.stack[-arg.operands]):
            return give_way(frame, index, frame.program.steps[slow])
        handler(tstate, frame, arg)
        return following

    return step


def get_delegate(instruction: Instruction, slow: int, load: Instruction) -> Step:
    """GET_AWAITABLE of a coroutine or GET_YIELD_FROM_ITER of a generator, and then LOAD_CONST."""
    first_sent, send = load.arg, load.next
    index, following, oparg = instruction.index, instruction.next, instruction.oparg
    kind = Coroutine if instruction.opname == "GET_AWAITABLE" else Generator
    handler = bytecodes.GET_AWAITABLE if kind is Coroutine else bytecodes.GET_YIELD_FROM_ITER

    def step(tstate: ThreadState, frame: Frame, loop: Loop) -> int | Exit:
        frame.instr_ptr, frame.next_instr = index, following
        if type(frame.stack[-1]) is not kind or tstate.exc_info.exc_value is not None:  # type: ignore[union-attr]  # it is running
            return give_way(frame, index, frame.program.steps[slow])
        exit = handler(tstate, frame, oparg)
        if exit[1] is not None:
            return exit
        frame.stack.append(first_sent)
        return send

    return step


def end_send(instruction: Instruction, slow: int) -> Step:
    """The delegate has finished, so when it is dropped only a weak reference's callback can run."""
    index, following = instruction.index, instruction.next

    def step(tstate: ThreadState, frame: Frame, loop: Loop) -> int:
        frame.instr_ptr, frame.next_instr = index, following
        kind = type(frame.stack[-2])
        if (kind is not Generator and kind is not Coroutine) or WEAKREF_COUNT[frame.stack[-2]]:
            return give_way(frame, index, frame.program.steps[slow])
        bytecodes.END_SEND(tstate, frame, 0)
        return following

    return step


def return_value(instruction: Instruction, slow: int) -> Step:
    """A finalizer of one of the variables finds the frames beneath this one, but not this one."""
    index, following = instruction.index, instruction.next

    def step(tstate: ThreadState, frame: Frame, loop: Loop) -> int | Exit:
        frame.instr_ptr, frame.next_instr = index, following
        if loop.shown is frame or tstate.exc_info.exc_value is not None:  # type: ignore[union-attr]  # it is running
            return slow
        if not _has_plain_variables(frame):
            show(tstate, frame.previous, loop)
            loop.shown = NO_FRAME  # The depth that this has set is still that of this frame.
        return bytecodes.RETURN_VALUE(tstate, frame, 0)

    return step


def _has_plain_variables(frame: Frame) -> bool:
    for cell in frame.fast[:NAMESPACE]:
        if cell != EMPTY and type(value := cell.cell_contents) is not int and not is_plain(value):
            return False
    return frame.fast[NAMESPACE] is None
