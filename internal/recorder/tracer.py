"""Turns what the instrumented mirror reports into events.

All of this runs in the middle of the guest's program, until its last module is torn down. The guest
must not see its frames, so it calls no library that is written in Python, and has no generator
expressions.

A signal's handler may raise after any call to C, and the rest of that hook is then lost. An event
may go missing that way, but the stacks of calls and operations must stay right. So they are changed
with `+=` and `del`, which are not calls.
"""

from collections.abc import Callable
from typing import Any, Unpack

from internal.host.reporting import current_frame
from internal.recorder import landmarks
from internal.recorder.bytecode import meaning
from internal.recorder.describe import as_generator, class_name, generator_behind, type_name
from internal.recorder.events import Details, EventName, Level
from internal.recorder.instrument import Site
from internal.recorder.outcomes import Outcomes
from internal.recorder.reporter import Reporter
from internal.recorder.state import Call, Operation, Subject, Thread, TracedFrame, lock, unlock
from internal.recorder.tasks import Tasks
from objects import NULL, FrameState, PyGenObject
from objects.frame import Frame
from objects.frameobject import frame_clear_impl
from objects.generator import Finalize, GeneratorClose, _gen_throw
from objects.macros import (
    RESUME_AFTER_YIELD_FROM,
    RESUME_OPARG_LOCATION_MASK,
    PyExceptionClass_Check,
)
from objects.runtime import Error
from objects.structs import (
    FRAME_CLEARED,
    FRAME_COMPLETED,
    FRAME_CREATED,
    FRAME_EXECUTING,
    AsyncGenerator,
)
from vm import GenSendEx
from vm.bytecodes import FOR_ITER_GEN, INTERPRETER_EXIT, RESUME, RETURN_GENERATOR, SEND, SEND_GEN
from vm.ceval import _PyEval_EvalFrameDefault
from vm.interpreter.program import Instruction

STATE_NAMES = {state: state.name for state in FrameState}


class Tracer:
    def __init__(self, reporter: Reporter, level: Level) -> None:
        self.reporter, self.subjects, self.level = reporter, reporter.subjects, level
        self.outcomes, self.tasks = Outcomes(reporter), Tasks(reporter)
        self._on_entry: dict[object, Callable[..., None]] = {
            **dict.fromkeys(landmarks.SENDS, self._send),
            **dict.fromkeys(landmarks.FINDS_A_DELEGATE, self._find_delegate),
            **dict.fromkeys(landmarks.MAKES_AN_AWAITABLE, self._make_awaitable),
            **dict.fromkeys(landmarks.DRIVES_AN_AWAITABLE, self._drive_awaitable),
            **dict.fromkeys(landmarks.SWITCHES_TO_A_FRAME, self._switch_to_frame),
            **dict.fromkeys((SEND, SEND_GEN), self._send_to_delegate),
            FOR_ITER_GEN: self._iterate,
            GenSendEx: self._send_through_the_api,
            _gen_throw: self._throw,
            GeneratorClose: self._close,
            Finalize: self._finalize,
            _PyEval_EvalFrameDefault: self._start_eval_loop,
            RESUME: self._check_for_signals,
            RETURN_GENERATOR: self._return_generator,
            INTERPRETER_EXIT: self._exit_eval_loop,
        }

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
        if site.function in self._on_entry:
            self._on_entry[site.function](call, *args)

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
            self.outcomes.awaited(call.subject, *call.awaiting, result[-1])
        elif operation is None:
            return
        elif call.site.function in landmarks.LEAVES_A_FRAME:
            # If a signal cut short the hook of the frame's send, this operation is an outer one.
            if operation.gen.gi_frame_state is FRAME_EXECUTING:
                return
            resumer, err = result
            try:
                self.outcomes.frame_left(operation, resumer, err)
            finally:
                if operation.call is None:
                    end(operation, thread)
        elif operation.call is call:
            end(operation, thread)
            if operation.method == "close" or not operation.has_run:
                self.outcomes.result(operation, *result[-2:])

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
            value = self.subjects.describe(gen.gi_iframe.stack[-1])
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

    # On entry to a function. Each takes its call, and then its arguments.

    def _send(self, call: Call, gen: PyGenObject, arg: object = None) -> None:
        value = self.subjects.describe(None if arg is NULL else arg)
        self._begin("send", call, gen, via=landmarks.SENDS[call.site.function], value=value)

    def _send_through_the_api(self, call: Call, gen: PyGenObject, arg: object, *_: object) -> None:
        operation = self.reporter.thread().operation_on(gen)
        if operation is None or operation.has_run:
            value = self.subjects.describe(None if arg is NULL else arg)
            self._begin("send", call, gen, via="send", value=value)

    def _throw(
        self, call: Call, gen: PyGenObject, _: bool, typ: object, val: object, tb: object
    ) -> None:
        thrown = class_name(typ) if PyExceptionClass_Check(typ) else self.subjects.describe(typ)
        details: Details = {"exception": thrown}
        if val is not NULL:
            details["value"] = self.subjects.describe(val)
        self._begin("throw", call, gen, **details)

    def _close(self, call: Call, gen: PyGenObject) -> None:
        self._begin("close", call, gen)

    def _finalize(self, call: Call, gen: PyGenObject) -> None:
        if call.subject is not None:  # Otherwise it was never finished being made.
            hook = finalizer_hook(gen)
            details = Details() if hook is None else Details(hook=self.subjects.describe(hook))
            self._begin("finalize", call, gen, **details)

    def _make_awaitable(self, call: Call, *_: object) -> None:
        method = landmarks.MAKES_AN_AWAITABLE[call.site.function]
        self.reporter.emit("awaitable", call.subject, method=method)

    def _drive_awaitable(self, call: Call, awaitable: object, *_: object) -> None:
        callers = self.reporter.thread().calls[-2:-1]
        if not callers or callers[0].awaiting is None or callers[0].subject is not call.subject:
            via = landmarks.DRIVES_AN_AWAITABLE[call.site.function]
            call.awaiting = landmarks.method_that_made(awaitable), via

    def _start_eval_loop(
        self, call: Call, _: object, entry: Frame, frame: Frame, exc: Error
    ) -> None:
        self._resume(frame, {} if exc is None else {"exception": self.subjects.describe(exc)})

    def _switch_to_frame(self, call: Call, _: object, frame: Frame) -> None:
        self._resume(frame, {})

    def _check_for_signals(self, call: Call, _: object, frame: Frame, oparg: int) -> None:
        call.can_interrupt = oparg & RESUME_OPARG_LOCATION_MASK < RESUME_AFTER_YIELD_FROM

    def _exit_eval_loop(self, call: Call, *_: object) -> None:
        """Leave it out after RETURN_GENERATOR, where CPython returns to the caller without it."""
        call.is_reported = self.reporter.thread().last_function is not RETURN_GENERATOR

    def _find_delegate(self, call: Call, *_: object) -> None:
        if call.subject is not None:
            call.subject.delegating_via = landmarks.FINDS_A_DELEGATE[call.site.function]

    def _send_to_delegate(self, call: Call, _: object, frame: Frame, oparg: int) -> None:
        subject, receiver = call.subject, frame.stack[-2]
        self._lock_if_generator(call, receiver)
        if subject is None or subject.delegating_via is None:
            return
        via, subject.delegating_via = subject.delegating_via, None
        subject.send_loop = range(frame.instr_ptr, frame.next_instr + oparg)
        subject.delegate_slot = len(frame.stack) - 2
        gen = generator_behind(receiver)
        number = None if gen is None else self.subjects.of(gen).number
        value = self.subjects.describe(receiver)
        self.reporter.emit("delegate", subject, via=via, delegate=number, value=value)

    def _iterate(self, call: Call, _: object, frame: Frame, oparg: int) -> None:
        self._lock_if_generator(call, frame.stack[-1])

    def _return_generator(self, call: Call, _: object, frame: Frame, oparg: int) -> None:
        """The object is numbered now, so that the lines that make it are its own."""
        call.can_interrupt = False  # Its entry frame is still on the thread's stack.
        call.subject = self.subjects.new(frame.f_funcobj.__qualname__)
        if self.level >= Level.opcodes:
            self._opcode(call.subject, frame, frame.program.instructions[frame.instr_ptr])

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

    def _resume(self, frame: Frame, details: Details) -> None:
        operation = self.reporter.thread().operation_on(frame.generator)
        if operation is not None and not operation.is_running:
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
        if subject.is_followed:
            self.reporter.emit(
                "opcode",
                subject,
                (self.reporter.places.file_of(frame), instruction.line),
                opname=instruction.opname,
                oparg=instruction.oparg,
                argument=meaning(frame.program, instruction, self.subjects.label),
                offset=2 * instruction.index,
                stack=[self.subjects.describe(value) for value in frame.stack],
            )


def finalizer_hook(gen: PyGenObject) -> object:
    """The hook that `_PyGen_Finalize` is about to call in place of closing the object, or None."""
    if type(gen) is not AsyncGenerator or gen.ag_closed or gen.gi_frame_state >= FRAME_COMPLETED:
        return None
    return gen.ag_origin_or_finalizer


def end(operation: Operation, thread: Thread) -> None:
    del thread.operations[-1]
    unlock(operation)
