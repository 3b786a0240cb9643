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

from internal.host.hiding import is_hidden
from internal.host.layout import INTERPRETER, OFFSETS, WORD
from internal.host.memory import BYTES, address_of, field_view, object_at
from internal.host.thread import TRACING, WHAT_EVENT, HostThread

(
    PY_START, PY_RESUME, PY_RETURN, PY_YIELD, CALL, LINE, INSTRUCTION, JUMP, BRANCH_LEFT,
    BRANCH_RIGHT, STOP_ITERATION, RAISE, EXCEPTION_HANDLED, PY_UNWIND, PY_THROW, RERAISE, C_RETURN,
    C_RAISE,
) = range(18)  # fmt: skip
LOCAL_EVENTS = RAISE
"""The events before this one can be watched in one code object, and disabled at one place."""
EVENT_NAMES = {bit.bit_length() - 1: name for name, bit in vars(sys.monitoring.events).items()}

type Callback = Callable[..., object]

SETTRACE = 7
DISABLE, MISSING = sys.monitoring.DISABLE, sys.monitoring.MISSING

_TOOLS = 8
_CO_MONITORING = field_view(OFFSETS.co_monitoring)
_TOOL_VERSIONS_OF_CODE = field_view(OFFSETS.tool_versions)
_BRANCH_HANDLER = field_view(OFFSETS.handler)
_CALLBACKS = field_view(INTERPRETER.monitoring_callables)
_TOOL_VERSIONS = field_view(INTERPRETER.monitoring_callables + OFFSETS.monitoring_tool_versions)
_LAST_RESTART = field_view(INTERPRETER.threads_head + OFFSETS.last_restart_version)

_States = c_char * (2 * C_RETURN)
_register = sys.monitoring.register_callback
_enter_scope = PYFUNCTYPE(c_int, c_void_p, c_void_p, c_char_p, c_ssize_t)(
    ("PyMonitoring_EnterScope", pythonapi)
)


def prepare() -> None:
    """Keep our own `except` blocks from tools."""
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


class _Known:
    """What `global_tools` last found, and the version at which it looked."""

    tools: tuple[int, bytes] = -1, b""


def global_tools(thread: HostThread) -> bytes:
    """For each event, a bit for each tool that watches it in all code. With no tool it is empty."""
    version, (known_version, tools) = thread.monitoring_version[0], _Known.tools
    if version != known_version:
        states, stale = _States(), c_uint64(1)
        _enter_scope(addressof(states), addressof(stale), bytes(range(C_RETURN)), C_RETURN)
        tools = states.raw[::2] if any(states.raw[::2]) else b""
        _Known.tools = version, tools
    return tools


def local_data(code: CodeType) -> memoryview:
    """A view whose item 0 is not zero once some tool has watched events in this code alone."""
    address = address_of(code)
    return _CO_MONITORING[address : address + 1]


def local_settings(data: int) -> bytes:
    """Something that changes whenever `local_tools` does, unless the thread's version does."""
    return BYTES[data : data + OFFSETS.tool_versions + _TOOLS * WORD].tobytes()


def local_tools(data: int) -> bytes:
    """For each local event, a bit for each tool that watches it in the code that has this data."""
    current = 0  # the tools that have not been cleared since they asked
    for tool in range(_TOOLS):
        if _TOOL_VERSIONS_OF_CODE[data + tool * WORD] == _TOOL_VERSIONS[tool * WORD]:
            current |= 1 << tool
    start = data + OFFSETS.local_monitors
    return bytes([tools & current for tools in BYTES[start : start + LOCAL_EVENTS]])


def restart_count() -> int:
    """A number that `sys.monitoring.restart_events` changes."""
    return _LAST_RESTART[0]


def _callback(tool: int, event: int) -> Any:  # Any: a tool may have registered anything
    address = _CALLBACKS[tool * OFFSETS.callables_of_a_tool + event * WORD]
    return object_at(address) if address else None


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
        callback = object_at(_BRANCH_HANDLER[address_of(callback)])
    outer, counts[WHAT_EVENT] = counts[WHAT_EVENT], event
    counts[TRACING] += 1
    try:
        return callback(*args)
    finally:
        counts[TRACING] -= 1
        counts[WHAT_EVENT] = outer


def remove_callback(tool: int, event: int) -> None:
    _register(tool, 1 << event, None)
