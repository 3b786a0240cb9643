"""Turns what the instrumented mirror reports into events.

All of this runs in the middle of the guest's program, until its last module is torn down. The guest
must not see its frames, so it calls no library that is written in Python, and has no generator
expressions.

A signal's handler may raise after any call to C, and the rest of that hook is then lost. An event
may go missing that way, but the stacks of calls and operations must stay right. So they are changed
with `+=` and `del`, which are not calls.
"""

from typing import Any, Unpack

from internal.host.reporting import current_frame
from internal.recorder.bytecode import meaning
from internal.recorder.describe import as_generator, class_name, generator_behind, type_name
from internal.recorder.events import Details, EventName, Level
from internal.recorder.instrument import Site
from internal.recorder.places import file_of, place_of
from internal.recorder.reporter import Reporter
from internal.recorder.state import Call, Operation, Subject, Thread, TracedFrame, lock, unlock
from internal.recorder.tasks import Tasks
from objects import NULL, FrameState, PyGenObject, async_gen, async_gen_asend, async_gen_athrow
from objects.frame import Frame
from objects.frameobject import frame_clear_impl
from objects.generator import (
    Finalize,
    GeneratorClose,
    GeneratorSend,
    PyGen_am_send,
    _gen_throw,
    gen_iternext,
)
from objects.macros import (
    RESUME_AFTER_AWAIT,
    RESUME_AFTER_YIELD_FROM,
    RESUME_OPARG_LOCATION_MASK,
    PyExceptionClass_Check,
)
from objects.runtime import Error, PyStopIteration_Value
from objects.structs import (
    FRAME_CLEARED,
    FRAME_COMPLETED,
    FRAME_CREATED,
    FRAME_EXECUTING,
    AsyncGenASend,
    AsyncGenerator,
    AsyncGenWrappedValue,
)
from vm import GenSendEx, bytecodes, ceval
from vm.bytecodes import FOR_ITER_GEN, INTERPRETER_EXIT, RESUME, RETURN_GENERATOR, SEND, SEND_GEN
from vm.interpreter.program import Instruction

STATE_NAMES = {state: state.name for state in FrameState}

# Some of the functions at which an event happens, each with the word that the event has for it.
SENDS = {GeneratorSend: "send", GenSendEx: "send", gen_iternext: "next", PyGen_am_send: "am_send"}
FINDS_A_DELEGATE = {
    bytecodes.GET_YIELD_FROM_ITER: "yield from",
    bytecodes.GET_AWAITABLE: "await",
    bytecodes.GET_ANEXT: "async for",
}
MAKES_AN_AWAITABLE = {
    async_gen.async_gen_anext: "__anext__",
    async_gen.async_gen_asend: "asend",
    async_gen.async_gen_athrow: "athrow",
    async_gen.async_gen_aclose: "aclose",
}
DRIVES_AN_AWAITABLE = {
    async_gen_asend.async_gen_asend_send: "send",
    async_gen_asend.async_gen_asend_throw: "throw",
    async_gen_asend.async_gen_asend_close: "close",
    async_gen_athrow.async_gen_athrow_send: "send",
    async_gen_athrow.async_gen_athrow_throw: "throw",
    async_gen_athrow.async_gen_athrow_close: "close",
}
LEAVES_A_FRAME = bytecodes.YIELD_VALUE, bytecodes.RETURN_VALUE, ceval.exit_unwind


class Tracer:
    def __init__(self, reporter: Reporter, level: Level) -> None:
        self.reporter, self.subjects, self.level = reporter, reporter.subjects, level
        self.describe, self.tasks = self.subjects.describe, Tasks(reporter)

    # The hooks. `leave` and `instruction` return whether it is safe to raise Ctrl-C there.

    def enter(self, site: Site, *args: object) -> None:
        thread = self.reporter.thread()
        caller = thread.calls[-1] if thread.calls else None
        try:
            thread.calls += (Call(site),)
        except BaseException:  # A signal came. `leave` will pop a call, so there must be one.
            thread.calls += (Call(site),)
            raise
        call = thread.calls[-1]
        call.can_interrupt = caller is None and not site.is_finalizer
        call.subject = self._subject_of(site, args, caller, thread)
        self._enter_object(call, thread, caller, *args)
        self._enter_eval_loop(call, thread, *args)

    def line(self, site: Site) -> None:
        call = self.reporter.thread().calls[-1]
        call.site = site
        if self.level is Level.lines and call.is_reported:
            file, symbol, lines = site.c_file, site.c_symbol, [*site.c_lines]
            self.reporter.emit("c_line", call.subject, c_file=file, c_symbol=symbol, c_lines=lines)

    def result(self, result: Any) -> None:  # Any: each function has its own kind of result
        thread = self.reporter.thread()
        call, operation = thread.calls[-1], thread.operation
        if call.awaiting is not None:
            self._awaited(call.subject, *call.awaiting, result[-1])
        elif operation is None:
            return
        elif call.site.function in LEAVES_A_FRAME:
            # If a signal cut short the hook of the frame's send, this operation is an outer one.
            if operation.gen.gi_frame_state is FRAME_EXECUTING:
                return
            resumer, err = result
            try:
                self._frame_left(operation, resumer, err)
            finally:
                if operation.call is None:
                    end(operation, thread)
        elif operation.call is call:
            end(operation, thread)
            if operation.method == "close" or not operation.has_run:
                self._result(operation, *result[-2:])

    def leave(self) -> bool:
        thread = self.reporter.thread()
        call, operation = thread.calls[-1], thread.operation
        del thread.calls[-1]
        thread.last_function = call.site.function
        try:
            if operation is not None and operation.call is call:
                end(operation, thread)
        finally:
            unlock(call)
        if call.site.function is Finalize and call.subject is not None:
            self._finalized(call.subject, thread)
        return call.can_interrupt

    def instruction(self, frame: Frame, instruction: Instruction) -> bool:
        if self.level >= Level.opcodes and frame.generator is not None:
            self._opcode(self.subjects.of(frame.generator), frame, instruction)
        return instruction.opname == "JUMP_BACKWARD"

    def before_state(self, gen: PyGenObject) -> None:
        if (operation := self.reporter.thread().operation_on(gen)) is not None:
            lock(operation, operation.subject)

    def state(self, gen: PyGenObject, before: FrameState, after: FrameState) -> None:
        reporter, thread = self.reporter, self.reporter.thread()
        call = thread.calls[-1] if thread.calls else None
        if after is FRAME_CREATED and call is not None and call.subject is not None:
            self.subjects.attach(call.subject, gen)
            reporter.emit("create", call.subject, kind=type_name(gen))
            self.tasks.watch()  # Its task may be cancelled before it starts.
            return
        if call is not None and call.site.function in (SEND, SEND_GEN, FOR_ITER_GEN):
            value = self.describe(gen.gi_iframe.stack[-1])
            self._begin("send", None, gen, via=call.site.c_symbol, value=value)
        if after is FRAME_EXECUTING and (operation := thread.operation_on(gen)) is not None:
            unlock(operation)  # The mirror now refuses other threads by itself.
        subject = self.subjects.of(gen)
        subject.is_cleared = after is FRAME_CLEARED
        reporter.emit("state", subject, before=STATE_NAMES[before], after=STATE_NAMES[after])

    def unreachable(self, subject: Subject, reference: object) -> None:
        if subject.is_finalized:
            self._free(subject)
        else:
            subject.is_garbage = True

    # On entry to a function, with its arguments. Any: each function has its own.

    def _enter_object(self, call: Call, thread: Thread, caller: Call | None, *args: Any) -> None:
        function: Any = call.site.function
        if function in SENDS:
            gen, arg, *_ = *args, None
            # GenSendEx begins an operation only if the program has called it directly.
            operation = thread.operation_on(gen) if function is GenSendEx else None
            if operation is None or operation.has_run:
                value = self.describe(None if arg is NULL else arg)
                self._begin("send", call, gen, via=SENDS[function], value=value)
        elif function is _gen_throw:
            gen, _, typ, val, _ = args
            thrown = class_name(typ) if PyExceptionClass_Check(typ) else self.describe(typ)
            details = Details(exception=thrown)
            if val is not NULL:
                details["value"] = self.describe(val)
            self._begin("throw", call, gen, **details)
        elif function is GeneratorClose:
            self._begin("close", call, args[0])
        elif function is Finalize and call.subject is not None:  # It may have been left half made.
            hook = finalizer_hook(args[0])
            details = Details() if hook is None else Details(hook=self.describe(hook))
            self._begin("finalize", call, args[0], **details)
        elif function in MAKES_AN_AWAITABLE:
            self.reporter.emit("awaitable", call.subject, method=MAKES_AN_AWAITABLE[function])
        elif function in DRIVES_AN_AWAITABLE:
            if caller is None or caller.awaiting is None or caller.subject is not call.subject:
                call.awaiting = method_that_made(args[0]), DRIVES_AN_AWAITABLE[function]

    def _enter_eval_loop(self, call: Call, thread: Thread, *args: Any) -> None:
        function: Any = call.site.function
        if function is ceval._PyEval_EvalFrameDefault:
            self._resume(thread, *args[2:])
        elif function is ceval.start_frame or function is bytecodes._PUSH_FRAME:
            self._resume(thread, args[1], None)
        elif function is RESUME:  # It looks for signals, except after a `yield from` or an `await`.
            call.can_interrupt = args[2] & RESUME_OPARG_LOCATION_MASK < RESUME_AFTER_YIELD_FROM
        elif function is RETURN_GENERATOR:
            frame = args[1]
            call.can_interrupt = False  # Its entry frame is still on the thread's stack.
            # The object is numbered now, so that the lines that make it are its own.
            call.subject = self.subjects.new(frame.f_funcobj.__qualname__)
            self._opcode(call.subject, frame, frame.program.instructions[frame.instr_ptr])
        elif function is INTERPRETER_EXIT:  # CPython leaves RETURN_GENERATOR without it.
            call.is_reported = thread.last_function is not RETURN_GENERATOR
        elif function in FINDS_A_DELEGATE and call.subject is not None:
            call.subject.delegating_via = FINDS_A_DELEGATE[function]
        elif function is SEND or function is SEND_GEN:
            self._send_to_delegate(call, *args[1:])
        elif function is FOR_ITER_GEN:
            self._lock_if_generator(call, args[1].stack[-1])

    def _send_to_delegate(self, call: Call, frame: Frame, oparg: int) -> None:
        subject, receiver = call.subject, frame.stack[-2]
        self._lock_if_generator(call, receiver)
        if subject is None or subject.delegating_via is None:
            return
        via, subject.delegating_via = subject.delegating_via, None
        subject.send_loop = range(frame.instr_ptr, frame.next_instr + oparg)
        subject.delegate_slot = len(frame.stack) - 2
        gen = generator_behind(receiver)
        number = None if gen is None else self.subjects.of(gen).number
        value = self.describe(receiver)
        self.reporter.emit("delegate", subject, via=via, delegate=number, value=value)

    # How something ended: a frame's run, an operation, or an awaitable.

    def _frame_left(self, operation: Operation, resumer: Frame, err: Error) -> None:
        """Unless it failed, the frame has pushed its value in the one that resumed it."""
        subject, frame = operation.subject, operation.gen.gi_iframe
        operation.is_running = False
        name: EventName
        if err is not None:
            name, details = "raise", Details(exception=self.describe(err))
        elif subject.is_cleared:
            name, details = "return", Details(value=self.describe(resumer.stack[-1]))
        else:
            value = resumer.stack[-1]
            value = value.agw_val if type(value) is AsyncGenWrappedValue else value
            after = frame.program.instructions[frame.instr_ptr].oparg & RESUME_OPARG_LOCATION_MASK
            name = "await" if after == RESUME_AFTER_AWAIT else "yield"
            details = Details(value=self.describe(value))
            if after == RESUME_AFTER_YIELD_FROM:
                details["via"] = "yield from"
        self.reporter.emit(name, subject, place_of(frame), **details)

    def _result(self, operation: Operation, value: object, err: Error) -> None:
        """What the caller gets, where no yield, return or raise of the frame's has shown it."""
        details = Details(method=operation.method)
        if err is not None or value is NULL:  # `next()` turns NULL into StopIteration.
            details["exception"] = "StopIteration()" if err is None else self.describe(err)
        else:
            details["value"] = self.describe(value)
        self.reporter.emit("result", operation.subject, operation.place, **details)

    def _awaited(self, subject: Subject | None, method: str, via: str, err: Error) -> None:
        details = Details(method=method, via=via)
        if issubclass(type(err), StopIteration):
            details["value"] = self.describe(PyStopIteration_Value(err))
        elif err is not None:
            details["exception"] = self.describe(err)
        elif via == "close":
            details["value"] = "None"
        else:  # It passes the value of an `await` up, and has not ended.
            return
        self.reporter.emit("awaited", subject, **details)

    # The rest.

    def _subject_of(
        self, site: Site, args: tuple[object, ...], caller: Call | None, thread: Thread
    ) -> Subject | None:
        """The object that a function acts on, or else the one that its caller does."""
        acted_on = None if site.acts_on is None else args[site.acts_on]
        gen = (
            acted_on.generator
            if type(acted_on) is TracedFrame or type(acted_on) is Frame
            else generator_behind(acted_on)
        )
        if gen is not None:
            return self.subjects.of(gen)
        if caller is None or site.function is Finalize:
            return None
        if caller.site.function is GenSendEx and thread.operation is not None:
            return thread.operation.subject  # The eval loop may have switched to another frame.
        return caller.subject

    def _lock_if_generator(self, call: Call, value: object) -> None:
        if (gen := as_generator(value)) is not None:
            lock(call, self.subjects.of(gen))

    def _begin(
        self, method: EventName, call: Call | None, gen: PyGenObject, /, **details: Unpack[Details]
    ) -> None:
        if gen.gi_frame_state is FRAME_CREATED and method in ("send", "throw"):
            self.tasks.first_resumed(gen)
        subject, place = self.subjects.of(gen), self.reporter.place()
        operation = Operation(method, gen, subject, call, place, id(current_frame()))
        try:
            lock(operation, subject)
        finally:
            self.reporter.begin(operation, details)

    def _resume(self, thread: Thread, frame: Frame, exc: Error) -> None:
        operation = thread.operation_on(frame.generator)
        if operation is not None and not operation.is_running:
            details = Details() if exc is None else Details(exception=self.describe(exc))
            operation.has_run = operation.is_running = True
            self.reporter.emit("resume", operation.subject, **details)

    def _finalized(self, subject: Subject, thread: Thread) -> None:
        if not thread.calls or thread.calls[-1].site.function is not frame_clear_impl:
            subject.is_finalized = True
        # No weak reference's callback will report this one: either the collector has already
        # cleared the reference, or the object was made before the trace and has none.
        if subject.is_cleared and (subject.is_garbage or subject.frame_ref is None):
            self._free(subject)

    def _free(self, subject: Subject) -> None:
        if not subject.is_freed:
            subject.is_freed = subject.is_cleared = True
            self.reporter.emit("free", subject)

    def _opcode(self, subject: Subject, frame: Frame, instruction: Instruction) -> None:
        if self.level >= Level.opcodes and subject.is_followed:
            self.reporter.emit(
                "opcode",
                subject,
                (file_of(frame), instruction.line),
                opname=instruction.opname,
                oparg=instruction.oparg,
                argument=meaning(frame.program, instruction, self.subjects.label),
                offset=2 * instruction.index,
                stack=[self.describe(value) for value in frame.stack],
            )


def method_that_made(awaitable: Any) -> str:  # Any: either of the two kinds
    if type(awaitable) is AsyncGenASend:
        return "__anext__" if awaitable.ags_sendval is NULL else "asend"
    return "aclose" if awaitable.agt_args is None else "athrow"


def finalizer_hook(gen: PyGenObject) -> object:
    """The hook that `_PyGen_Finalize` is about to call in place of closing the object, or None."""
    if type(gen) is not AsyncGenerator or gen.ag_closed or gen.gi_frame_state >= FRAME_COMPLETED:
        return None
    return gen.ag_origin_or_finalizer


def end(operation: Operation, thread: Thread) -> None:
    del thread.operations[-1]
    unlock(operation)
