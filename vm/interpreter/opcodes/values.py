"""The opcodes that only work on values: operators, containers, f-strings and patterns.

The VM's values are the host's objects, so it hands the operands to the host's own opcode. The
results, the error messages and the order in which things are freed are then all CPython's.
"""

from dis import stack_effect
from opcode import hasname, opmap

from internal.host.borrowed import Borrowed, borrow
from internal.host.hiding import steal
from objects.frame import Frame, ThreadState
from vm.interpreter.stack import pop


def operands(n: int) -> dict[str, tuple[int, int]]:
    """With an argument of `n`: how many operands each leaves on the stack, and how many it pops."""
    return {
        "BINARY_SLICE": (0, 3),
        "BUILD_INTERPOLATION": (0, 2 + (n & 1)),
        "BUILD_LIST": (0, n),
        "BUILD_MAP": (0, 2 * n),
        "BUILD_SET": (0, n),
        "BUILD_SLICE": (0, n),
        "BUILD_STRING": (0, n),
        "BUILD_TEMPLATE": (0, 2),
        "BUILD_TUPLE": (0, n),
        "CALL_INTRINSIC_2": (0, 2),
        "CHECK_EXC_MATCH": (1, 1),
        "CONVERT_VALUE": (0, 1),
        "DELETE_ATTR": (0, 1),
        "DELETE_SUBSCR": (0, 2),
        "DICT_MERGE": (n + 3, 1),
        "DICT_UPDATE": (n, 1),
        "FORMAT_SIMPLE": (0, 1),
        "FORMAT_WITH_SPEC": (0, 2),
        "GET_ITER": (0, 1),
        "GET_LEN": (1, 0),
        "IMPORT_FROM": (1, 0),
        "LIST_APPEND": (n, 1),
        "LIST_EXTEND": (n, 1),
        "LOAD_COMMON_CONSTANT": (0, 0),
        "MAP_ADD": (n, 2),
        "MATCH_CLASS": (0, 3),
        "MATCH_KEYS": (2, 0),
        "MATCH_MAPPING": (1, 0),
        "MATCH_SEQUENCE": (1, 0),
        "SET_ADD": (n, 1),
        "SET_FUNCTION_ATTRIBUTE": (0, 2),
        "SET_UPDATE": (n, 1),
        "STORE_ATTR": (0, 2),
        "STORE_SLICE": (0, 4),
        "STORE_SUBSCR": (0, 3),
        "UNARY_INVERT": (0, 1),
        "UNARY_NEGATIVE": (0, 1),
        "UNARY_NOT": (0, 1),
        "UNPACK_EX": (0, 1),
        "UNPACK_SEQUENCE": (0, 1),
    }


def borrowed(opname: str, oparg: int, argval: object) -> tuple[Borrowed, int, int]:
    """The argument of `run_on_host`: a function, how many values it takes, and how many to pop."""
    kept, popped = operands(oparg)[opname]
    pushed = popped + stack_effect(opmap[opname], oparg)
    oparg, name = (0, argval) if opmap[opname] in hasname else (oparg, "")
    steps = (opname, oparg), ("BUILD_TUPLE", pushed)
    return borrow(kept + popped, *steps, results=pushed, name=name), kept + popped, popped


def run_on_host(tstate: ThreadState, frame: Frame, opcode: tuple[Borrowed, int, int]) -> None:
    (function, taken, popped), depth = opcode, len(frame.stack)
    values = frame.stack[depth - taken :]
    del frame.stack[depth - popped :]
    frame.stack += function(*steal(values))


def BINARY_OP(tstate: ThreadState, frame: Frame, operation: Borrowed) -> None:
    """The same, written out for the commonest opcodes, which have two operands and one result."""
    stack = frame.stack
    left, right = stack[-2], stack[-1]
    del stack[-1], stack[-1]
    stack.append(operation(steal(left), steal(right)))


COMPARE_OP = CONTAINS_OP = IS_OP = BINARY_OP


def TO_BOOL(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    frame.stack.append(True if pop(frame) else False)
