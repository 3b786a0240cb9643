"""Where CPython keeps the few fields that no API exposes. No other file knows an offset.

Importing this module checks each one against a value that is known by other means, and refuses the
host if any differs. The checks only read, and follow a pointer only after they have checked it.
"""

import sys
from collections.abc import Callable
from ctypes import (
    PYFUNCTYPE,
    addressof,
    c_char,
    c_int,
    c_ssize_t,
    c_void_p,
    py_object,
    pythonapi,
    string_at,
)
from gc import get_referents
from sys import monitoring
from types import FrameType
from typing import NamedTuple

from internal.host.support import UnsupportedHostError

WORD = 8


class Offsets(NamedTuple):
    """In bytes from the start of each struct, under the C's name for the field."""

    # Objects
    ob_refcnt: int = 0
    first_slot: int = 16  # of an instance whose class has `__slots__`
    ob_item: int = 32  # of a tuple
    tp_name: int = 24
    tp_init: int = 296
    tp_version_tag: int = 384
    am_await: int = 416  # of a class that was made by a `class` statement
    nb_bool: int = 520  # likewise
    gi_iframe: int = 72
    func_globals: int = 16
    func_builtins: int = 24
    func_code: int = 48
    func_version: int = 144
    co_flags: int = 48
    co_monitoring: int = 176
    co_firsttraceable: int = 192
    co_code_adaptive: int = 208

    # PyFrameObject
    f_frame: int = 24
    f_trace_lines: int = 44
    f_overwritten_fast_locals: int = 64
    f_frame_data: int = 72

    # _PyInterpreterFrame
    f_executable: int = 0
    previous: int = 8
    f_funcobj: int = 16
    f_globals: int = 24
    f_builtins: int = 32
    f_locals: int = 40
    frame_obj: int = 48
    instr_ptr: int = 56
    stackpointer: int = 64
    owner: int = 74
    localsplus: int = 80

    # Not offsets, but values that a _PyInterpreterFrame holds
    owned_by_frame_object: int = 2
    owned_by_interpreter: int = 3
    reference_tag: int = 1  # is set in a reference that is not counted. Alone, it means NULL

    # PyThreadState
    eval_breaker: int = 24
    py_recursion_remaining: int = 48
    py_recursion_limit: int = 52
    tracing: int = 60
    what_event: int = 64
    current_frame: int = 72

    # _PyRuntime, which starts with a table of sizes and offsets for debuggers
    interpreter_size: int = 48
    threads_head: int = 72

    # PyInterpreterState, which differs between platforms. So these start from other fields
    last_restart_version: int = -16  # from `threads.head`
    callables_of_a_tool: int = 152  # the length of a row of `monitoring_callables`
    monitoring_tool_versions: int = 1280  # from `monitoring_callables`

    # _PyCoMonitoringData
    local_monitors: int = 0
    tool_versions: int = 32

    # _PyLegacyBranchEventHandler
    handler: int = 24


class Interpreter(NamedTuple):
    """The addresses of two fields of this interpreter's state."""

    monitoring_callables: int
    threads_head: int


thread_state_address: Callable[[], int] = PYFUNCTYPE(c_void_p)(("PyThreadState_Get", pythonapi))

_interpreter = PYFUNCTYPE(c_void_p)(("PyInterpreterState_Get", pythonapi))
_first_thread = PYFUNCTYPE(c_void_p, c_void_p)(("PyInterpreterState_ThreadHead", pythonapi))
_text_of = PYFUNCTYPE(c_void_p, py_object)(("PyUnicode_AsUTF8", pythonapi))
_slot_of = PYFUNCTYPE(c_void_p, py_object, c_int)(("PyType_GetSlot", pythonapi))
_PY_NB_BOOL, _PY_TP_INIT, _PY_AM_AWAIT = 9, 60, 77  # in the stable ABI


def _read(address: int, size: int = WORD) -> int:
    return int.from_bytes(string_at(address, size), "little", signed=True)


def _require(*facts: bool) -> None:
    if not all(facts):
        raise UnsupportedHostError("a build whose internal structs are laid out differently")


def check(at: Offsets) -> Interpreter:
    _check_objects(at)
    _check_version_tag(at)
    _check_code(at)
    _check_running_frame(at)
    _check_finished_frame(at)
    found = _find_interpreter(at)
    sys.call_tracing(_check_tools, (at, found))  # so that it works inside a debugger too
    return found


def _check_objects(at: Offsets) -> None:
    class Probe:
        __slots__ = ("slot",)
        slot: object

        def __await__(self) -> None: ...

        __bool__ = __await__

    probe, generator = Probe(), (n for n in "")
    probe.slot = pair = probe.__await__, generator
    versioned, changed = lambda: None, lambda: None
    changed.__code__ = changed.__code__.replace()
    _require(
        _read(id(pair) + at.ob_refcnt, 4) == 2 != _read(id(pair[0]) + at.ob_refcnt, 4),
        _read(id(probe) + at.first_slot) == id(pair),
        _read(id(pair) + at.ob_item + WORD) == id(generator),
        _read(id(Probe) + at.tp_name) == _text_of(Probe.__name__),
        _read(id(Probe) + at.tp_init) == _slot_of(Probe, _PY_TP_INIT),
        _read(id(Probe) + at.nb_bool) == _slot_of(Probe, _PY_NB_BOOL),
        _read(id(Probe) + at.am_await) == _slot_of(Probe, _PY_AM_AWAIT),
        _read(id(generator) + at.gi_iframe + at.f_executable) == id(generator.gi_code),  # type: ignore[attr-defined]
        _read(id(changed) + at.func_code) == id(changed.__code__),
        _read(id(changed) + at.func_globals) == id(globals()),
        _read(id(changed) + at.func_builtins) == id(sys._getframe().f_builtins),
        _read(id(changed) + at.func_version, 4) == 1 < _read(id(versioned) + at.func_version, 4),
    )
    del probe.slot


def _check_version_tag(at: Offsets) -> None:
    class Probe:
        value = 0

    tags = []
    for _ in range(3):
        Probe.value += 1  # A change clears the tag, and the next look-up assigns a new one.
        _require(_read(id(Probe) + at.tp_version_tag, 4) == 0)
        hasattr(Probe, "value")
        tags.append(_read(id(Probe) + at.tp_version_tag, 4))
    _require(0 < tags[0] < tags[1] < tags[2], (tags[0] | tags[1] | tags[2]) & 0xFF != 0)


def _check_code(at: Offsets) -> None:
    def with_three_cells(a: int, b: int, c: int) -> object:
        return lambda: a + b + c

    code = with_three_cells.__code__
    _require(
        _read(id(code) + at.co_flags, 4) == code.co_flags,
        _read(id(code) + at.co_firsttraceable, 4) == 3,  # RESUME follows a MAKE_CELL for each
        _read(id(_read.__code__) + at.co_firsttraceable, 4) == 0,
        string_at(id(code) + at.co_code_adaptive, 8) == code.co_code[:8],
    )


def _check_running_frame(at: Offsets) -> None:
    thread, frame = thread_state_address(), sys._getframe()
    top = c_ssize_t.from_address(thread + at.current_frame).value
    remaining = c_int.from_address(thread + at.py_recursion_remaining)
    _require(top == _read(id(frame) + at.f_frame))
    _require(
        _read(thread + at.py_recursion_limit, 4) == sys.getrecursionlimit(),
        remaining.value == (lambda: remaining.value + 1)(),
        _read(top + at.previous) == _read(id(frame.f_back) + at.f_frame),
        _read(top + at.f_funcobj) & ~1 == id(_check_running_frame),
        _read(top + at.f_globals) == id(frame.f_globals),
        _read(top + at.f_builtins) == id(frame.f_builtins),
        _read(top + at.frame_obj) == id(frame),
    )
    del frame

    def called_by_c(_: object) -> int:
        beneath = _read(_read(id(sys._getframe()) + at.f_frame) + at.previous)
        return _read(beneath + at.owner, 1)

    _require(next(map(called_by_c, "a")) == at.owned_by_interpreter)


def _check_finished_frame(at: Offsets) -> None:
    def finish(counted: object, immortal: None) -> FrameType:
        return sys._getframe()

    class Body:
        frame = sys._getframe()

    frame = finish(at, None)
    data = id(frame) + at.f_frame_data
    bytecode = id(frame.f_code) + at.co_code_adaptive
    _require(
        _read(id(frame) + at.f_frame) == data,
        at.f_frame_data + at.localsplus == FrameType.__basicsize__,
        _read(data + at.f_executable) == id(frame.f_code),
        _read(data + at.instr_ptr) == bytecode + frame.f_lasti,
        _read(data + at.stackpointer) == data + at.localsplus + 2 * WORD,
        _read(data + at.owner, 1) == at.owned_by_frame_object,
        _read(data + at.localsplus) == id(at),
        _read(data + at.localsplus + WORD) == id(None) + at.reference_tag,
        _read(id(Body.frame) + at.f_frame_data + at.f_locals) == id(Body.frame.f_locals),
        _read(id(frame) + at.f_trace_lines, 1) == 1,
    )
    frame.f_trace_lines = False
    frame.f_locals["counted"] = None
    overwritten = [id(held) for held in get_referents(frame) if held == (at,)]
    _require(
        _read(id(frame) + at.f_trace_lines, 1) == 0,
        [_read(id(frame) + at.f_overwritten_fast_locals)] == overwritten,
    )
    del Body.frame


def _find_interpreter(at: Offsets) -> Interpreter:
    """The table of callbacks is found by putting one at its start."""
    runtime, interpreter = addressof(c_char.in_dll(pythonapi, "_PyRuntime")), _interpreter()
    size, head = _read(runtime + at.interpreter_size), _read(runtime + at.threads_head)
    _require(string_at(runtime, 8) == b"xdebugpy", 0 < head < size < 1 << 20)
    _require(_read(interpreter + head) == _first_thread(interpreter))

    def marker(*args: object) -> None: ...

    found = []
    for tool in 0, 1:
        replaced = monitoring.register_callback(tool, monitoring.events.PY_START, marker)
        found.append(string_at(interpreter, size).rfind(id(marker).to_bytes(WORD, "little")))
        monitoring.register_callback(tool, monitoring.events.PY_START, replaced)
    _require(found[0] > 0, found[1] - found[0] == at.callables_of_a_tool)
    return Interpreter(interpreter + found[0], interpreter + head)


def _check_tools(at: Offsets, found: Interpreter) -> None:
    """Be a tool for a moment, and see that each thing it does changes the right field."""
    unused = [tool for tool in range(6) if monitoring.get_tool(tool) is None]
    if not unused:
        raise UnsupportedHostError("one in which every tool id of sys.monitoring is in use")
    tool, thread, events = unused[-1], thread_state_address(), monitoring.events
    row, seen = found.monitoring_callables + tool * at.callables_of_a_tool, []

    def version() -> int:
        return _read(thread + at.eval_breaker) & ~0xFF  # the low byte says what is waiting to run

    def callback(*args: object) -> None:
        seen.append((_read(thread + at.tracing, 4), 1 << _read(thread + at.what_event, 4) % 32))

    def watched() -> None: ...

    watched.__code__ = code = watched.__code__.replace()
    before = version()
    monitoring.restart_events()
    monitoring.use_tool_id(tool, "genmirror")
    try:
        monitoring.clear_tool_id(tool)
        _require(
            before < _read(found.threads_head + at.last_restart_version) < version(),
            _read(found.monitoring_callables + at.monitoring_tool_versions + tool * WORD)
            == version(),
            _read(id(code) + at.co_monitoring) == 0,
        )
        monitoring.register_callback(tool, events.BRANCH, callback)
        monitoring.register_callback(tool, events.PY_RETURN, callback)
        monitoring.set_local_events(tool, code, events.PY_RETURN)
        watched()
        data = _read(id(code) + at.co_monitoring)
        _require(at.co_monitoring % WORD == 0, data > version(), seen == [(1, events.PY_RETURN)])
        left, returned = events.BRANCH_LEFT.bit_length() - 1, events.PY_RETURN.bit_length() - 1
        _require(
            _read(data + at.local_monitors + returned, 1) == 1 << tool,
            _read(data + at.tool_versions + tool * WORD) == version(),
            _read(_read(row + left * WORD) + at.handler) == id(callback),
        )
    finally:
        monitoring.free_tool_id(tool)


OFFSETS = Offsets()
INTERPRETER = check(OFFSETS)
