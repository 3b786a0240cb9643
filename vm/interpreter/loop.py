"""The eval loop.

Most instructions can run other code, which may look at the stack or start a debugger. So before
one of those the frame is *shown*: its frame object goes on the host's stack, at that instruction.
"""

from internal.host.frames import POSITIONS
from internal.host.hiding import steal
from internal.host.stack import show_handled, unlink, with_anchor
from internal.host.thread import LIMIT, REMAINING
from objects.frame import Frame, ThreadState
from objects.runtime import NO_FRAME, Error, Result
from objects.runtime.frames import link_frames
from vm.bytecodes import INTERPRETER_EXIT
from vm.ceval import Exit, _PyEval_EvalFrameDefault, clear_gen_frame, error
from vm.interpreter import events
from vm.interpreter.showing import Loop, put_away, show


def run(tstate: ThreadState, frame: Frame, err: Error) -> Result:
    """Run a frame until it yields, returns or fails. With `err`, begin by raising that."""
    outer = tstate.current_frame
    try:
        loop = tstate.spare_loop or Loop()
        entry, tstate.spare_loop = loop.entry, loop.next_spare
        start, err = _PyEval_EvalFrameDefault(tstate, entry, frame, steal(err))
        if start is not entry:
            err = with_anchor(tstate, _loop, loop, steal(err))
        value = INTERPRETER_EXIT(tstate, entry) if err is None else None
        entry.previous, loop.next_spare, tstate.spare_loop = NO_FRAME, tstate.spare_loop, loop
    except BaseException as failure:
        err = failure
    else:
        return value, err
    _abandon(tstate, frame, outer)
    return None, err


def _loop(tstate: ThreadState, anchor: int, throw_anchor: int, loop: Loop, err: Error) -> Error:
    """SEND and FOR_ITER_GEN switch to another generator's frame within this loop, as in CPython.

    The two anchors are the places in the host's stack beneath which frames are linked.
    """
    frame, entry, breaker = tstate.current_frame, loop.entry, tstate.breaker
    failures = 0
    loop.anchor = anchor
    if throw_anchor is not anchor:
        link_frames(tstate, entry.previous, throw_anchor)
    try:
        while frame is not entry:
            program = frame.program
            try:
                if err is not None:
                    failures += 1
                    frame, err = _raise(tstate, frame, loop, steal(err))
                    failures = 0
                elif breaker[0] != program.calm_breaker or program.local_tools[0]:
                    frame, err = _watched_step(tstate, frame, loop)
                else:
                    steps = program.steps
                    outcome = steps[frame.next_instr](tstate, frame, loop)
                    while type(outcome) is int:
                        outcome = steps[outcome](tstate, frame, loop)
                    frame, err = steal(outcome)
                continue
            except BaseException as raised:
                if failures > 1 and type(raised) is MemoryError:
                    raise
                err = raised
            # The end of an `except` block would undo this change to the handled exception.
            frame = _resynchronize(tstate, loop)
        return err
    finally:
        if loop.host_depth is not None:
            counts = tstate.counts
            counts[REMAINING] = counts[LIMIT] - loop.host_depth
            loop.shown, loop.host_depth = NO_FRAME, None


def _raise(tstate: ThreadState, frame: Frame, loop: Loop, err: BaseException) -> Exit:
    if loop.shown is not frame:
        show(tstate, frame, loop)
    POSITIONS[frame.at] = frame.program.instructions[frame.instr_ptr].position
    return error(tstate, frame, steal(err))


def _watched_step(tstate: ThreadState, frame: Frame, loop: Loop) -> Exit:
    """Run one instruction, when a tool may be watching or a signal may be waiting."""
    if loop.shown is not frame:
        show(tstate, frame, loop)
    instructions, gen = frame.program.instructions, frame.generator
    exit = events.step(tstate, frame, instructions[frame.next_instr])
    if gen is not None and frame.generator is None and frame.at:  # it has yielded
        POSITIONS[frame.at] = instructions[frame.instr_ptr].position
        put_away(frame, gen, loop)
    return exit or (frame, None)


def _resynchronize(tstate: ThreadState, loop: Loop) -> Frame:
    """The frame in which to raise what a handler has raised.

    If memory ran out while the handler was switching frames, that is the one it switched to.
    """
    while tstate.linked is not None and tstate.linked.generator is None:
        unlink(tstate.linked)
        loop.shown = NO_FRAME
    frame, entry = tstate.current_frame, loop.entry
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
