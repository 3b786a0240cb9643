"""The eval loop: runs one frame until it yields, returns or fails."""

from internal.host import stand_in
from internal.host.recursion import SLACK, depth, uncounted
from objects.code import ERROR, LEAVE, Label
from objects.errors import Error, Result
from objects.frame_locals import FrameLocals
from objects.genobject import PyGenObject
from vm.blocks import compile_block
from vm.thread_state import hide_handled, show_handled
from vm.unwind import unwind

_OWN_FRAMES = 2
"""The host frames that a guest's frame costs besides its stand-in: this loop, and a handler."""


def EvalFrame(gen: PyGenObject, exc: Error) -> Result:
    """`_PyEval_EvalFrame`. With `exc`, begin by raising it where the frame stands."""
    frame = gen.gi_iframe
    instructions = frame.program.instructions
    globals, locals = frame.f_funcobj.__globals__, FrameLocals(frame)
    label: Label = ERROR
    # A thrown exception belongs to the yield that was just passed, not to the next instruction.
    instruction = instructions[frame.instr_ptr - 1]

    remaining = depth.remaining
    remaining[0] += _OWN_FRAMES
    frame.owner = gen
    if gen.gi_exc_state.exc_value is not None:
        show_handled(gen.gi_exc_state)
    try:
        while True:
            if exc is not None:
                if not uncounted(SLACK, unwind, frame, instruction.catch, label, exc):
                    return None, exc
                exc = value = outcome = None
            instruction = instructions[frame.instr_ptr]
            try:
                if instruction.terminator is not None:
                    label, value = instruction.terminator(frame, instruction.oparg)
                    if label is LEAVE:
                        return value, None
                else:
                    block = instruction.block or uncounted(SLACK, compile_block, frame)
                    outcome = stand_in.run(block, globals, locals)
                    if type(outcome) is int:
                        frame.instr_ptr = outcome
                        continue
                    label, value = outcome
                    instruction = instructions[frame.instr_ptr]
                exc = value
            except BaseException as raised:
                label, exc, instruction = ERROR, raised, instructions[frame.instr_ptr]
    finally:
        if gen.gi_exc_state.exc_value is not None:
            hide_handled(gen.gi_exc_state)
        frame.owner = None
        remaining[0] -= _OWN_FRAMES
