"""Completes each event with its object, place and depth, and passes it to a sink."""

from _thread import _local
from collections.abc import Callable
from itertools import count
from typing import TYPE_CHECKING, Unpack

from internal.host.reporting import current_frame
from internal.trace.events import Details, Event, EventName
from internal.trace.recorder.describe import describe, plain_text
from internal.trace.recorder.places import NOWHERE, Place, Places
from internal.trace.recorder.state import Operation, Subject, Thread
from objects import PyGenObject

if TYPE_CHECKING:
    from internal.trace.recorder.views import Views

type Sink = Callable[[Event], object]


class Reporter:
    """Numbers the objects and threads, keeps to the followed objects, and counts to the limit."""

    def __init__(self, sink: Sink, limit: int, only: str | None) -> None:
        self.sink, self.limit, self.only = sink, limit, only
        self.places = Places()
        self.at_limit: Callable[[], None] | None = None
        self.views: Views | None = None
        self.has_followed = False
        self.subjects: dict[int, Subject] = {}
        """By the `id` of the object. A new object replaces the entry of a dead one."""
        self._numbers, self._events = count(1), count(1)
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

    def let_go(self) -> None:
        """Forget the calls in progress, which will not be heard from again."""
        for thread in self._threads:
            thread.calls.clear()
            thread.operations.clear()

    def new_subject(self, qualname: str) -> Subject:
        number, name = next(self._numbers), plain_text(qualname)
        wanted, _, wanted_number = (self.only or "").partition("#")
        names = "", name, name.rpartition(".")[2]
        is_followed = wanted in names and wanted_number in ("", str(number))
        self.has_followed |= is_followed
        return Subject(number, name, is_followed)

    def subject(self, gen: PyGenObject) -> Subject:
        if id(gen) not in self.subjects:  # it was made before the trace began
            self.subjects[id(gen)] = self.new_subject(gen.gi_qualname)
        return self.subjects[id(gen)]

    def label(self, gen: PyGenObject) -> str:
        return self.subject(gen).label

    def describe(self, value: object) -> str:
        return describe(value, self.label)

    def place(self) -> Place:
        """The innermost line of the guest's that is running."""
        operations = self.thread().operations
        base = operations[-1].base if operations else 0
        if callers := self.places.callers(current_frame(), base, most=1):
            return callers[0][1:]
        if not operations:
            return NOWHERE
        innermost = operations[-1]
        frame = getattr(innermost.gen, "gi_iframe", None)
        return self.places.of(frame) if innermost.is_running and frame else innermost.place

    def emit(
        self,
        name: EventName,
        subject: Subject | None,
        place: Place | None = None,
        /,
        **details: Unpack[Details],
    ) -> None:
        if self.only is None or (subject is not None and subject.is_followed):
            self.flush()
            self._deliver(
                self._with_view(self._event(name, subject, place or self.place(), details))
            )

    def begin(self, operation: Operation, details: Details) -> None:
        """Report a send, throw, close or finalization, inside which later events then lie."""
        subject = self.subject(operation.gen)
        try:
            self.flush()
            event = self._event(operation.method, subject, operation.place, details)
            if self.views is not None:
                operation.rows = self.views.rows_of(operation, event)
        finally:
            self.thread().operations.append(operation)
        if subject.is_followed:
            self._deliver(self._with_view(event))

    def output(self, stream: str, text: str) -> None:
        """Report text that the program wrote. `print` writes a line in pieces, which are joined."""
        event = self._unfinished_line
        if event is not None and event["stream"] == stream:
            event["text"] += text
        else:
            self.flush()
            operations = self.thread().operations
            subject = self.subject(operations[-1].gen) if operations else None
            subject = subject if subject is not None and subject.is_followed else None
            details: Details = {"stream": stream, "text": text}
            self._unfinished_line = self._with_view(
                self._event("output", subject, self.place(), details)
            )
        if text.endswith("\n") or not self._joins_output:
            self.flush()

    def flush(self) -> None:
        event, self._unfinished_line = self._unfinished_line, None
        if event is not None:
            self._deliver(event)

    def stop_joining_output(self) -> None:
        """Near the end there is no later event to flush a last, unfinished line."""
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

    def _with_view(self, event: Event) -> Event:
        if self.views is not None:
            event["view"] = self.views.view(event)
        return event

    def _deliver(self, event: Event) -> None:
        number = next(self._events)
        if not self.limit or number <= self.limit:
            self.sink(event)
        elif number == self.limit + 1:
            if self.at_limit is not None:
                self.at_limit()
            self.sink({**bare_event("limit"), "limit": self.limit})


def bare_event(name: EventName) -> Event:
    return {"event": name, "depth": 0, "object": None, "name": None, "file": None, "line": None}
