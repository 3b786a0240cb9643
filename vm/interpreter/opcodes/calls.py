"""Calling and making functions.

For a call, the stack holds the callable, then a first argument or NULL, then the other arguments.
The callee can free an argument with `del`, so no variable here holds one.
"""

from dis import _intrinsic_1_descs  # type: ignore[attr-defined]  # not in typeshed
from types import FunctionType

from internal.host.borrowed import borrow, call_with_null, import_star, make_function
from internal.host.frames import FUNCTION, NAMESPACE
from internal.host.hiding import steal
from internal.host.stack import callee
from objects.async_gen_asend import _PyAsyncGenValueWrapperNew
from objects.frame import Frame, ThreadState
from objects.runtime import NULL
from vm.ceval import stopiteration_error
from vm.interpreter.stack import peek, pop, push

_ASYNC_GEN_WRAP = _intrinsic_1_descs.index("INTRINSIC_ASYNC_GEN_WRAP")
_STOPITERATION_ERROR = _intrinsic_1_descs.index("INTRINSIC_STOPITERATION_ERROR")
_IMPORT_STAR = _intrinsic_1_descs.index("INTRINSIC_IMPORT_STAR")
_INTRINSICS = [borrow(1, ("CALL_INTRINSIC_1", n)) for n in range(len(_intrinsic_1_descs))]
_WITH_KEYWORDS = call_with_null("CALL_FUNCTION_EX", 0, 4)
_WITHOUT_KEYWORDS = call_with_null("CALL_FUNCTION_EX", 0, 4, last_too=True)


class Call:
    """The argument of CALL or CALL_KW: the host's own opcode, with and without a first argument."""

    __slots__ = ("operands", "with_self", "without_self")

    def __init__(self, opname: str, count: int) -> None:
        self.operands = count + (3 if opname == "CALL_KW" else 2)
        self.with_self = borrow(self.operands, (opname, count))
        self.without_self = call_with_null(opname, count, self.operands)


def CALL(tstate: ThreadState, frame: Frame, call: Call) -> None:
    operands = frame.stack[-call.operands :]
    del frame.stack[-call.operands :]
    if operands[1] is not NULL:
        frame.stack.append(call.with_self(*steal(operands)))
    else:
        if type(operands[0]) is not FunctionType:
            operands[0] = callee(operands[0], tstate, frame)
        frame.stack.append(call.without_self(*steal(operands)))


CALL_KW = CALL
"""The last arguments are keywords. Their names are on top, in a tuple."""


def CALL_FUNCTION_EX(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    """`function, NULL, args, keywords or NULL -- result`"""
    call = _WITHOUT_KEYWORDS if peek(frame) is NULL else _WITH_KEYWORDS
    function = callee(pop(frame, 4), tstate, frame)
    push(frame, call(steal(function), pop(frame, 3), pop(frame, 2), pop(frame)))


def CALL_INTRINSIC_1(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    """Two of these functions exist for generators alone, and are the mirror's."""
    if oparg == _ASYNC_GEN_WRAP:
        push(frame, _PyAsyncGenValueWrapperNew(pop(frame)))
    elif oparg == _STOPITERATION_ERROR:
        push(frame, stopiteration_error(tstate, pop(frame)))
    elif oparg == _IMPORT_STAR:
        import_star(peek(frame), frame.fast[NAMESPACE])
    else:
        push(frame, _INTRINSICS[oparg](pop(frame)))


def MAKE_FUNCTION(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    push(frame, make_function(pop(frame), frame.fast[FUNCTION].__globals__))
