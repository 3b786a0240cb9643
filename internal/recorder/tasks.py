"""The events of asyncio's tasks: when each starts, and who cancels it."""

from collections.abc import Callable
from functools import partial
from types import FrameType

from internal.host.reporting import current_frame
from internal.host.tasks import Asyncio, find_asyncio
from internal.recorder.describe import as_generator, plain_text
from internal.recorder.events import Details
from internal.recorder.places import is_standard
from internal.recorder.reporter import Reporter
from objects import PyGenObject


class Tasks:
    def __init__(self, reporter: Reporter) -> None:
        self.reporter, self.subjects = reporter, reporter.subjects
        self.on_cancel: Callable[[Asyncio, object], object] = self.cancelled
        self._asyncio: Asyncio | None = None

    def watch(self) -> None:
        """Begin to listen for cancellations, if the program has imported asyncio by now."""
        # Another thread may have begun while this one was looking.
        if self._asyncio is None and (found := find_asyncio()) and self._asyncio is None:
            self._asyncio = found
            found.watch_cancellations(partial(self.on_cancel, found))

    def stop_watching(self) -> None:
        if self._asyncio is not None:
            self._asyncio.stop_watching()

    def first_resumed(self, gen: PyGenObject) -> None:
        """Report a start if this object is the coroutine of the task that is running."""
        self.watch()
        if (asyncio := self._asyncio) is None or (task := asyncio.running_task()) is None:
            return
        if asyncio.coroutine_of(task) is gen:
            name = plain_text(asyncio.name_of(task))
            self.reporter.emit("task", self.subjects.of(gen), task=name)

    def cancelled(self, asyncio: Asyncio, task: object) -> None:
        details = Details(task=plain_text(asyncio.name_of(task)))
        if (frame := current_frame()) is not None:
            details["caller"] = plain_text(frame.f_code.co_qualname)
        if (running := asyncio.running_task()) is not None:
            details["by"] = self._describe(asyncio, running)
        # A task group cancels the others from the done callback of the task that failed.
        elif asyncio.is_task(ended := callback_argument(frame)) and asyncio.is_done(ended):
            details["after_task"] = self._describe(asyncio, ended)
        gen = as_generator(asyncio.coroutine_of(task))
        self.reporter.emit("cancel", None if gen is None else self.subjects.of(gen), **details)

    def _describe(self, asyncio: Asyncio, task: object) -> str:
        """Such as `Task-1 (main#1)`, or only the name if its coroutine is not on the mirror."""
        name, gen = plain_text(asyncio.name_of(task)), as_generator(asyncio.coroutine_of(task))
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
