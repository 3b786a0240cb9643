"""Turns what the instrumented mirror reports into events.

All of this runs in the middle of the guest's program, hidden, until its last module is torn down.
So it calls no library that is written in Python, and has no generator expressions.
"""

from collections.abc import Callable
from typing import Any, Unpack

import vm
from internal.host.reporting import current_frame
from internal.trace.events import Details, EventName, Level
from internal.trace.recorder.bytecode import meaning
from internal.trace.recorder.describe import as_generator, class_name, generator_behind, type_name
from internal.trace.recorder.instrument import Site
from internal.trace.recorder.locks import end_turn, take_turn
from internal.trace.recorder.reporter import Reporter
from internal.trace.recorder.state import Call, Operation, Subject
from objects import (
    NULL,
    AsyncGenWrappedValue,
    FrameState,
    PyGenObject,
    async_gen,
    async_gen_asend,
    async_gen_athrow,
)
from objects.close import GeneratorClose
from objects.code import (
    RESUME_AFTER_AWAIT,
    RESUME_AFTER_YIELD_FROM,
    RESUME_OPARG_LOCATION_MASK,
    Instruction,
)
from objects.errors import Error, PyExceptionClass_Check
from objects.finalize import Finalize, gen_dealloc
from objects.frame import (
    FRAME_CLEARED,
    FRAME_CREATED,
    FRAME_EXECUTING,
    FRAME_STATE_SUSPENDED,
    Frame,
)
from objects.send import GeneratorSend, PyGen_am_send, gen_iternext
from objects.throw import _gen_throw
from vm import eval_gen

STATE_NAMES = {state: state.name for state in FrameState}
FINDS_A_DELEGATE: dict[object, str] = {
    eval_gen.GET_YIELD_FROM_ITER: "yield from",
    eval_gen.GET_AWAITABLE: "await",
    eval_gen.GET_ANEXT: "async for",
}
MAKES_AN_AWAITABLE: dict[object, str] = {
    async_gen.async_gen_anext: "__anext__",
    async_gen.async_gen_asend: "asend",
    async_gen.async_gen_athrow: "athrow",
    async_gen.async_gen_aclose: "aclose",
}
SENDS: dict[object, str] = {GeneratorSend: "send", gen_iternext: "next", PyGen_am_send: "am_send"}
DRIVES: dict[object, str] = {
    getattr(module, f"{module.__name__.rpartition('.')[2]}_{via}"): via
    for module in (async_gen_asend, async_gen_athrow)
    for via in ("send", "throw", "close")
}


def made_by(awaitable: Any) -> str:
    if type(awaitable) is async_gen_asend.AsyncGenASend:
        return "__anext__" if awaitable.ags_sendval is NULL else "asend"
    return "aclose" if awaitable.agt_args is None else "athrow"


class Tracer:
    def __init__(self, reporter: Reporter, level: Level) -> None:
        self.reporter, self.level = reporter, level
        self._on_entry: dict[object, Callable[..., None]] = {
            **dict.fromkeys(SENDS, self._send),
            **dict.fromkeys(FINDS_A_DELEGATE, self._find_delegate),
            **dict.fromkeys(MAKES_AN_AWAITABLE, self._awaitable),
            _gen_throw: self._throw,
            GeneratorClose: self._close,
            Finalize: self._finalize,
            vm.EvalFrame: self._resume,
            eval_gen.SEND: self._delegate,
            eval_gen.RETURN_GENERATOR: self._return_generator,
        }

    # The hooks. Two of them say whether the guest could be interrupted where they were called.

    def enter(self, site: Site, *args: object) -> None:
        calls = self.reporter.thread().calls
        call = Call(site, None, None)
        calls.append(call)
        if site.is_method and type(args[0]) is Frame:
            call.gen = args[0].owner
        elif site.is_method and (gen := generator_behind(args[0])) is not None:
            call.gen = gen
        elif len(calls) > 1:
            call.gen, call.subject = calls[-2].gen, calls[-2].subject
        if not hasattr(call.gen, "gi_frame_state"):
            call.gen = None
        if call.gen is not None:
            call.subject = self.reporter.subject(call.gen)
        if site.function in DRIVES and not (len(calls) > 1 and calls[-2].site.function in DRIVES):
            call.awaiting = made_by(args[0]), DRIVES[site.function]
        if site.function in self._on_entry:
            self._on_entry[site.function](call, *args)

    def line(self, site: Site) -> None:
        call = self.reporter.thread().calls[-1]
        call.site = site
        if self.level is Level.lines:
            self.reporter.emit(
                "c_line",
                call.subject,
                c_file=site.c_file,
                c_symbol=site.c_symbol,
                c_lines=[*site.c_lines],
            )

    def result(self, result: Any) -> None:  # Any: each function has its own kind of result
        thread = self.reporter.thread()
        call = thread.calls[-1]
        operation = thread.operations[-1] if thread.operations else None
        if operation is not None and call.site.function is vm.EvalFrame:
            self._leave_frame(operation, *result)
        elif operation is not None and operation.call is call:
            thread.operations.pop()
            if operation.method == "close" or not operation.has_run:
                self._outcome(operation, *result[-2:])
        elif call.awaiting is not None:
            self._awaited(call, *call.awaiting, *result)

    def leave(self) -> bool:
        thread = self.reporter.thread()
        call = thread.calls[-1]
        try:
            if call.site.function is gen_dealloc and call.gen is not None:
                if call.gen.gi_frame_state is FRAME_CLEARED:
                    self.reporter.emit("free", call.subject)
        finally:
            thread.calls.pop()
            end_turn(call)
            if thread.calls:
                thread.calls[-1].last_callee = call.site
            if thread.operations and thread.operations[-1].call is call:
                thread.operations.pop()
        return not thread.calls or call.site.function is eval_gen.RESUME

    def instruction(self, frame: Frame, instruction: Instruction) -> bool:
        if frame.owner is not None:
            self._opcode(self.reporter.subject(frame.owner), frame, instruction)
        return instruction.opname == "JUMP_BACKWARD"

    def before_state(self, gen: PyGenObject) -> None:
        operations = self.reporter.thread().operations
        if operations and operations[-1].gen is gen:
            take_turn(operations[-1].call, self.reporter.subject(gen))

    def state(self, gen: PyGenObject, before: FrameState, after: FrameState) -> None:
        reporter, thread = self.reporter, self.reporter.thread()
        call = thread.calls[-1] if thread.calls else None
        if call is not None and call.site.function is eval_gen.SEND:
            self._begin("send", call, gen, via="SEND", value=self._top_of_stack(gen))
        if after is FRAME_CREATED and call is not None and call.subject is not None:
            call.gen, reporter.subjects[id(gen)] = gen, call.subject
            reporter.emit("create", call.subject, kind=type_name(gen))
        else:
            place, old, new = reporter.place(), STATE_NAMES[before], STATE_NAMES[after]
            if thread.operations and thread.operations[-1].gen is gen:
                thread.operations[-1].left_at = place
                if after is FRAME_EXECUTING:  # which turns other threads away by itself
                    end_turn(thread.operations[-1].call)
            reporter.emit("state", reporter.subject(gen), place, before=old, after=new)

    # On entry to a function.

    def _send(self, call: Call, gen: PyGenObject, arg: object = None) -> None:
        value = self.reporter.describe(None if arg is NULL else arg)
        self._begin("send", call, gen, via=SENDS[call.site.function], value=value)

    def _throw(
        self, call: Call, gen: PyGenObject, _: bool, typ: object, val: object, tb: object
    ) -> None:
        thrown = class_name(typ) if PyExceptionClass_Check(typ) else self.reporter.describe(typ)
        details: Details = {"exception": thrown}
        if val is not NULL:
            details["value"] = self.reporter.describe(val)
        self._begin("throw", call, gen, **details)

    def _close(self, call: Call, gen: PyGenObject) -> None:
        self._begin("close", call, gen)

    def _finalize(self, call: Call, gen: PyGenObject) -> None:
        self._begin("finalize", call, gen)

    def _awaitable(self, call: Call, gen: PyGenObject, *args: object) -> None:
        self.reporter.emit("awaitable", call.subject, method=MAKES_AN_AWAITABLE[call.site.function])

    def _resume(self, call: Call, gen: PyGenObject, exc: Error, *_: object) -> None:
        operations = self.reporter.thread().operations
        if not operations or operations[-1].gen is not gen:  # vm.GenSendEx was called directly
            self._begin("send", call, gen, via="send", value=self._top_of_stack(gen))
        operations[-1].has_run = operations[-1].is_running = True
        details: Details = {} if exc is None else {"exception": self.reporter.describe(exc)}
        self.reporter.emit("resume", call.subject, **details)

    def _find_delegate(self, call: Call, frame: Frame, oparg: int) -> None:
        if call.subject is not None:
            call.subject.delegating_via = FINDS_A_DELEGATE[call.site.function]

    def _delegate(self, call: Call, frame: Frame, end_send: int) -> None:
        reporter, subject, receiver = self.reporter, call.subject, frame.localsplus[-2]
        if (direct := as_generator(receiver)) is not None:
            take_turn(call, reporter.subject(direct))
        if subject is None or subject.delegating_via is None:
            return
        via, subject.delegating_via = subject.delegating_via, None
        subject.send_loop = range(frame.instr_ptr, end_send)
        subject.delegate_slot = len(frame.localsplus) - 2
        gen = generator_behind(receiver)
        number = None if gen is None else reporter.subject(gen).number
        reporter.emit(
            "delegate", subject, via=via, delegate=number, value=reporter.describe(receiver)
        )

    def _return_generator(self, call: Call, frame: Frame, oparg: int) -> None:
        """The object is numbered now, so that the lines that make it are its own."""
        call.subject = self.reporter.new_subject(frame.f_funcobj.__qualname__)
        if self.level >= Level.opcodes:
            self._opcode(call.subject, frame, frame.program.instructions[frame.instr_ptr])

    # The rest.

    def _begin(
        self, method: EventName, call: Call, gen: PyGenObject, /, **details: Unpack[Details]
    ) -> None:
        reporter = self.reporter
        operation = Operation(method, call, gen, reporter.place(), id(current_frame()))
        take_turn(call, reporter.subject(gen))
        reporter.begin(operation, details)

    def _leave_frame(self, operation: Operation, value: object, err: Error) -> None:
        reporter, gen = self.reporter, operation.gen
        subject, operation.is_running = reporter.subject(gen), False
        if err is not None:
            reporter.emit("raise", subject, operation.left_at, exception=reporter.describe(err))
        elif not FRAME_STATE_SUSPENDED(gen.gi_frame_state):
            reporter.emit("return", subject, operation.left_at, value=reporter.describe(value))
        else:
            frame = gen.gi_iframe
            after = frame.program.instructions[frame.instr_ptr].oparg & RESUME_OPARG_LOCATION_MASK
            yielded = value.agw_val if type(value) is AsyncGenWrappedValue else value
            details: Details = {"value": reporter.describe(yielded)}
            if after == RESUME_AFTER_YIELD_FROM:
                details["via"] = "yield from"
            name: EventName = "await" if after == RESUME_AFTER_AWAIT else "yield"
            reporter.emit(name, subject, reporter.places.of(frame), **details)

    def _outcome(self, operation: Operation, value: object, err: Error) -> None:
        """What the caller gets, where no yield, return or raise of the frame's has shown it."""
        reporter, details = self.reporter, Details(method=operation.method)
        if err is not None:
            details["exception"] = reporter.describe(err)
        elif value is NULL:  # which `next()` turns into this
            details["exception"] = reporter.describe(StopIteration())
        else:
            details["value"] = reporter.describe(value)
        reporter.emit("result", reporter.subject(operation.gen), operation.place, **details)

    def _awaited(self, call: Call, method: str, via: str, value: object, err: Error) -> None:
        details = Details(method=method, via=via)
        if isinstance(err, StopIteration):
            details["value"] = self.reporter.describe(err.value)
        elif err is not None:
            details["exception"] = self.reporter.describe(err)
        elif via == "close":
            details["value"] = "None"
        else:  # It passes an await's value up, and goes on.
            return
        self.reporter.emit("awaited", call.subject, **details)

    def _opcode(self, subject: Subject, frame: Frame, instruction: Instruction) -> None:
        if not subject.is_followed:
            return
        reporter, program = self.reporter, frame.program
        stack = frame.localsplus[len(program.local_names) :]
        reporter.emit(
            "opcode",
            subject,
            reporter.places.of(frame),
            opname=instruction.opname,
            oparg=instruction.oparg,
            argument=meaning(program, instruction, reporter.label),
            offset=instruction.offset,
            stack=[reporter.describe(value) for value in stack],
        )

    def _top_of_stack(self, gen: PyGenObject) -> str:
        return self.reporter.describe(gen.gi_iframe.localsplus[-1])
