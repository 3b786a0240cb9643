"""Which tools watch which events (PEP 669), and calling them as the host does.

`sys.settrace` and `sys.setprofile` are tools 7 and 6, whose callbacks the host has registered. They
take the innermost frame that is not hidden, which is the guest's.
"""

import sys
from collections.abc import Callable
from ctypes import (
    PYFUNCTYPE,
    addressof,
    c_char,
    c_char_p,
    c_int,
    c_ssize_t,
    c_uint64,
    c_void_p,
    pythonapi,
)
from functools import update_wrapper
from types import CodeType
from typing import Any

from internal.host import memory
from internal.host.hiding import hide_module, is_hidden
from internal.host.memory import BYTES, OBJECT_AT, WORD, WORDS
from internal.host.support import UnsupportedHostError
from internal.host.thread import TRACING, WHAT_EVENT

(
    PY_START, PY_RESUME, PY_RETURN, PY_YIELD, CALL, LINE, INSTRUCTION, JUMP, BRANCH_LEFT,
    BRANCH_RIGHT, STOP_ITERATION, RAISE, EXCEPTION_HANDLED, PY_UNWIND, PY_THROW, RERAISE, C_RETURN,
    C_RAISE, _BRANCH,
) = range(19)  # fmt: skip
LOCAL_EVENTS = RAISE
"""The events before this one can be watched in one code object, and disabled at one place."""
EVENT_NAMES = {bit.bit_length() - 1: name for name, bit in vars(sys.monitoring.events).items()}

type Callback = Callable[..., object]

SETTRACE = 7
DISABLE, MISSING = sys.monitoring.DISABLE, sys.monitoring.MISSING

_TOOLS, _EVENTS = 8, _BRANCH + 1
_DATA_TOOL_VERSIONS = 4  # in a code object's monitoring data, in words
_BRANCH_HANDLER = 3  # in the host's wrapper around a BRANCH callback, in words
_DEBUG_INTERPRETER_SIZE, _DEBUG_THREADS_HEAD = 6, 9  # in `_PyRuntime`, in words

_States = c_char * (2 * C_RETURN)
_register = sys.monitoring.register_callback
_enter_scope = PYFUNCTYPE(c_int, c_void_p, c_void_p, c_char_p, c_ssize_t)(
    ("PyMonitoring_EnterScope", pythonapi)
)
_DEBUG_OFFSETS = addressof(c_char.in_dll(pythonapi, "_PyRuntime")) // WORD
_INTERPRETER = WORDS[(memory.thread_state_address() + memory.THREAD_INTERPRETER) // WORD]


def _find_callbacks() -> int:
    """The first word of the interpreter's table of callbacks, found by putting one there."""
    marker, size = object(), WORDS[_DEBUG_OFFSETS + _DEBUG_INTERPRETER_SIZE]
    replaced = _register(0, 1 << PY_START, marker)  # type: ignore[arg-type]  # it is not called
    found = BYTES[_INTERPRETER : _INTERPRETER + size].tobytes()
    _register(0, 1 << PY_START, replaced)
    offset = found.rfind(id(marker).to_bytes(WORD, "little"))
    if offset < 0:
        raise UnsupportedHostError("a build that keeps its monitoring callbacks elsewhere")
    return (_INTERPRETER + offset) // WORD


class _Interpreter:
    callbacks: int


def prepare() -> None:
    """Find the host's tables, and keep our own `except` blocks from tools."""
    _Interpreter.callbacks = _find_callbacks()
    vars(sys.monitoring)["register_callback"] = update_wrapper(register_callback, _register)
    for tool in range(_TOOLS - 2):
        event = 1 << EXCEPTION_HANDLED
        register_callback(tool, event, register_callback(tool, event, None))


def register_callback(tool_id: int, event: int, func: Callback | None, /) -> Callback | None:
    """`sys.monitoring.register_callback`. The host reports this one event even from hidden code."""
    if type(event) is int and event == 1 << EXCEPTION_HANDLED and func is not None:
        func = _Unhidden(func)
    replaced = _register(tool_id, event, func)
    return replaced.callback if type(replaced) is _Unhidden else replaced


class _Unhidden:
    def __init__(self, callback: Callback) -> None:
        self.callback = callback

    def __call__(self, code: object, /, *args: object) -> object:
        if type(code) is CodeType and is_hidden(code):
            return None
        return self.callback(code, *args)


def global_tools() -> bytes:
    """For each event, a bit for each tool that watches it in all code."""
    states, version = _States(), c_uint64(1)
    _enter_scope(addressof(states), addressof(version), bytes(range(C_RETURN)), C_RETURN)
    return states.raw[::2]


def is_watched(event: int) -> bool:
    return global_tools()[event] != 0


def local_data(code: CodeType) -> memoryview:
    """A view whose item 0 is not zero once some tool has watched events in this code alone."""
    word = (id(code) + memory.CO_MONITORING) // WORD
    return WORDS[word : word + 1]


def local_settings(data: int) -> bytes:
    """Something that changes whenever `local_tools` does, unless the thread's version does."""
    return BYTES[data : data + (_DATA_TOOL_VERSIONS + _TOOLS) * WORD].tobytes()


def local_tools(data: int) -> bytes:
    """For each local event, a bit for each tool that watches it in the code that has this data."""
    versions = _Interpreter.callbacks + _TOOLS * _EVENTS + _TOOLS
    current = 0  # the tools that have not been cleared since they asked
    for tool in range(_TOOLS):
        if WORDS[data // WORD + _DATA_TOOL_VERSIONS + tool] == WORDS[versions + tool]:
            current |= 1 << tool
    return bytes([tools & current for tools in BYTES[data : data + LOCAL_EVENTS]])


def restart_count() -> int:
    """A number that `sys.monitoring.restart_events` changes."""
    return WORDS[(_INTERPRETER + WORDS[_DEBUG_OFFSETS + _DEBUG_THREADS_HEAD]) // WORD - 2]


def _callback(tool: int, event: int) -> Any:  # Any: a tool may have registered anything
    word = _Interpreter.callbacks + tool * _EVENTS + event
    return OBJECT_AT[WORDS[word]] if WORDS[word] else None


def watches_both_branches(tool: int, event: int) -> bool:
    """Whether a tool's callback for BRANCH_LEFT or BRANCH_RIGHT is its one for the older BRANCH."""
    is_branch = event in (BRANCH_LEFT, BRANCH_RIGHT)
    return is_branch and type(_callback(tool, event)).__name__ == "branch_event_handler"


def call_tool(counts: memoryview, tool: int, event: int, *args: object, slot: int = -1) -> object:
    """Call a tool's callback for an event, or the one that it has for the event `slot`."""
    callback = _callback(tool, event if slot < 0 else slot)
    if callback is None:
        return None
    if watches_both_branches(tool, event):
        # The host's wrapper would find no sign of the event in the code, and pass nothing on.
        callback = OBJECT_AT[WORDS[id(callback) // WORD + _BRANCH_HANDLER]]
    outer, counts[WHAT_EVENT] = counts[WHAT_EVENT], event
    counts[TRACING] += 1
    try:
        return callback(*args)
    finally:
        counts[TRACING] -= 1
        counts[WHAT_EVENT] = outer


def remove_callback(tool: int, event: int) -> None:
    _register(tool, 1 << event, None)


hide_module(__name__)
