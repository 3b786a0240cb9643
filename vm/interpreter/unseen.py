"""When the opcodes that make, delegate to and finish a generator run no other code.

A recursive generator does little else. While these tests hold, its frames need never be shown, and
so need no frame objects.
"""

from collections.abc import Callable
from inspect import CO_COROUTINE
from types import CellType, FunctionType
from typing import Any

from internal.host.frames import NAMESPACE
from internal.host.hiding import CO_NO_MONITORING_EVENTS, CO_SUSPENDS
from internal.host.lifetime import WEAKREF_COUNT
from internal.host.memory import flags_of
from internal.host.thread import LIMIT, ROOM
from objects.frame import Frame, ThreadState
from objects.structs import Coroutine, Generator
from vm.interpreter.opcodes.calls import Call

# Any: each opcode has its own kind of argument.
type Test = Callable[[ThreadState, Frame, Any], bool]

EMPTY = CellType()
"""An empty cell equals this. Comparing with it looks at no cell's value."""


def is_plain(value: object) -> bool:
    """Whether dropping a value is sure to run no other code."""
    kind = type(value)
    return kind is int or value is None or kind is str or kind is bool or kind is float


def _calls_routed_function(tstate: ThreadState, frame: Frame, call: Call) -> bool:
    """Such a call only binds its arguments, unless a coroutine must record where it was made."""
    function = frame.stack[-call.operands]
    flags = flags_of(function) if type(function) is FunctionType else 0
    if not flags & CO_SUSPENDS or not flags & CO_NO_MONITORING_EVENTS:
        return False
    if flags & CO_COROUTINE and tstate.coroutine_origin_tracking_depth:
        return False
    return tstate.depth + 2 * ROOM < tstate.counts[LIMIT]


def _is_generator(tstate: ThreadState, frame: Frame, oparg: int) -> bool:
    return type(frame.stack[-1]) is Generator


def _is_coroutine(tstate: ThreadState, frame: Frame, oparg: int) -> bool:
    return type(frame.stack[-1]) is Coroutine


def _has_plain_variables(tstate: ThreadState, frame: Frame, oparg: int) -> bool:
    for cell in frame.fast[:NAMESPACE]:
        if cell != EMPTY and type(value := cell.cell_contents) is not int and not is_plain(value):
            return False
    return frame.fast[NAMESPACE] is None


def _drops_own_delegate(tstate: ThreadState, frame: Frame, oparg: int) -> bool:
    """It has finished, so only a weak reference's callback could run."""
    delegate = frame.stack[-2]
    is_ours = type(delegate) is Generator or type(delegate) is Coroutine
    return is_ours and not WEAKREF_COUNT[delegate]


TESTS: dict[str, Test] = {
    "CALL": _calls_routed_function,
    "END_SEND": _drops_own_delegate,
    "GET_AWAITABLE": _is_coroutine,
    "GET_YIELD_FROM_ITER": _is_generator,
    "RETURN_VALUE": _has_plain_variables,
}
