"""Finding the handler for an error, and clearing a frame that has finished."""

from functools import partial

from internal.host.tracebacks import TracebackFrame
from objects.frame_object import _PyFrame_ClearExceptCode

from objects.code import ERROR, Catch, Label
from objects.frame import FRAME_CLEARED, Frame, _PyGen_GetGeneratorFromFrame
from vm.linking import call_from
from vm.thread_state import set_handled


def unwind(frame: Frame, catch: Catch | None, label: Label, err: BaseException) -> bool:
    """The C's `error`, `exception_unwind` and `exit_unwind`. Says whether the frame carries on."""
    if label is ERROR:
        PyTraceBack_Here(frame, err)

    stack = frame.localsplus
    level = len(frame.program.local_names) + (0 if catch is None else catch.depth)
    if len(stack) > level:
        try:
            # Dropping a value can run a finalizer, whose caller is this frame.
            call_from(frame, partial(stack.__delitem__, slice(level, None)))
        except RecursionError:  # the C stack has no room for a stand-in
            del stack[level:]
    if catch is None:
        clear_gen_frame(frame)
        return False

    # A signal can arrive when an instruction has popped its operands and not yet replaced them.
    stack += [None] * (level - len(stack))
    stack += (frame.instr_ptr, err) if catch.lasti else (err,)
    frame.instr_ptr = catch.target
    return True


def PyTraceBack_Here(frame: Frame, err: BaseException) -> None:
    if frame.traceback_frame is None:
        globals = frame.f_funcobj.__globals__
        frame.traceback_frame = TracebackFrame(frame.f_code, globals, frame.f_locals)
    instruction = frame.program.instructions[frame.instr_ptr]
    frame.traceback_frame.add_to(err, frame, instruction.offset, instruction.position[0])


# CPython: Python/ceval.c:1944 clear_gen_frame
def clear_gen_frame(frame: Frame) -> None:
    """A frame that ran to its end goes straight to FRAME_CLEARED, never to FRAME_COMPLETED."""
    gen = _PyGen_GetGeneratorFromFrame(frame)  # C:1947
    gen.gi_frame_state = FRAME_CLEARED  # C:1948
    frame.tstate.exc_info = gen.gi_exc_state.previous_item  # C:1950
    gen.gi_exc_state.previous_item = None  # C:1951
    _PyFrame_ClearExceptCode(gen)  # C:1954
    if gen.gi_exc_state.exc_value is not None:  # C:1955
        set_handled(gen.gi_exc_state, None)
