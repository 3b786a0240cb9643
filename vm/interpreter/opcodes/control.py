"""Constants, jumps, and rearranging the stack. A jump's argument is its target."""

from internal.host.borrowed import host_opcode
from internal.host.thread import handle_pending
from objects.frame import Frame, ThreadState
from objects.runtime import NULL
from vm.ceval import Exit
from vm.interpreter.stack import peek, pop, push, swap


def NOP(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    """Nothing. It holds a line number."""


def NOT_TAKEN(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    """Nothing. Tools are told here that a branch was not taken."""


def EXTENDED_ARG(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    """Nothing. Decoding has put its bits in the next argument."""


def LOAD_CONST(tstate: ThreadState, frame: Frame, value: object) -> None:
    push(frame, value)


def LOAD_SMALL_INT(tstate: ThreadState, frame: Frame, value: int) -> None:
    push(frame, value)


def LOAD_COMMON_CONSTANT(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    push(frame, host_opcode("LOAD_COMMON_CONSTANT", oparg, 0)())


def PUSH_NULL(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    push(frame, NULL)


def POP_TOP(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    pop(frame)


def COPY(tstate: ThreadState, frame: Frame, depth: int) -> None:
    push(frame, peek(frame, depth))


def SWAP(tstate: ThreadState, frame: Frame, depth: int) -> None:
    swap(frame, depth)


def jump(frame: Frame, target: int) -> Exit:
    frame.next_instr = target
    return frame, None


def JUMP_FORWARD(tstate: ThreadState, frame: Frame, target: int) -> Exit:
    return jump(frame, target)


def JUMP_BACKWARD(tstate: ThreadState, frame: Frame, target: int) -> Exit:
    """A loop lets signals in each time round."""
    if tstate.pending[0]:
        err = handle_pending()
        if err is not None:
            return frame, err
    return jump(frame, target)


def JUMP_BACKWARD_NO_INTERRUPT(tstate: ThreadState, frame: Frame, target: int) -> Exit:
    """The loop of a `yield from` or an `await` does not."""
    return jump(frame, target)


def POP_JUMP_IF_TRUE(tstate: ThreadState, frame: Frame, target: int) -> Exit | None:
    if pop(frame):
        return jump(frame, target)
    return None


def POP_JUMP_IF_FALSE(tstate: ThreadState, frame: Frame, target: int) -> Exit | None:
    if not pop(frame):
        return jump(frame, target)
    return None


def POP_JUMP_IF_NONE(tstate: ThreadState, frame: Frame, target: int) -> Exit | None:
    if pop(frame) is None:
        return jump(frame, target)
    return None


def POP_JUMP_IF_NOT_NONE(tstate: ThreadState, frame: Frame, target: int) -> Exit | None:
    if pop(frame) is not None:
        return jump(frame, target)
    return None
