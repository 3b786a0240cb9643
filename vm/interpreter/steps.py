"""The steps that the eval loop takes while no tool is watching. Each is chosen once, in decoding.

`general` is the step for any instruction: it shows the frame, and calls the opcode's handler. Those
in `quick.py` and `fused.py` are only quicker, and fall back on it.

A step sets `instr_ptr` and `next_instr` before anything that can fail, even for want of memory.
Otherwise the error would go to the handler of an earlier instruction.
"""

from collections.abc import Callable
from types import MethodType
from typing import TYPE_CHECKING

from internal.host.frames import POSITIONS
from objects.frame import Frame, ThreadState
from vm.ceval import Exit
from vm.interpreter import expressions, quick
from vm.interpreter.fused import Run
from vm.interpreter.showing import Loop, show

if TYPE_CHECKING:
    from vm.interpreter.program import Instruction

type Step = Callable[[ThreadState, Frame, Loop], int | Exit]
"""Gives the index of the frame's next step, or an `Exit`, with which the loop starts afresh."""

_IDLE = "NOP", "NOT_TAKEN", "EXTENDED_ARG", "RESUME"
"""RESUME is among them because the loop looks for signals itself whenever it enters a frame."""


def make_steps(instructions: list[Instruction]) -> list[Step]:
    """A step for each code unit, and after those the general step for each."""
    quickest = {op: _quickest(instructions, op) for op in dict.fromkeys(instructions)}
    steps = []
    for index, op in enumerate(instructions):
        op.slow = len(instructions) + index
        first = _skip_idle(instructions, op)
        first.entered_at.append(index)
        steps.append(quickest[first])
    return steps + [MethodType(general, op) for op in instructions]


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


def _quickest(instructions: list[Instruction], op: Instruction) -> Step:
    if op.appends_to is not None:
        return MethodType(quick.extend_text, op)
    step: Step = MethodType(getattr(quick, op.opname, general), op)
    # If an operator's operands do not suit it, they can still be loaded quickly.
    reached = op.index
    for with_operators in False, True:
        values, end = expressions.read(instructions, op.index, with_operators)
        if end != reached:
            step, reached = Run(op, values, instructions[end], step).step(), end
    return step


def general(op: Instruction, tstate: ThreadState, frame: Frame, loop: Loop) -> int | Exit:
    frame.instr_ptr, frame.next_instr = op.index, op.next
    if loop.shown is not frame:
        show(tstate, frame, loop)
    POSITIONS[frame.at] = op.position
    exit = op.handler(tstate, frame, op.arg)
    if exit is not None:
        return exit
    # Whatever has just run may have started a tool.
    program = frame.program
    if tstate.breaker[0] != program.calm_breaker or program.local_tools[0]:
        return frame, None
    return op.next
