"""The eval loop: runs one frame until it yields, returns or fails."""

from internal.host import stand_in
from internal.host.recursion import RESERVE, SLACK, VIA_SEND, VIA_SLOT, uncounted
from objects.code import ERROR, EXCEPTION_UNWIND, LEAVE
from objects.errors import Error, PyErr_SetString, Result
from objects.frame import FRAME_CLEARED, ThreadState
from objects.frame_locals import FrameLocals
from objects.genobject import PyGenObject
from vm.blocks import compile_block
from vm.thread_state import hide_handled, show_handled
from vm.unwind import unwind


def EvalFrame(gen: PyGenObject, exc: Error, tstate: ThreadState, inlined: bool = False) -> Result:
    """`_PyEval_EvalFrame`. With `exc`, begin by raising it where the frame stands.

    `inlined` is for SEND, which enters a frame with no call in between.

    It never raises. A signal's exception can arrive after any call to C, so every such call is
    inside the inner `try`, and what arrives there is raised in the frame.
    """
    frame = gen.gi_iframe
    instructions = frame.program.instructions
    f_locals = None
    # A thrown exception belongs to the yield that was just passed, not to the next instruction.
    label, catch = ERROR, instructions[frame.instr_ptr - 1].catch

    frame.owner, frame.tstate = gen, tstate
    remaining, refund = tstate.py_recursion_remaining, VIA_SEND if inlined else VIA_SLOT
    remaining[0] = room = remaining[0] + refund
    if gen.gi_exc_state.exc_value is not None:
        show_handled(gen.gi_exc_state)
    try:
        while True:
            try:
                if room < RESERVE and exc is None:
                    label, catch = EXCEPTION_UNWIND, None
                    exc = PyErr_SetString(RecursionError, "maximum recursion depth exceeded")
                if exc is not None:
                    if not uncounted(SLACK, unwind, frame, catch, label, exc):
                        return None, exc
                    exc = value = outcome = None

                instruction = instructions[frame.instr_ptr]
                if instruction.terminator is not None:
                    label, value = instruction.terminator(frame, instruction.oparg)
                    if label is LEAVE:
                        return value, None
                    catch, exc = instruction.catch, value
                    continue

                if f_locals is None:
                    f_locals = FrameLocals(frame)
                block = instruction.block or uncounted(SLACK, compile_block, frame)
                outcome = stand_in.run(block, frame.f_funcobj.__globals__, f_locals)
                if type(outcome) is int:
                    frame.instr_ptr = outcome
                else:
                    label, exc = outcome
                    catch = instructions[frame.instr_ptr].catch
            except BaseException as raised:
                if gen.gi_frame_state is FRAME_CLEARED:
                    return None, raised
                if exc is None:
                    label, catch = ERROR, instructions[frame.instr_ptr].catch
                else:  # unwinding itself failed: go on without its traceback entry
                    label = EXCEPTION_UNWIND
                exc = raised
    finally:
        if gen.gi_exc_state.exc_value is not None:
            hide_handled(gen.gi_exc_state)
        frame.owner = None
        remaining[0] -= refund
