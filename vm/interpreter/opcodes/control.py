"""Constants, jumps, and rearranging the stack. A jump's argument is its target."""

from objects.frame import Frame, ThreadState
from objects.runtime import NULL
from vm.ceval import Exit
from vm.interpreter.stack import peek, pop, push
from vm.runtime import _Py_HandlePending


def NOP(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    """Nothing. It holds a line number."""


NOT_TAKEN = NOP  # Tools are told here that a branch was not taken.
EXTENDED_ARG = NOP  # Decoding has put its bits in the next argument.


def LOAD_CONST(tstate: ThreadState, frame: Frame, value: object) -> None:
    push(frame, value)


LOAD_SMALL_INT = LOAD_CONST


def PUSH_NULL(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    push(frame, NULL)


def POP_TOP(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    pop(frame)


POP_ITER = POP_TOP


def COPY(tstate: ThreadState, frame: Frame, depth: int) -> None:
    push(frame, peek(frame, depth))


def SWAP(tstate: ThreadState, frame: Frame, depth: int) -> None:
    frame.stack[-1], frame.stack[-depth] = frame.stack[-depth], frame.stack[-1]


def jump(frame: Frame, target: int) -> Exit:
    frame.next_instr = target
    return frame, None


def JUMP_FORWARD(tstate: ThreadState, frame: Frame, target: int) -> Exit:
    return jump(frame, target)


JUMP_BACKWARD_NO_INTERRUPT = JUMP_FORWARD  # This is the loop of a `yield from` or an `await`.


def JUMP_BACKWARD(tstate: ThreadState, frame: Frame, target: int) -> Exit:
    """Any other loop lets signals in each time round."""
    err = _Py_HandlePending(tstate)
    return jump(frame, target) if err is None else (frame, err)


def POP_JUMP_IF_TRUE(tstate: ThreadState, frame: Frame, target: int) -> Exit | None:
    return jump(frame, target) if pop(frame) else None


def POP_JUMP_IF_FALSE(tstate: ThreadState, frame: Frame, target: int) -> Exit | None:
    return None if pop(frame) else jump(frame, target)


def POP_JUMP_IF_NONE(tstate: ThreadState, frame: Frame, target: int) -> Exit | None:
    return jump(frame, target) if pop(frame) is None else None


def POP_JUMP_IF_NOT_NONE(tstate: ThreadState, frame: Frame, target: int) -> Exit | None:
    return None if pop(frame) is None else jump(frame, target)
