"""Operators, subscripts, f-strings and patterns.

The VM's values are the host's objects, so these are the host's operations, error messages and all.
Where Python has no plain way to write one, it runs the host's own opcode.
"""

from internal.host.borrowed import Borrowed, host_opcode
from internal.host.hiding import steal
from objects.frame import Frame, ThreadState
from vm.interpreter.stack import peek, pop, pop_many, push


def of_two(opname: str, oparg: int) -> Borrowed:
    return host_opcode(opname, oparg, 2)


def BINARY_OP(tstate: ThreadState, frame: Frame, operation: Borrowed) -> None:
    stack = frame.stack
    left, right = stack[-2], stack[-1]
    del stack[-1], stack[-1]
    stack.append(operation(steal(left), steal(right)))


def COMPARE_OP(tstate: ThreadState, frame: Frame, operation: Borrowed) -> None:
    frame.stack.append(operation(pop(frame, 2), pop(frame)))


def CONTAINS_OP(tstate: ThreadState, frame: Frame, operation: Borrowed) -> None:
    frame.stack.append(operation(pop(frame, 2), pop(frame)))


def IS_OP(tstate: ThreadState, frame: Frame, invert: int) -> None:
    push(frame, (pop(frame, 2) is pop(frame)) != (invert == 1))


def TO_BOOL(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    push(frame, True if pop(frame) else False)


def UNARY_NOT(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    push(frame, not pop(frame))


def UNARY_NEGATIVE(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    push(frame, -pop(frame))


def UNARY_INVERT(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    push(frame, ~pop(frame))


def BINARY_SLICE(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    push(frame, pop(frame, 3)[pop(frame, 2) : pop(frame)])


def STORE_SLICE(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    pop(frame, 3)[pop(frame, 2) : pop(frame)] = pop(frame, 4)


def STORE_SUBSCR(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    pop(frame, 2)[pop(frame)] = pop(frame, 3)


def DELETE_SUBSCR(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    del pop(frame, 2)[pop(frame)]


def CONVERT_VALUE(tstate: ThreadState, frame: Frame, conversion: int) -> None:
    push(frame, host_opcode("CONVERT_VALUE", conversion, 1)(pop(frame)))


def FORMAT_SIMPLE(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    push(frame, f"{pop(frame)}")


def FORMAT_WITH_SPEC(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    push(frame, host_opcode("FORMAT_WITH_SPEC", 0, 2)(*pop_many(frame, 2)))


def BUILD_STRING(tstate: ThreadState, frame: Frame, count: int) -> None:
    push(frame, host_opcode("BUILD_STRING", count, count)(*pop_many(frame, count)))


def BUILD_INTERPOLATION(tstate: ThreadState, frame: Frame, flags: int) -> None:
    """`value, text, format -- interpolation`. Bit 0 says whether there is a format."""
    make = host_opcode("BUILD_INTERPOLATION", flags, 2 + (flags & 1))
    push(frame, make(*pop_many(frame, 2 + (flags & 1))))


def BUILD_TEMPLATE(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    push(frame, host_opcode("BUILD_TEMPLATE", 0, 2)(*pop_many(frame, 2)))


def GET_LEN(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    push(frame, len(peek(frame)))


def MATCH_MAPPING(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    push(frame, host_opcode("MATCH_MAPPING", 0, 1)(peek(frame)))


def MATCH_SEQUENCE(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    push(frame, host_opcode("MATCH_SEQUENCE", 0, 1)(peek(frame)))


def MATCH_KEYS(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    push(frame, host_opcode("MATCH_KEYS", 0, 2)(peek(frame, 2), peek(frame)))


def MATCH_CLASS(tstate: ThreadState, frame: Frame, positional: int) -> None:
    push(frame, host_opcode("MATCH_CLASS", positional, 3)(*pop_many(frame, 3)))
