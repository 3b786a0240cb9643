"""The eval loop."""

from internal.host.frames import POSITIONS, link, unlink
from internal.host.memory import WORDS
from internal.host.thread import LIMIT, REMAINING, ROOM
from objects.frame import FRAME_OWNED_BY_INTERPRETER, Frame
from objects.pystate import ThreadState
from objects.runtime import NO_FRAME, NULL, Error, Result
from objects.runtime.frames import frame_object, link_waiting
from vm.bytecodes import INTERPRETER_EXIT
from vm.frames import Exit, _PyEval_EvalFrameDefault, error, exit_unwind
from vm.interpreter import accelerator, events


def run(tstate: ThreadState, frame: Frame, err: Error) -> Result:
    """Run a frame until it yields, returns or fails. With `err`, begin by raising that.

    SEND and FOR_ITER_GEN switch to another generator's frame within this loop, as in CPython. The
    frames that it is running hang on the host's stack beneath this function's own, which is hidden.
    """
    entry = tstate.spare_entry or new_entry_frame()
    tstate.spare_entry = NO_FRAME
    counts, version = tstate.counts, tstate.monitoring_version
    own_depth = counts[LIMIT] - counts[REMAINING]
    word = tstate.caller_link()
    below, waiting = WORDS[word], None
    try:
        if tstate.current_frame is not NO_FRAME and not tstate.current_frame.link:
            link_waiting(tstate.current_frame, word, waiting := [])
        following, err = _PyEval_EvalFrameDefault(tstate, entry, frame, err)
        frame = entry

        while True:
            try:
                if following is not frame:
                    if following is NO_FRAME:
                        following, err = deoptimize(tstate, frame)
                        continue
                    if following.previous is frame:
                        following, err = enter(tstate, following, word, err)
                    elif frame.link == word:  # it has yielded
                        POSITIONS[frame.at] = frame.program.instructions[frame.instr_ptr].position
                        unlink(frame)
                    frame = following
                    if frame is not entry:
                        left = counts[LIMIT] - tstate.depth
                        counts[REMAINING] = (left if left > ROOM else ROOM) + 1  # for the handler
                if frame is entry:
                    return (INTERPRETER_EXIT(tstate, entry), None) if err is None else (None, err)

                program = frame.program
                if err is not None:
                    POSITIONS[frame.at] = program.instructions[frame.instr_ptr].position
                    following, err = error(tstate, frame, err)
                    continue
                instruction = program.instructions[frame.next_instr]
                if version[0] != program.unwatched_version or program.local_tools[0]:
                    exit = events.step(tstate, frame, instruction)
                elif instruction.block is not None:
                    exit = instruction.block(tstate, frame)
                else:
                    instruction.heat -= 1
                    if instruction.heat == 0:
                        accelerator.accelerate(frame, instruction)
                        continue
                    frame.instr_ptr, frame.next_instr = instruction.index, instruction.next
                    POSITIONS[frame.at] = instruction.position
                    exit = instruction.handler(tstate, frame, instruction.arg)
                if exit is not None:
                    following, err = exit
                    exit = None
            except BaseException as raised:
                following, err = failed(tstate, frame, err), raised
    finally:
        if waiting is not None:
            for frame in waiting:
                unlink(frame)
        WORDS[word] = below
        counts[REMAINING] = counts[LIMIT] - own_depth
        entry.previous, tstate.spare_entry = NO_FRAME, entry


def new_entry_frame() -> Frame:
    """A frame that stands for whatever called the eval loop, and receives its result."""
    entry = Frame()
    entry.stack = []
    entry.frame_obj = NULL
    entry.link = entry.instr_ptr = entry.return_offset = 0
    entry.owner = FRAME_OWNED_BY_INTERPRETER
    entry.generator = None
    return entry


def enter(tstate: ThreadState, frame: Frame, word: int, err: Error) -> Exit:
    """Put a frame that is being resumed on the host's stack."""
    if frame.frame_obj is NULL:
        try:
            frame_object(frame)
        except BaseException as interruption:
            return exit_unwind(tstate, frame, interruption)
    link(frame, word, frame.generator and frame.generator.gi_exc_state.exc_value)
    return frame, err


def deoptimize(tstate: ThreadState, frame: Frame) -> Exit:
    """Run the general form of an instruction whose specialized form has declined."""
    site = frame.program.instructions[frame.instr_ptr].arg
    return site.general(tstate, frame, site.oparg) or (frame, None)


def failed(tstate: ThreadState, frame: Frame, unwinding: Error) -> Frame:
    """The frame in which to raise what a handler has raised, made ready for `error`."""
    if frame.generator is None:  # interrupted on its way out
        return tstate.current_frame
    if unwinding is None:
        # A block keeps only the frame object's position up to date.
        instruction = frame.program.instructions[frame.program.layout.index(frame)]
        frame.instr_ptr, frame.next_instr = instruction.index, instruction.next
    return frame
