"""Building and unpacking containers. A `depth` is how far beneath its operands one is."""

from internal.host.borrowed import host_opcode, unpacker
from objects.frame import Frame, ThreadState
from vm.interpreter.stack import peek, pop, pop_many, push, push_many


def BUILD_TUPLE(tstate: ThreadState, frame: Frame, count: int) -> None:
    push(frame, (*pop_many(frame, count),))


def BUILD_LIST(tstate: ThreadState, frame: Frame, count: int) -> None:
    push(frame, pop_many(frame, count))


def BUILD_SET(tstate: ThreadState, frame: Frame, count: int) -> None:
    push(frame, host_opcode("BUILD_SET", count, count)(*pop_many(frame, count)))


def BUILD_MAP(tstate: ThreadState, frame: Frame, count: int) -> None:
    push(frame, host_opcode("BUILD_MAP", count, 2 * count)(*pop_many(frame, 2 * count)))


def BUILD_SLICE(tstate: ThreadState, frame: Frame, count: int) -> None:
    push(frame, host_opcode("BUILD_SLICE", count, count)(*pop_many(frame, count)))


def LIST_APPEND(tstate: ThreadState, frame: Frame, depth: int) -> None:
    peek(frame, depth + 1).append(pop(frame))


def LIST_EXTEND(tstate: ThreadState, frame: Frame, depth: int) -> None:
    host_opcode("LIST_EXTEND", 1, 2)(peek(frame, depth + 1), pop(frame))


def SET_ADD(tstate: ThreadState, frame: Frame, depth: int) -> None:
    host_opcode("SET_ADD", 1, 2)(peek(frame, depth + 1), pop(frame))


def SET_UPDATE(tstate: ThreadState, frame: Frame, depth: int) -> None:
    host_opcode("SET_UPDATE", 1, 2)(peek(frame, depth + 1), pop(frame))


def MAP_ADD(tstate: ThreadState, frame: Frame, depth: int) -> None:
    """`key, value --`"""
    value = pop(frame)
    peek(frame, depth + 1)[pop(frame)] = value


def DICT_UPDATE(tstate: ThreadState, frame: Frame, depth: int) -> None:
    host_opcode("DICT_UPDATE", 1, 2)(peek(frame, depth + 1), pop(frame))


def DICT_MERGE(tstate: ThreadState, frame: Frame, depth: int) -> None:
    """Add `**keywords` to a call's. An error names the function, which is three further down."""
    merge = host_opcode("DICT_MERGE", 1, 5)
    merge(peek(frame, depth + 4), None, None, peek(frame, depth + 1), pop(frame))


def UNPACK_SEQUENCE(tstate: ThreadState, frame: Frame, count: int) -> None:
    push_many(frame, unpacker("UNPACK_SEQUENCE", count, count)(pop(frame)), count)


def UNPACK_EX(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    """`a, *rest, z = value`. The low byte counts the names before the star, the rest after."""
    count = (oparg & 0xFF) + 1 + (oparg >> 8)
    push_many(frame, unpacker("UNPACK_EX", oparg, count)(pop(frame)), count)
