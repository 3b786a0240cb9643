"""The eval loop: runs one frame until it yields, returns or fails."""

from internal.host.recursion import RESERVE, SLACK, uncounted
from internal.host.stand_in import run
from objects.code import ERROR, EXCEPTION_UNWIND, LEAVE
from objects.errors import Error, PyErr_SetString, Result
from objects.frame import FRAME_CLEARED, ThreadState
from objects.frame_locals import FrameLocals
from objects.genobject import PyGenObject
from vm.blocks import compile_block
from vm.thread_state import hide_handled, show_handled
from vm.unwind import unwind


def EvalFrame(gen: PyGenObject, exc: Error, tstate: ThreadState, via: int) -> Result:
    """`_PyEval_EvalFrame`. With `exc`, begin by raising it where the frame stands.

    `via` is how many host frames it took to get here, which must not count against the guest.

    It never raises. A signal's exception can arrive after any call to C, so every such call is
    inside the inner `try`, and what arrives there is raised in the frame.
    """
    frame = gen.gi_iframe
    instructions = frame.program.instructions
    frame.owner = gen
    frame.tstate = tstate
    f_locals = None

    remaining = tstate.py_recursion_remaining
    remaining[0] = room = remaining[0] + via
    if exc is not None:
        # A thrown exception belongs to the yield that was just passed, not to what comes next.
        label, catch = ERROR, instructions[frame.instr_ptr - 1].catch
    elif room < RESERVE:
        label, catch, exc = EXCEPTION_UNWIND, None, too_deep()
    if gen.gi_exc_state.exc_value is not None:
        show_handled(gen.gi_exc_state)
    try:
        while True:
            try:
                if exc is not None:
                    if not uncounted(SLACK, unwind, frame, catch, label, exc):
                        return None, exc
                    exc = value = outcome = None

                instruction = instructions[frame.instr_ptr]
                while instruction.terminator is None:
                    if instruction.block is None:
                        instruction.block = uncounted(SLACK, compile_block, frame)
                    if f_locals is None:
                        f_locals = FrameLocals(frame)
                    outcome = run(instruction.block, frame.f_funcobj.__globals__, f_locals)
                    if outcome is not None:
                        if type(outcome) is not int:
                            label, value = outcome
                            instruction = instructions[frame.instr_ptr]
                            break
                        frame.instr_ptr = outcome
                    instruction = instructions[frame.instr_ptr]
                else:
                    label, value = instruction.terminator(frame, instruction.oparg)
                    if label is LEAVE:
                        return value, None
                catch, exc = instruction.catch, value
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
        remaining[0] -= via


def too_deep() -> BaseException:
    """The error for a frame that is refused. Making it can itself run out of depth."""
    try:
        return PyErr_SetString(RecursionError, "maximum recursion depth exceeded")
    except BaseException as raised:
        return raised
