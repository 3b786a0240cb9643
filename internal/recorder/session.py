"""Starts and stops a trace: attaches a tracer to the mirror, and takes it off again."""

import atexit
import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from internal import pin
from internal.host.hiding import hide_package
from internal.host.thread import REMAINING
from internal.recorder import writers  # noqa: F401  # loaded so that it is hidden too
from internal.recorder.describe import plain_text
from internal.recorder.destination import notify
from internal.recorder.events import SCHEMA, Event, Level, LevelName
from internal.recorder.instrument import copies, hooks
from internal.recorder.reporter import Reporter, Sink, bare_event
from internal.recorder.state import Subjects, TracedFrame
from internal.recorder.tracer import Tracer
from internal.runner.launcher import launch
from internal.runner.target import Target
from objects import FrameState, PyGenObject
from objects.frame import Frame
from objects.runtime import _PyThreadState_GET
from vm.binding import calls
from vm.interpreter.program import watch

STATE_FIELD = "gi_frame_state"
STATE_SLOT = vars(PyGenObject)[STATE_FIELD]
HOOK_DEPTH = 100
"""How many host frames a hook may use, even when the guest is at its recursion limit."""

type Hook = Callable[..., bool | None]
"""It returns True if Ctrl-C can safely be raised in the guest at the place that called it."""


class Session:
    """One trace. A process can record one at a time."""

    def __init__(
        self, sink: Sink, level: Level, limit: int = 0, only: str | None = None, views: bool = False
    ) -> None:
        self.subjects = Subjects(only)
        self.reporter = Reporter(sink, self.subjects, limit, self.stop, views)
        self._tracer = Tracer(self.reporter, level)
        self._copies = copies()
        self._tapped: list[TextIO] = []
        self._is_on = False

    def start(self) -> None:
        if vars(PyGenObject)[STATE_FIELD] is not STATE_SLOT:
            raise RuntimeError("a trace is already being recorded")
        gc.collect()  # Earlier garbage stays out, and the collector runs alike in every run.
        tracer, guard = self._tracer, self._guard
        start = bare_event("start")
        start["schema"], start["level"], start["cpython"] = SCHEMA, tracer.level.name, pin.VERSION
        self.reporter.sink(start)
        self._is_on = True
        hooks.enter, hooks.line = guard(tracer.enter), guard(tracer.line)
        hooks.result, hooks.leave = guard(tracer.result, echo=True), guard(tracer.leave)
        for function, (_, traced) in self._copies.items():
            function.__code__ = traced
        setattr(PyGenObject, STATE_FIELD, property(STATE_SLOT.__get__, guard(self._set_state)))
        vars(calls)["Frame"] = TracedFrame
        self.subjects.when_unreachable = guard(tracer.unreachable)
        tracer.tasks.on_cancel = guard(tracer.tasks.cancelled)
        watch(guard(tracer.instruction))
        self._tap("stdout", sys.stdout)
        self._tap("stderr", sys.stderr)

    def stop(self) -> None:
        """Functions that are in progress go on calling the hooks, which then do nothing."""
        if not self._is_on:
            return
        self._is_on = False
        for function, (plain, _) in self._copies.items():
            function.__code__ = plain
        setattr(PyGenObject, STATE_FIELD, STATE_SLOT)
        vars(calls)["Frame"] = Frame
        watch(None)
        self._tracer.tasks.stop_watching()
        for stream in self._tapped:
            vars(stream).pop("write", None)
        self.reporter.flush()
        self.reporter.forget_calls()

    def launch(self, target: Target) -> BaseException:
        """Run a program. The trace goes on until the process ends, to see the last finalizers."""
        atexit.register(self._at_exit)
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=self.stop)
        self.start()
        return launch(target)

    def _at_exit(self) -> None:
        self.reporter.stop_joining_output()
        if (only := self.subjects.only) is not None and not self.subjects.has_followed:
            notify(f"--only {only}: the program made no generator or coroutine of that name")

    def _guard(self, hook: Hook, echo: bool = False) -> Callable[..., Any]:  # Any: as `echo` says
        """A hook that costs the guest no recursion depth, and raises only where that is safe.

        Most of the time is spent in hooks, so that is where Ctrl-C lands. Raised in the middle of
        a mirrored function, it would leave a generator half resumed.

        With `echo`, the hook returns its argument, so that it can wrap a function's result.
        """

        def guarded(*args: object) -> object:
            counts = _PyThreadState_GET().counts
            counts[REMAINING] += HOOK_DEPTH
            try:
                if self._is_on and self._call(hook, args):
                    self._raise_deferred()
            finally:
                counts[REMAINING] -= HOOK_DEPTH
            return args[0] if echo else None

        return guarded

    def _call(self, hook: Hook, args: tuple[object, ...]) -> bool | None:
        try:
            return hook(*args)
        except BaseException as error:
            if self._is_on:
                self.reporter.thread().deferred[:] = [error]
        return False

    def _raise_deferred(self) -> None:
        """Raise what a hook caught earlier, unless a finalizer is running and would swallow it."""
        thread = self.reporter.thread()
        if thread.deferred and not [call for call in thread.calls if call.site.is_finalizer]:
            raise thread.deferred.pop()

    def _set_state(self, gen: PyGenObject, after: FrameState) -> None:
        try:
            before = gen.gi_frame_state
        except AttributeError:  # The object is being made.
            before = None
        try:
            self._tracer.before_state(gen)
        finally:
            STATE_SLOT.__set__(gen, after)
        if before is not None:
            self._tracer.state(gen, before, after)

    def _tap(self, name: str, stream: TextIO | None) -> None:
        """Shadow a stream's `write`. The stream stays the same object, with the same buffering."""
        if stream is None or not hasattr(stream, "__dict__") or "write" in vars(stream):
            return
        original, report = stream.write, self._guard(self._output)

        def write(text: str, /) -> int:
            count = original(text)
            report(name, text)
            return count

        vars(stream)["write"] = write
        self._tapped.append(stream)

    def _output(self, stream: str, text: str) -> bool:
        if text := plain_text(text):
            self.reporter.output(stream, text)
        return True


@contextmanager
def recording(
    level: LevelName = "events", limit: int = 0, only: str | None = None, views: bool = False
) -> Iterator[list[Event]]:
    """Collect the events of whatever runs on the mirror inside the block."""
    events: list[Event] = []
    session = Session(events.append, Level[level], limit, only, views)
    session.start()
    try:
        yield events
    finally:
        session.stop()


hide_package("internal.recorder")
