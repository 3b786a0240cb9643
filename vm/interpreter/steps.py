"""The steps that the eval loop takes while no tool is watching. Each is made once, in decoding.

`general` makes the step for any instruction: it shows the frame, and calls the opcode's handler.
The other steps are only quicker. They cover what cannot run any other code, so they need not show
the frame, and when that is in doubt they pass the instruction on to its general step.

A step sets `instr_ptr` and `next_instr` before anything that can fail, even for want of memory.
Otherwise the error would go to the handler of an earlier instruction.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from internal.host.frames import POSITIONS
from objects.frame import Frame, ThreadState
from objects.runtime import NO_FRAME
from vm import bytecodes
from vm.ceval import Exit
from vm.interpreter import expressions, unseen
from vm.interpreter.fused import fuse
from vm.interpreter.opcodes.variables import UNSET, append_text
from vm.interpreter.showing import Loop, put_away, show
from vm.interpreter.unseen import EMPTY, is_plain

if TYPE_CHECKING:
    from vm.interpreter.program import Instruction

type Step = Callable[[ThreadState, Frame, Loop], int | Exit]
"""Gives the index of the frame's next step, or an `Exit`, with which the loop starts afresh."""

_IDLE = "NOP", "NOT_TAKEN", "EXTENDED_ARG", "RESUME"
"""RESUME is among them because the loop looks for signals itself whenever it enters a frame."""


def make_steps(instructions: list[Instruction]) -> list[Step]:
    """A step for each code unit, and after those the general step for each."""
    slow = {instruction: general(instruction) for instruction in dict.fromkeys(instructions)}
    quick = {
        instruction: _quickest(instructions, instruction, slow[instruction]) for instruction in slow
    }
    steps = []
    for index, instruction in enumerate(instructions):
        first = _skip_idle(instructions, instruction)
        first.entered_at.append(index)
        steps.append(quick[first])
    return steps + [slow[instruction] for instruction in instructions]


def _skip_idle(instructions: list[Instruction], instruction: Instruction) -> Instruction:
    """The first instruction, from this one on, that does something."""
    for _ in instructions:  # Rebuilt code could go round in a circle.
        if instruction.opname in _IDLE:
            instruction = instructions[instruction.next]
        elif instruction.opname in ("JUMP_FORWARD", "JUMP_BACKWARD_NO_INTERRUPT"):
            instruction = instructions[instruction.arg]
        else:
            break
    return instruction


def _quickest(instructions: list[Instruction], instruction: Instruction, step: Step) -> Step:
    size = len(instructions)
    if instruction.opname in _QUICK:
        return _QUICK[instruction.opname](instruction, size + instruction.index)
    if instruction.opname in ("GET_AWAITABLE", "GET_YIELD_FROM_ITER"):
        if (load := instructions[instruction.next]).opname == "LOAD_CONST":
            return unseen.get_delegate(instruction, size + instruction.index, load)
    if instruction.appends_to is not None:
        return _append_text(instruction, size + instruction.index)
    # If an operator's operands do not suit it, they can still be loaded quickly.
    start = reached = instruction.index
    for with_operators in False, True:
        values, end = expressions.read(instructions, start, with_operators)
        if end != reached:
            step, reached = fuse(values, instructions[end], size + end, start, step), end
    return step


def general(instruction: Instruction) -> Step:
    index, following, position = instruction.index, instruction.next, instruction.position
    handler, arg = instruction.handler, instruction.arg

    def step(tstate: ThreadState, frame: Frame, loop: Loop) -> int | Exit:
        frame.instr_ptr, frame.next_instr = index, following
        if loop.shown is not frame:
            show(tstate, frame, loop)
        POSITIONS[frame.at] = position
        exit = handler(tstate, frame, arg)
        if exit is not None:
            return exit
        # Whatever has just run may have started a tool.
        program = frame.program
        if tstate.breaker[0] != program.calm_breaker or program.local_tools[0]:
            return frame, None
        return following

    return step


# Steps for one instruction. Each is made with `slow`, the index of its general step.


def _store(instruction: Instruction, slow: int) -> Step:
    slot, following = instruction.arg, instruction.next

    def step(tstate: ThreadState, frame: Frame, loop: Loop) -> int:
        cell, value = frame.fast[slot], frame.stack[-1]
        if value is UNSET or not (
            cell == EMPTY or type(old := cell.cell_contents) is int or is_plain(old)
        ):
            return slow
        cell.cell_contents = value
        del frame.stack[-1]
        return following

    return step


def _pop(instruction: Instruction, slow: int) -> Step:
    following = instruction.next

    def step(tstate: ThreadState, frame: Frame, loop: Loop) -> int:
        if frame.stack[-1] is not None and not is_plain(frame.stack[-1]):
            return slow
        del frame.stack[-1]
        return following

    return step


def _pop_jump(instruction: Instruction, slow: int) -> Step:
    target, following = instruction.arg, instruction.next
    jumps_on = instruction.opname == "POP_JUMP_IF_TRUE"

    def step(tstate: ThreadState, frame: Frame, loop: Loop) -> int:
        flag = frame.stack[-1]  # The compiler has made it a bool.
        del frame.stack[-1]
        return target if flag is jumps_on else following

    return step


def _jump_backward(instruction: Instruction, slow: int) -> Step:
    target: int = instruction.arg

    def step(tstate: ThreadState, frame: Frame, loop: Loop) -> int:
        return slow if tstate.pending[0] else target

    return step


def _append_text(instruction: Instruction, slow: int) -> Step:
    def step(tstate: ThreadState, frame: Frame, loop: Loop) -> int:
        frame.instr_ptr, frame.next_instr = instruction.index, instruction.next
        return instruction.next if append_text(frame, instruction.appends_to) else slow

    return step


def _yield(instruction: Instruction, slow: int) -> Step:
    index, following, oparg = instruction.index, instruction.next, instruction.oparg
    suspended = instruction.position + 2

    def step(tstate: ThreadState, frame: Frame, loop: Loop) -> Exit:
        frame.instr_ptr, frame.next_instr = index, following
        gen: Any = frame.generator
        exit = bytecodes.YIELD_VALUE(tstate, frame, oparg)
        if frame.at:
            POSITIONS[frame.at] = suspended
            if frame.link is not None:
                put_away(frame, gen, loop)
        return exit

    return step


def _resume_another(instruction: Instruction, slow: int) -> Step:
    """SEND or FOR_ITER, once specialized. This frame is linked when the other one is shown."""
    index, following, position = instruction.index, instruction.next, instruction.position
    site, is_send = instruction.arg, instruction.opname == "SEND"
    operand, switch = (-2, bytecodes.SEND_GEN) if is_send else (-1, bytecodes.FOR_ITER_GEN)

    def step(tstate: ThreadState, frame: Frame, loop: Loop) -> int | Exit:
        if (
            type(frame.stack[operand]) is not site.kind
            or not site.is_for_generators
            or tstate.exc_info.exc_value is not None  # type: ignore[union-attr]  # it is running
        ):
            return slow
        frame.instr_ptr, frame.next_instr = index, following
        if frame.at:
            POSITIONS[frame.at] = position
        exit = switch(tstate, frame, site.oparg)
        return slow if exit[0] is NO_FRAME else exit

    return step


_QUICK: dict[str, Callable[[Instruction, int], Step]] = {
    "CALL": unseen.call,
    "END_SEND": unseen.end_send,
    "FOR_ITER": _resume_another,
    "JUMP_BACKWARD": _jump_backward,
    "POP_JUMP_IF_FALSE": _pop_jump,
    "POP_JUMP_IF_TRUE": _pop_jump,
    "POP_TOP": _pop,
    "RETURN_VALUE": unseen.return_value,
    "SEND": _resume_another,
    "STORE_FAST": _store,
    "YIELD_VALUE": _yield,
}
