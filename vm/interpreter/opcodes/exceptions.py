"""Raising and handling exceptions. Finding the handler is the mirror's, in `vm/ceval.py`."""

from sys import exception as handled_exception

from internal.host.exceptions import get_traceback, match_group
from internal.host.frames import POSITIONS
from internal.host.stack import show_handled
from internal.host.typeslots import is_instance
from objects.frame import Frame, ThreadState
from objects.runtime import NULL, Error
from objects.structs import ErrStackItem
from vm.ceval import PY_MONITORING_EVENT_RERAISE, Exit, exception_unwind
from vm.interpreter import events
from vm.interpreter.stack import peek, pop, push
from vm.runtime import PyTraceBack_Here


def RAISE_VARARGS(tstate: ThreadState, frame: Frame, count: int) -> Exit:
    if count == 2:
        raise pop(frame, 2) from pop(frame)
    if count == 1:
        raise pop(frame)
    exc = handled_exception()
    if exc is None:
        raise RuntimeError("No active exception to reraise")
    return _raise_again(tstate, frame, exc)


def RERAISE(tstate: ThreadState, frame: Frame, lasti_depth: int) -> Exit:
    """`exc --`. With an argument, the frame first goes back to where the error was raised."""
    exc = pop(frame)
    if lasti_depth:
        frame.instr_ptr = peek(frame, lasti_depth)
        POSITIONS[frame.at] = frame.program.instructions[frame.instr_ptr].position
    return _raise_again(tstate, frame, exc)


def _raise_again(tstate: ThreadState, frame: Frame, exc: BaseException) -> Exit:
    exc = events.fire_exception(frame, frame.next_instr - 1, PY_MONITORING_EVENT_RERAISE, exc)
    return exception_unwind(tstate, frame, exc)


def _item(frame: Frame) -> ErrStackItem:
    """The running generator's item, which is `tstate.exc_info`."""
    return frame.generator.gi_exc_state  # type: ignore[union-attr]  # the frame is running


def _set_handled(frame: Frame, exc: Error) -> None:
    show_handled(frame, exc)
    _item(frame).exc_value = exc


def PUSH_EXC_INFO(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    """`exc -- previous, exc`: enter a handler."""
    exc = pop(frame)
    push(frame, _item(frame).exc_value)
    push(frame, exc)
    _set_handled(frame, exc)


def POP_EXCEPT(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    """`previous --`: leave it."""
    _set_handled(frame, pop(frame))


def CHECK_EG_MATCH(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    """`exc, kinds -- rest, match`: one `except*` clause."""
    kinds, exc = pop(frame), pop(frame)
    rest, match = match_group(exc, kinds)
    if match is not None:
        if not is_instance(exc, BaseExceptionGroup):  # a group was made here to wrap it
            PyTraceBack_Here(frame, match)
        _set_handled(frame, match)
    push(frame, rest)
    push(frame, match)


def WITH_EXCEPT_START(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    """`exit, self or NULL, lasti, previous, exc -- the same, result`: call `__exit__`."""
    exit, self, _, _, exc = frame.stack[-5:]
    args = type(exc), exc, get_traceback(exc)
    push(frame, exit(*args) if self is NULL else exit(self, *args))
