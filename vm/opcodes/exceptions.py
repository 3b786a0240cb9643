"""Raising and handling exceptions."""

from sys import exception as handled_exception

from internal.host.exceptions import get_traceback, match_group
from objects.code import EXCEPTION_UNWIND, Exit
from objects.frame import Frame, _PyGen_GetGeneratorFromFrame
from vm.thread_state import set_handled
from vm.unwind import PyTraceBack_Here


def RAISE_VARARGS(frame: Frame, count: int) -> Exit:
    stack = frame.localsplus
    if count == 2:
        cause = stack.pop()
        raise stack.pop() from cause
    if count == 1:
        raise stack.pop()
    exc = handled_exception()
    if exc is None:
        raise RuntimeError("No active exception to reraise")
    return EXCEPTION_UNWIND, exc


def RERAISE(frame: Frame, lasti_depth: int) -> Exit:
    exc = frame.localsplus.pop()
    if lasti_depth:
        frame.instr_ptr = frame.localsplus[-lasti_depth]
    return EXCEPTION_UNWIND, exc


def PUSH_EXC_INFO(frame: Frame, oparg: int) -> None:
    """`exc -- previous, exc`: enter a handler."""
    item, exc = _PyGen_GetGeneratorFromFrame(frame).gi_exc_state, frame.localsplus[-1]
    frame.localsplus[-1:] = item.exc_value, exc
    set_handled(item, exc)


def POP_EXCEPT(frame: Frame, oparg: int) -> None:
    set_handled(_PyGen_GetGeneratorFromFrame(frame).gi_exc_state, frame.localsplus[-1])
    del frame.localsplus[-1]


def CHECK_EG_MATCH(frame: Frame, oparg: int) -> None:
    """`exc, kinds -- rest, match`: one `except*` clause."""
    stack = frame.localsplus
    kinds, exc = stack.pop(), stack.pop()
    rest, match = match_group(exc, kinds)
    if match is not None:
        if not issubclass(type(exc), BaseExceptionGroup):
            PyTraceBack_Here(frame, match)  # a group was made here to wrap it
        set_handled(_PyGen_GetGeneratorFromFrame(frame).gi_exc_state, match)
    stack += rest, match


def WITH_EXCEPT_START(frame: Frame, oparg: int) -> None:
    """`exit, NULL, lasti, previous, exc -- the same, result`: call `__exit__` with an exception."""
    exit, exc = frame.localsplus[-5], frame.localsplus[-1]
    frame.localsplus.append(exit(type(exc), exc, get_traceback(exc)))
