"""Loops, returning, and rearranging the stack. Jumps are in `vm/blocks.py`."""

from objects.code import LEAVE, Exit, Next
from objects.frame import Frame
from vm.unwind import clear_gen_frame


def FOR_ITER(frame: Frame, end_for: int) -> Next:
    # No sentinel: a guest that walks the heap can meet any object as an item.
    try:
        frame.localsplus.append(next(frame.localsplus[-1]))
    except StopIteration:
        return end_for + 1  # END_FOR would pop an item, and there is none
    return None


def RETURN_VALUE(frame: Frame, oparg: int) -> Exit:
    retval = frame.localsplus.pop()
    clear_gen_frame(frame)
    return LEAVE, retval


def COPY(frame: Frame, depth: int) -> None:
    frame.localsplus.append(frame.localsplus[-depth])


def SWAP(frame: Frame, depth: int) -> None:
    stack = frame.localsplus
    stack[-1], stack[-depth] = stack[-depth], stack[-1]
