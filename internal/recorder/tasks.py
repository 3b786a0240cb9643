"""The events of asyncio's tasks: when each starts, and who cancels it.

This uses only `_asyncio`, which is written in C. It calls the methods of the class `Task` itself,
because those of a subclass would be the program's code.
"""

from collections.abc import Callable
from sys import modules
from types import FrameType, ModuleType, SimpleNamespace
from typing import Any

from internal.host.memory import replace_in_type
from internal.host.reporting import current_frame
from internal.recorder.describe import as_generator, plain_text
from internal.recorder.events import Details
from internal.recorder.places import is_standard
from internal.recorder.reporter import Reporter
from objects import PyGenObject


class Tasks:
    def __init__(self, reporter: Reporter) -> None:
        self.reporter, self.subjects = reporter, reporter.subjects
        self.on_cancel: Callable[[object], object] = self.cancelled
        self._asyncio: Any = None
        """A copy of `_asyncio`, since a generator can still start once the exit has emptied it."""

    def watch(self) -> None:
        """Once the program has imported asyncio, wrap `Task.cancel` to learn who calls it."""
        module = modules.get("_asyncio")
        if self._asyncio or type(module) is not ModuleType or "Task" not in vars(module):
            return
        found = SimpleNamespace(**vars(module))
        original = found.cancel = found.Task.cancel

        def cancel(task: object, /, *args: object, **keywords: object) -> object:
            if was_pending := original(task, *args, **keywords):
                self.on_cancel(task)
            return was_pending

        cancel.__qualname__, cancel.__doc__ = original.__qualname__, original.__doc__
        if self._asyncio is None:  # Another thread may have begun while this one was looking.
            self._asyncio = found
            replace_in_type(found.Task, "cancel", cancel)

    def stop_watching(self) -> None:
        if self._asyncio is not None:
            replace_in_type(self._asyncio.Task, "cancel", self._asyncio.cancel)

    def first_resumed(self, gen: PyGenObject) -> None:
        """Report a start if this object is the coroutine of the task that is running."""
        self.watch()
        task = self._asyncio and self._running_task()
        if task is not None and self._coroutine(task) is gen:
            self.reporter.emit("task", self.subjects.of(gen), task=self._name(task))

    def cancelled(self, task: object) -> None:
        details = Details(task=self._name(task))
        if (frame := current_frame()) is not None:
            details["caller"] = plain_text(frame.f_code.co_qualname)
        if (running := self._running_task()) is not None:
            details["by"] = self._describe(running)
        # A task group cancels the others from the done callback of the task that failed.
        elif self._is_task(ended := callback_argument(frame)) and self._asyncio.Task.done(ended):
            details["after_task"] = self._describe(ended)
        gen = self._coroutine(task)
        self.reporter.emit("cancel", None if gen is None else self.subjects.of(gen), **details)

    def _is_task(self, value: object) -> bool:
        return issubclass(type(value), self._asyncio.Task)

    def _running_task(self) -> object:
        loop = self._asyncio._get_running_loop()
        task = None if loop is None else self._asyncio.current_task(loop)
        return task if self._is_task(task) else None

    def _name(self, task: object) -> str:
        return plain_text(self._asyncio.Task.get_name(task))

    def _coroutine(self, task: object) -> PyGenObject | None:
        return as_generator(self._asyncio.Task.get_coro(task))

    def _describe(self, task: object) -> str:
        """Such as `Task-1 (main#1)`, or only the name if its coroutine is not on the mirror."""
        name, gen = self._name(task), self._coroutine(task)
        return name if gen is None else f"{name} ({self.subjects.label(gen)})"


def callback_argument(frame: FrameType | None) -> object:
    """The first argument of the callback that the event loop is running, or None."""
    while frame is not None:
        code = frame.f_code
        if plain_text(code.co_qualname) == "Handle._run" and is_standard(code.co_filename):
            arguments = frame.f_locals["self"]._args
            return arguments[0] if arguments else None
        frame = frame.f_back
    return None
