"""Runs an instruction while a tool is watching, and fires its events (PEP 669).

That serves `sys.monitoring`, `sys.settrace` and `sys.setprofile` alike. CPython rewrites the
bytecode to do this. Here the eval loop calls `step` in place of the handler.
"""

from collections.abc import Callable
from sys import exception as handled_exception
from types import FunctionType, MethodType
from typing import TYPE_CHECKING, Any

from attrs import define, field

from internal.host import monitoring
from internal.host.exceptions import get_traceback
from internal.host.frames import POSITIONS
from internal.host.monitoring import (
    BRANCH_LEFT,
    BRANCH_RIGHT,
    C_RAISE,
    C_RETURN,
    CALL,
    DISABLE,
    INSTRUCTION,
    JUMP,
    LINE,
    LOCAL_EVENTS,
    MISSING,
    PY_RESUME,
    PY_RETURN,
    PY_START,
    PY_YIELD,
    RAISE,
    SETTRACE,
    STOP_ITERATION,
)
from internal.host.natives import is_native
from internal.host.thread import REMAINING, TRACING
from internal.host.typeslots import is_instance, lookup
from objects.frame import Frame, ThreadState
from objects.runtime import NULL, _PyFrame_GetFrameObject
from objects.runtime.abstract import iternext
from objects.runtime.thread import _PyThreadState_GET, call_out
from objects.structs import Coroutine, Generator
from vm.interpreter.opcodes.variables import append_text

if TYPE_CHECKING:
    from vm.ceval import Exit
    from vm.interpreter.program import Instruction, Program

type Observer = Callable[[Frame, Instruction], object]

observer: Observer | None = None
"""Is called before each instruction. `vm.interpreter.program.watch` sets it."""

_NEVER_START_A_LINE = {"END_ASYNC_FOR", "END_FOR", "END_SEND", "RESUME", "POP_ITER"}
_CALLS = {"CALL": 0, "CALL_KW": 1}
"""Each call, and how many values it has above its arguments."""


@define(eq=False, repr=False)
class Watch:
    """Which tools watch one code object. A set of tools is an int with a bit for each."""

    line_starts: set[int]
    """The instructions at which CPython looks whether the line has changed."""
    tools: bytes = bytes(C_RETURN)
    """By event."""
    disabled: dict[tuple[int, int], int] = field(factory=dict)
    """By instruction and event, the tools that have returned DISABLE there."""
    settings: object = None
    """What `tools` was worked out from."""
    restarts: int = 0

    def tools_at(self, index: int, event: int) -> int:
        if event >= C_RETURN:
            event = CALL
        return self.tools[event] and self.tools[event] & ~self.disabled.get((index, event), 0)


def _line_starts(program: Program) -> set[int]:
    """The first instruction of each line, and whatever a jump or an exception can lead to."""
    starts, line = set(), None
    instructions = program.instructions
    for instruction in dict.fromkeys(instructions[program.start + 2 :]):
        if instruction.opname not in _NEVER_START_A_LINE:
            if instruction.line != line:
                starts.add(instruction.index)
            line = instruction.line
        if instruction.opname in ("FOR_ITER", "SEND"):
            starts.add(instruction.argval + 1)
        elif "JUMP" in instruction.opname:
            starts.add(instruction.arg)
        if instruction.catch[0] and instructions[instruction.catch[2]].opname != "END_ASYNC_FOR":
            starts.add(instruction.catch[2])
    return {
        index
        for index in starts
        if instructions[index].line is not None and instructions[index].opname != "POP_ITER"
    }


def _watch(tstate: ThreadState, program: Program) -> Watch:
    """A program's Watch, brought up to date."""
    watch: Watch = program.watch or Watch(_line_starts(program))
    program.watch = watch
    version, data = tstate.monitoring_version[0], program.local_tools[0]
    settings = version, data and monitoring.local_settings(data)
    if settings != watch.settings:
        tools = bytearray(monitoring.global_tools(tstate) or bytes(C_RETURN))
        for event, local in enumerate(monitoring.local_tools(data) if data else b""):
            tools[event] |= local
        restarts = monitoring.restart_count()
        for index, event in list(watch.disabled):
            watch.disabled[index, event] &= tools[event] if restarts == watch.restarts else 0
        watch.tools, watch.settings, watch.restarts = bytes(tools), settings, restarts
        for instruction in program.instructions:
            if instruction.opname == "FOR_ITER" and _is_rewritten(watch, instruction.index):
                instruction.arg.reset()
    return watch


def _is_wrapped(watch: Watch, index: int) -> bool:
    """Whether CPython runs an event as an instruction of its own, in this one's place."""
    is_line = index in watch.line_starts and watch.tools_at(index, LINE)
    return bool(is_line or watch.tools_at(index, INSTRUCTION))


def _is_rewritten(watch: Watch, index: int) -> bool:
    """Whether CPython has replaced a FOR_ITER, which then forgets how it had specialized."""
    return _is_wrapped(watch, index) or watch.tools_at(index, BRANCH_LEFT) != 0


def _fire(frame: Frame, index: int, event: int, *args: object) -> None:
    """Call each tool that watches an event at an instruction, with the code and these arguments."""
    tstate = _PyThreadState_GET()
    watch = _watch(tstate, frame.program)
    tools = watch.tools_at(index, event)
    while tools:
        tool = tools.bit_length() - 1
        tools ^= 1 << tool
        if tool == SETTRACE and event == JUMP:
            outcome = _trace_loop(tstate, frame, index, args[1])
        elif monitoring.watches_both_branches(tool, event) and _is_off(frame, args[0], tool):
            outcome = DISABLE
        else:
            outcome = monitoring.call_tool(tstate.counts, tool, event, frame.f_executable, *args)
        if outcome is DISABLE and event < LOCAL_EVENTS:
            watch.disabled[index, event] = watch.disabled.get((index, event), 0) | 1 << tool
        elif outcome is DISABLE:
            monitoring.remove_callback(tool, event)
            name = monitoring.EVENT_NAMES[event]
            raise ValueError(f"Cannot disable {name} events. Callback removed.")


def _is_off(frame: Frame, offset: Any, tool: int) -> bool:
    """Whether a tool has disabled a branch's own event. For BRANCH that ends the other one too."""
    source = frame.program.instructions[offset // 2]
    event = BRANCH_LEFT if source.opname == "FOR_ITER" else BRANCH_RIGHT
    return not frame.program.watch.tools_at(source.index, event) >> tool & 1


def _trace_loop(tstate: ThreadState, frame: Frame, source: int, offset: Any) -> object:
    """`sys.settrace` reports a line each time round a loop, even one that is all on that line."""
    instructions, target = frame.program.instructions, offset // 2
    line = instructions[target].line
    if target > source or line is None or line != instructions[source].line:
        return DISABLE
    return monitoring.call_tool(tstate.counts, SETTRACE, JUMP, frame.f_executable, line, slot=LINE)


def fire_exception(frame: Frame, index: int, event: int, err: BaseException) -> BaseException:
    """Fire an event that has an exception. Gives that, or the error of a tool that fails."""
    tstate = _PyThreadState_GET()
    if not monitoring.global_tools(tstate) or tstate.counts[TRACING]:
        return err
    if event == RAISE and _ends_native_delegate(frame, err):
        return err
    if frame.link is None:  # it is being thrown into
        try:
            _PyFrame_GetFrameObject(frame)
        except BaseException as interruption:
            return interruption
        POSITIONS[frame.at] = frame.program.instructions[frame.instr_ptr].position
    _, failure = call_out(_fire_exception, tstate, frame, index, event, err)
    return err if failure is None else failure


def _ends_native_delegate(frame: Frame, err: BaseException) -> bool:
    """CPython's SEND runs a native generator inline, so only END_SEND reports its return."""
    is_send = frame.program.instructions[frame.instr_ptr].opname == "SEND"
    return is_send and type(err) is StopIteration and is_native(frame.stack[-1])


def _fire_exception(
    tstate: ThreadState, frame: Frame, index: int, event: int, err: BaseException
) -> None:
    if _watch(tstate, frame.program).tools[event]:
        _fire(frame, index, event, 2 * index, err)


def step(tstate: ThreadState, frame: Frame, instruction: Instruction) -> Exit | None:
    """Run one instruction, with the events that come before and after it."""
    program, index, opname = frame.program, instruction.index, instruction.opname
    previous = program.instructions[frame.instr_ptr]
    frame.next_instr = instruction.next
    if opname != "END_FOR":  # so that POP_ITER finds the FOR_ITER as the instruction before it
        frame.instr_ptr = index
        POSITIONS[frame.at] = instruction.position
    tstate.counts[REMAINING] += 1  # this frame is not the guest's
    try:
        if observer is not None:
            observer(frame, instruction)
        calm = tstate.breaker[0] & ~0xFF
        is_watched = monitoring.global_tools(tstate) or program.local_tools[0]
        if not is_watched or tstate.counts[TRACING] or index < program.start + 2:
            if not is_watched and observer is None:
                program.calm_breaker = calm
            return instruction.handler(tstate, frame, instruction.arg)

        watch = _watch(tstate, program)
        if not any(watch.tools[PY_RESUME:LOCAL_EVENTS]) and observer is None:
            if not watch.tools_at(program.start + 2, PY_START):
                program.calm_breaker = calm
        is_line_start = index in watch.line_starts
        if is_line_start and (previous.line != instruction.line or previous.opname == "RESUME"):
            _fire(frame, index, LINE, instruction.line)
        if opname not in ("RESUME", "END_FOR"):
            _fire(frame, index, INSTRUCTION, 2 * index)

        # Where CPython has wrapped an instruction, it takes that one for the previous.
        is_wrapped = _is_wrapped(watch, index)
        call = _before(frame, instruction, instruction if is_wrapped else previous)
        is_call_to_c = (
            call and type(call[0]) is not FunctionType and type(call[0]) is not MethodType
        )
        if opname == "FOR_ITER" and _is_rewritten(watch, index):
            return for_iter(frame, instruction)
        # This unsets a variable until the next instruction, so no tool may be told of that one.
        if observer is None and not _is_wrapped(watch, instruction.next):
            if append_text(frame, instruction.appends_to):
                return None
        try:
            exit: Exit | None = instruction.handler(tstate, frame, instruction.arg)
        except BaseException as err:
            if is_call_to_c:
                _fire(frame, index, C_RAISE, 2 * index, *call)
            elif call and get_traceback(err) is not None:
                frame.next_instr = index  # as `exit_unwind` leaves it when the callee has failed
                return frame, err
            raise
        if is_call_to_c:
            _fire(frame, index, C_RETURN, 2 * index, *call)
        if exit is None or exit == (frame, None):
            _after(frame, instruction, has_jumped=exit is not None)
        return exit
    finally:
        tstate.counts[REMAINING] -= 1


def _before(frame: Frame, instruction: Instruction, previous: Instruction) -> tuple[object, ...]:
    """Fire the event that comes before an opcode. For a call, give the event's arguments."""
    index, opname, stack = instruction.index, instruction.opname, frame.stack
    if opname in ("YIELD_VALUE", "RETURN_VALUE"):
        _fire(
            frame, index, PY_YIELD if opname == "YIELD_VALUE" else PY_RETURN, 2 * index, stack[-1]
        )
    elif opname in ("NOT_TAKEN", "POP_ITER"):
        event = BRANCH_LEFT if opname == "NOT_TAKEN" else BRANCH_RIGHT
        _fire(frame, index, event, 2 * previous.index, 2 * instruction.next)
    elif opname == "END_ASYNC_FOR":
        source = instruction.next - instruction.oparg
        _fire(frame, index, BRANCH_RIGHT, 2 * source, 2 * instruction.next)
    elif opname in ("END_FOR", "END_SEND") and _has_returned(stack[-2]):
        if frame.program.watch.tools_at(index, STOP_ITERATION):
            _fire(frame, index, STOP_ITERATION, 2 * index, _stop_iteration(stack[-1]))
    elif (call := _call(instruction, stack)) is not None:
        _fire(frame, index, CALL, 2 * index, *call)
        return call
    return ()


def _after(frame: Frame, instruction: Instruction, has_jumped: bool) -> None:
    index, opname = instruction.index, instruction.opname
    if opname == "RESUME":
        _fire(frame, index, PY_RESUME if instruction.oparg else PY_START, 2 * index)
    elif opname in ("JUMP_FORWARD", "JUMP_BACKWARD"):
        _fire(frame, index, JUMP, 2 * index, 2 * frame.next_instr)
    elif opname.startswith("POP_JUMP") and has_jumped:
        _fire(frame, index, BRANCH_RIGHT, 2 * index, 2 * frame.next_instr)


def _has_returned(receiver: object) -> bool:
    """Whether a delegate ended with no StopIteration for tools to see, so that one is made up."""
    is_mirrored = is_instance(receiver, Generator) or is_instance(receiver, Coroutine)
    return is_mirrored or is_native(receiver)


def _stop_iteration(value: Any) -> BaseException:
    """As `PyErr_SetObject` makes it, which spreads a tuple and keeps a StopIteration."""
    if is_instance(value, StopIteration):
        return value  # type: ignore[no-any-return]
    args = () if value is None else value if is_instance(value, tuple) else (value,)
    stop = StopIteration(*args)
    stop.__context__ = handled_exception()
    return stop


def _call(instruction: Instruction, stack: list[Any]) -> tuple[object, object] | None:
    """The callable and the first argument, if this instruction is a call."""
    if instruction.opname in _CALLS:
        end = len(stack) - _CALLS[instruction.opname]
        function, *args = stack[end - instruction.oparg - 2 : end]
        if type(function) is MethodType and args[0] is NULL:
            return function.__func__, function.__self__
        return function, ([arg for arg in args if arg is not NULL] or [MISSING])[0]
    if instruction.opname == "CALL_FUNCTION_EX":
        if lookup(type(stack[-2]), "__iter__") is not NULL:  # otherwise the call will refuse it
            stack[-2] = tuple(stack[-2])
        return stack[-4], stack[-2][0] if type(stack[-2]) is tuple and stack[-2] else MISSING
    if instruction.opname == "LOAD_SUPER_ATTR":
        return stack[-3], stack[-2] if instruction.oparg & 2 else MISSING
    return None


def for_iter(frame: Frame, instruction: Instruction) -> Exit:
    """FOR_ITER, which tells tools of the StopIteration that ends the loop, if there is one."""
    value, err = iternext(frame.stack[-1])
    index = instruction.index
    if err is None and value is not NULL:
        frame.stack.append(value)
        _fire(frame, index, BRANCH_LEFT, 2 * index, 2 * instruction.next)
        return frame, None
    if err is not None:
        if not is_instance(err, StopIteration):
            return frame, err
        fire_exception(frame, index, RAISE, err)
    frame.next_instr = instruction.argval + 1
    return frame, None
