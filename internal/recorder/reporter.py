"""Completes each event with its object, place and depth, and passes it to a sink."""

from _thread import _local
from collections.abc import Callable
from itertools import count
from typing import Unpack

from internal.recorder.events import Details, Event, EventName
from internal.recorder.places import Place, callers, place_of
from internal.recorder.state import Operation, Subject, Subjects, Thread
from internal.recorder.views import Views

type Sink = Callable[[Event], object]


class Reporter:
    """Numbers the threads, drops the events that `--only` excludes, and stops at the limit."""

    def __init__(
        self, sink: Sink, subjects: Subjects, limit: int, at_limit: Callable[[], None], views: bool
    ) -> None:
        self.sink, self.subjects, self.limit, self.at_limit = sink, subjects, limit, at_limit
        self._views = Views(subjects) if views else None
        self.recorded = 0
        """How many events there have been since the `start` event."""
        self._events = count(1)
        self._threads: list[Thread] = []
        self._local = _local()
        self._unfinished_line: Event | None = None
        self._joins_output = True
        self.thread()

    def thread(self) -> Thread:
        try:
            thread: Thread = self._local.thread
        except AttributeError:
            thread = self._local.thread = Thread(len(self._threads))
            self._threads.append(thread)
        return thread

    def forget_calls(self) -> None:
        """Drop the calls in progress, which will not be heard from again."""
        for thread in self._threads:
            thread.calls.clear()
            thread.operations.clear()

    def place(self) -> Place:
        """The innermost line of the guest's that is running."""
        operation = self.thread().operation
        if innermost := callers(operation.base if operation else 0, most=1):
            return innermost[0][1:]
        if operation is None:
            return None, None
        return place_of(operation.gen.gi_iframe) if operation.is_running else operation.place

    def emit(
        self,
        name: EventName,
        subject: Subject | None,
        place: Place | None = None,
        /,
        **details: Unpack[Details],
    ) -> None:
        if self.subjects.only is None or (subject is not None and subject.is_followed):
            self.flush()
            event = self._event(name, subject, place or self.place(), details)
            self._deliver(self._with_view(event, subject))

    def begin(self, operation: Operation, details: Details) -> None:
        """Report a send, throw, close or finalization. Later events lie inside it."""
        thread, subject = self.thread(), operation.subject
        try:
            self.flush()
            event = self._event(operation.method, subject, operation.place, details)
            if self._views is not None:
                operation.rows = self._views.rows_leading_to(operation, event, thread)
        finally:
            thread.operations += (operation,)
        if subject.is_followed:
            self._deliver(self._with_view(event, subject))

    def output(self, stream: str, text: str) -> None:
        """Report text that the program wrote. `print` writes a line in pieces, which are joined."""
        event = self._unfinished_line
        if event is not None and event["stream"] == stream:
            event["text"] += text
        else:
            self.flush()
            operation = self.thread().operation
            subject = operation.subject if operation and operation.subject.is_followed else None
            event = self._event("output", subject, self.place(), {"stream": stream, "text": text})
            self._unfinished_line = self._with_view(event, subject)
        if text.endswith("\n") or not self._joins_output:
            self.flush()

    def flush(self) -> None:
        event, self._unfinished_line = self._unfinished_line, None
        if event is not None:
            self._deliver(event)

    def stop_joining_output(self) -> None:
        """Report each piece of output at once. At exit, no later event may come to flush it."""
        self._joins_output = False
        self.flush()

    def _event(
        self, name: EventName, subject: Subject | None, place: Place, details: Details
    ) -> Event:
        thread = self.thread()
        event = bare_event(name)
        event["depth"], event["file"], event["line"] = len(thread.operations), *place
        if subject is not None:
            event["object"], event["name"] = subject.number, subject.name
        if thread.number:
            details["thread"] = thread.number
        event.update(details)  # type: ignore[typeddict-item]  # an Event has every field of Details
        return event

    def _with_view(self, event: Event, subject: Subject | None) -> Event:
        if self._views is not None:
            event["view"] = self._views.view(event, subject, self.thread())
        return event

    def _deliver(self, event: Event) -> None:
        number = self.recorded = next(self._events)
        if not self.limit or number <= self.limit:
            self.sink(event)
        elif number == self.limit + 1:
            self.at_limit()
            self.sink({**bare_event("limit"), "limit": self.limit})


def bare_event(name: EventName) -> Event:
    return {"event": name, "depth": 0, "object": None, "name": None, "file": None, "line": None}
