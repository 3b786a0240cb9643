"""The eval loop."""

from internal.host.frames import POSITIONS, link, show_handled, unlink, unlink_all
from internal.host.memory import PREVIOUS, SHIFT, WORDS
from internal.host.thread import LIMIT, REMAINING, ROOM
from objects.frame import FRAME_OWNED_BY_INTERPRETER, Frame, ThreadState
from objects.runtime import NO_FRAME, NULL, Error, Result
from objects.runtime.frames import frame_object
from vm.bytecodes import INTERPRETER_EXIT
from vm.ceval import Exit, _PyEval_EvalFrameDefault, error, exit_unwind
from vm.interpreter import events


def run(tstate: ThreadState, frame: Frame, err: Error) -> Result:
    """Run a frame until it yields, returns or fails. With `err`, begin by raising that.

    SEND and FOR_ITER_GEN switch to another generator's frame within this loop, as in CPython. The
    frames that it is running hang on the host's stack beneath this function's own, which is hidden.
    """
    entry = tstate.spare_entry or new_entry_frame()
    tstate.spare_entry = shown = NO_FRAME
    counts, outer = tstate.counts, tstate.current_frame
    own_depth = counts[LIMIT] - counts[REMAINING]
    entry.link = word = (WORDS[tstate.top] >> SHIFT) + PREVIOUS
    below = WORDS[word]
    try:
        if outer is not NO_FRAME and not outer.link:
            link(outer, word)
        frame, err = _PyEval_EvalFrameDefault(tstate, entry, frame, err)
        while frame is not entry:
            try:
                program = frame.program
                instruction = program.instructions[frame.next_instr]
                is_watched = (
                    tstate.monitoring_version[0] != program.unwatched_version
                    or program.local_tools[0]
                )
                # A frame that only passes a value up or down a chain is shown when it is needed.
                if frame is not shown and (
                    not instruction.only_delegates
                    or is_watched
                    or err is not None
                    or frame.generator.gi_exc_state.exc_value is not None  # type: ignore[union-attr]
                ):
                    if not frame.link:
                        show(frame, word)
                    shown, left = frame, counts[LIMIT] - tstate.depth
                    counts[REMAINING] = (left if left > ROOM else ROOM) + 1  # one for the handler

                if err is not None:
                    POSITIONS[frame.at] = program.instructions[frame.instr_ptr].position
                    exit: Exit | None = error(tstate, frame, err)
                elif is_watched:
                    exit = events.step(tstate, frame, instruction)
                else:
                    frame.instr_ptr, frame.next_instr = instruction.index, instruction.next
                    POSITIONS[frame.at] = instruction.position
                    exit = instruction.handler(tstate, frame, instruction.arg)

                if exit is not None:
                    if exit[0] is NO_FRAME:
                        exit = deoptimize(tstate, frame)
                    elif frame.generator is None and frame.fast:  # it has yielded
                        POSITIONS[frame.at] = program.instructions[frame.instr_ptr].position
                        if frame.link:
                            unlink(frame)
                    frame, err = exit
                    exit = None
            except BaseException as raised:
                frame, err = failed(tstate, frame, raised)
        return (INTERPRETER_EXIT(tstate, entry), None) if err is None else (None, err)
    finally:
        try:
            if outer is not NO_FRAME and outer.link == word:
                unlink_all(outer, word)
        finally:
            WORDS[word] = below
        counts[REMAINING] = counts[LIMIT] - own_depth
        entry.previous, tstate.spare_entry = NO_FRAME, entry


def new_entry_frame() -> Frame:
    """A frame that stands for whatever called the eval loop, and receives its result."""
    entry = Frame()
    entry.stack = [None] * 4  # with these beneath, a push or a pop does not reallocate the list
    entry.frame_obj = NULL
    entry.link = entry.instr_ptr = entry.return_offset = 0
    entry.owner = FRAME_OWNED_BY_INTERPRETER
    entry.generator = None
    return entry


def show(frame: Frame, word: int) -> None:
    """Put a frame on the host's stack, with the exception that it is handling."""
    if frame.frame_obj is NULL:
        frame_object(frame)
    link(frame, word)
    handled = frame.generator.gi_exc_state.exc_value  # type: ignore[union-attr]  # it is running
    if handled is not None:
        show_handled(frame, handled)


def deoptimize(tstate: ThreadState, frame: Frame) -> Exit:
    """Run the general form of an instruction whose specialized form has declined."""
    site = frame.program.instructions[frame.instr_ptr].arg
    return site.general(tstate, frame, site.oparg) or (frame, None)


def failed(tstate: ThreadState, frame: Frame, err: BaseException) -> Exit:
    """Where to raise what a handler has raised, or a signal that has interrupted the loop."""
    if frame.generator is None:  # it was on its way out
        return tstate.current_frame, err
    if frame.frame_obj is NULL:  # it has not started
        return exit_unwind(tstate, frame, err)
    return frame, err
