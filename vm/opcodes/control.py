"""Returning, and rearranging the stack. Jumps and loops are in `vm/blocks.py`."""

from objects.code import LEAVE, Exit
from objects.frame import Frame
from vm.unwind import clear_gen_frame


def RETURN_VALUE(frame: Frame, oparg: int) -> Exit:
    retval = frame.localsplus.pop()
    clear_gen_frame(frame)
    return LEAVE, retval


def COPY(frame: Frame, depth: int) -> None:
    frame.localsplus.append(frame.localsplus[-depth])


def SWAP(frame: Frame, depth: int) -> None:
    stack = frame.localsplus
    stack[-1], stack[-depth] = stack[-depth], stack[-1]
