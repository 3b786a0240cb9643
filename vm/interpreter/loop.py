"""The eval loop.

Most instructions can run other code, which may look at the stack or start a debugger. So before
one of those the frame is *shown*: its frame object goes on the host's stack, at that instruction.
"""

from internal.host.frames import POSITIONS
from internal.host.hiding import steal
from internal.host.stack import link, show_handled, unlink, with_anchor
from internal.host.thread import LIMIT, REMAINING
from objects.frame import Frame, ThreadState
from objects.runtime import NO_FRAME, Error, Result
from vm.bytecodes import INTERPRETER_EXIT
from vm.ceval import Exit, _PyEval_EvalFrameDefault, clear_gen_frame, error
from vm.interpreter import events
from vm.interpreter.entry import EntryFrame, show


def run(tstate: ThreadState, frame: Frame, err: Error) -> Result:
    """Run a frame until it yields, returns or fails. With `err`, begin by raising that."""
    outer = tstate.current_frame
    try:
        entry = tstate.spare_entry or EntryFrame()
        tstate.spare_entry = entry.next_spare
        start, err = _PyEval_EvalFrameDefault(tstate, entry, frame, steal(err))
        if start is not entry:
            err = with_anchor(tstate, _loop, entry, steal(err))
        value = INTERPRETER_EXIT(tstate, entry) if err is None else None
    except BaseException as failure:
        _abandon(tstate, frame, outer)
        return None, failure
    entry.previous, entry.next_spare, tstate.spare_entry = NO_FRAME, tstate.spare_entry, entry
    return value, err


def _loop(
    tstate: ThreadState, anchor: int, throw_anchor: int, entry: EntryFrame, err: Error
) -> Error:
    """SEND and FOR_ITER_GEN switch to another generator's frame within this loop, as in CPython."""
    frame, entry.anchor, failures = tstate.current_frame, anchor, 0
    if throw_anchor is not anchor:
        link(tstate, entry.previous, throw_anchor)
    try:
        while frame is not entry:
            program = frame.program
            try:
                if err is not None:
                    failures += 1
                    frame, err = _raise(tstate, frame, entry, steal(err))
                    failures = 0
                elif tstate.breaker[0] != program.calm_breaker or program.local_tools[0]:
                    frame, err = _watched_step(tstate, frame, entry)
                else:
                    steps = program.steps
                    outcome = steps[frame.next_instr](tstate, frame, entry)
                    while type(outcome) is int:
                        outcome = steps[outcome](tstate, frame, entry)
                    frame, err = steal(outcome)
            except BaseException as raised:
                if failures > 1 and type(raised) is MemoryError:
                    raise
                frame, err = _resynchronize(tstate, entry), raised
        return err
    finally:
        if entry.host_depth is not None:
            counts = tstate.counts
            counts[REMAINING] = counts[LIMIT] - entry.host_depth
            entry.shown, entry.host_depth = NO_FRAME, None


def _raise(tstate: ThreadState, frame: Frame, entry: EntryFrame, err: BaseException) -> Exit:
    if entry.shown is not frame:
        show(tstate, frame, entry)
    POSITIONS[frame.at] = frame.program.instructions[frame.instr_ptr].position
    return error(tstate, frame, steal(err))


def _watched_step(tstate: ThreadState, frame: Frame, entry: EntryFrame) -> Exit:
    """Run one instruction, when a tool may be watching or a signal may be waiting."""
    if entry.shown is not frame:
        show(tstate, frame, entry)
    instructions = frame.program.instructions
    exit = events.step(tstate, frame, instructions[frame.next_instr])
    if frame.generator is None and frame.at:  # it has yielded
        POSITIONS[frame.at] = instructions[frame.instr_ptr].position
        unlink(frame)
        entry.shown = NO_FRAME
    return exit or (frame, None)


def _resynchronize(tstate: ThreadState, entry: EntryFrame) -> Frame:
    """The frame in which to raise what a handler has raised.

    If memory ran out while the handler was switching frames, that is the one it switched to.
    """
    while tstate.linked is not None and tstate.linked.generator is None:
        unlink(tstate.linked)
        entry.shown = NO_FRAME
    frame = tstate.current_frame
    if frame is entry or frame is entry.previous:
        tstate.current_frame = entry.previous
        del entry.stack[:]
        return entry
    return frame


def _abandon(tstate: ThreadState, first: Frame, outer: Frame) -> None:
    """Finish the frames that the loop was running, when there is no memory even to unwind them."""
    frame = first if tstate.current_frame is outer else tstate.current_frame
    tstate.current_frame = outer
    while frame is not NO_FRAME and frame.generator is not None:
        dying, frame = frame, frame.previous
        show_handled(dying, None)
        try:
            clear_gen_frame(tstate, dying)
        except MemoryError:  # Its variables then stay until the generator is freed.
            pass
