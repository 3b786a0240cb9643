"""The eval loop.

Most instructions can run other code, which may look at the stack or start a debugger. So before
one of those the loop *shows* the frame: it puts the frame object on the host's stack, at that
instruction and at the guest's depth. What `shortcuts.py` can do needs none of that.
"""

from internal.host.frames import POSITIONS
from internal.host.hiding import steal
from internal.host.stack import link, show_handled, unlink, with_anchor
from internal.host.thread import LIMIT, REMAINING, ROOM
from objects.frame import FRAME_OWNED_BY_INTERPRETER, Frame, ThreadState
from objects.runtime import NO_FRAME, NULL, Error, Result
from objects.runtime.frames import frame_object
from vm.bytecodes import INTERPRETER_EXIT
from vm.ceval import Exit, _PyEval_EvalFrameDefault, clear_gen_frame, error
from vm.interpreter import events

_OWN_FRAMES = 2
"""Between the loop and what a guest calls are a handler and the host's opcode that it borrows."""


def run(tstate: ThreadState, frame: Frame, err: Error) -> Result:
    """Run a frame until it yields, returns or fails. With `err`, begin by raising that."""
    outer, depth = tstate.current_frame, tstate.depth
    try:
        entry = tstate.spare_entry or new_entry_frame()
        tstate.spare_entry = NO_FRAME
        start, err = _PyEval_EvalFrameDefault(tstate, entry, frame, steal(err))
        if start is not entry:
            err = with_anchor(tstate, _loop, entry, steal(err))
        value = INTERPRETER_EXIT(tstate, entry) if err is None else None
    except BaseException as failure:
        _abandon(tstate, frame, outer)
        tstate.depth = depth
        return None, failure
    entry.previous, tstate.spare_entry = NO_FRAME, entry
    return value, err


def _loop(tstate: ThreadState, anchor: int, throw_anchor: int, entry: Frame, err: Error) -> Error:
    """SEND and FOR_ITER_GEN switch to another generator's frame within this loop, as in CPython."""
    frame, shown, own_depth = tstate.current_frame, NO_FRAME, None
    counts, version, has_failed_to_unwind = tstate.counts, tstate.monitoring_version, False
    if entry.previous is not NO_FRAME and entry.previous.link is None:
        link(tstate, entry.previous, throw_anchor)
    try:
        while frame is not entry:
            is_unwinding = err is not None
            try:
                program = frame.program
                is_watched = version[0] != program.unwatched_version or program.local_tools[0]
                if not is_watched and not is_unwinding:
                    steps = program.steps
                    instruction = steps[frame.next_instr]
                    try:
                        while (shortcut := instruction.shortcut) is not None and (
                            following := shortcut(tstate, frame, instruction)
                        ):
                            instruction = steps[following]
                    finally:
                        frame.instr_ptr, frame.next_instr = instruction.index, instruction.next
                    switch = instruction.switch
                    if switch is not None and switch(tstate, frame, instruction):
                        frame, shown = tstate.current_frame, NO_FRAME
                        continue

                if frame is not shown:
                    limit = counts[LIMIT]
                    if own_depth is None:
                        own_depth = limit - counts[REMAINING]
                    left = limit - tstate.depth
                    counts[REMAINING] = (left if left > ROOM else ROOM) + _OWN_FRAMES
                    _show(tstate, frame, anchor)
                    shown = frame

                if err is not None:
                    POSITIONS[frame.at] = program.instructions[frame.instr_ptr].position
                    exit: Exit | None = error(tstate, frame, steal(err))
                elif is_watched:
                    exit = events.step(tstate, frame, program.instructions[frame.next_instr])
                else:
                    POSITIONS[frame.at] = instruction.position
                    exit = instruction.handler(tstate, frame, instruction.arg)

                if exit is not None:
                    if exit[0] is NO_FRAME:
                        exit = _deoptimize(tstate, frame)
                    elif frame.generator is None and frame.at:  # it has yielded
                        POSITIONS[frame.at] = program.instructions[frame.instr_ptr].position
                        unlink(frame)
                    frame, err = exit
                    exit = None
            except BaseException as raised:
                if is_unwinding and type(raised) is MemoryError:
                    if has_failed_to_unwind:
                        raise
                    has_failed_to_unwind = True
                frame, shown, err = _resynchronize(tstate, entry), NO_FRAME, raised
        return err
    finally:
        if own_depth is not None:
            counts[REMAINING] = counts[LIMIT] - own_depth


def new_entry_frame() -> Frame:
    """A frame that stands for whatever called the eval loop, and receives its result."""
    entry = Frame()
    entry.stack = []
    entry.frame_obj = NULL
    entry.at = entry.instr_ptr = entry.return_offset = 0
    entry.owner = FRAME_OWNED_BY_INTERPRETER
    entry.generator = entry.link = None
    return entry


def _show(tstate: ThreadState, frame: Frame, anchor: int) -> None:
    """Put a frame on the host's stack, with the exception that it is handling."""
    if frame.link is None:
        if not frame.at:
            frame_object(frame)
        link(tstate, frame, anchor)
    handled = frame.generator.gi_exc_state.exc_value  # type: ignore[union-attr]  # it is running
    if handled is not None:
        show_handled(frame, handled)


def _deoptimize(tstate: ThreadState, frame: Frame) -> Exit:
    """Run the general form of an instruction whose specialized form has declined."""
    site = frame.program.instructions[frame.instr_ptr].arg
    return site.general(tstate, frame, site.oparg) or (frame, None)


def _resynchronize(tstate: ThreadState, entry: Frame) -> Frame:
    """The frame in which to raise what a handler has raised.

    If memory ran out while the handler was switching frames, that is the one it switched to.
    """
    while tstate.linked is not None and tstate.linked.generator is None:
        unlink(tstate.linked)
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
