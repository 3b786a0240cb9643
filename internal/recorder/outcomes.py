"""The events that say how something ended: a frame's run, an operation, or an awaitable."""

from internal.recorder.events import Details, EventName
from internal.recorder.reporter import Reporter
from internal.recorder.state import Operation, Subject
from objects import NULL, AsyncGenWrappedValue
from objects.frame import Frame
from objects.macros import RESUME_AFTER_AWAIT, RESUME_AFTER_YIELD_FROM, RESUME_OPARG_LOCATION_MASK
from objects.runtime import Error

_stop_value = vars(StopIteration)["value"].__get__


class Outcomes:
    def __init__(self, reporter: Reporter) -> None:
        self.reporter, self.describe = reporter, reporter.subjects.describe

    def frame_left(self, operation: Operation, resumer: Frame, err: Error) -> None:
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
        self.reporter.emit(name, subject, self.reporter.places.of(frame), **details)

    def result(self, operation: Operation, value: object, err: Error) -> None:
        """What the caller gets, where no yield, return or raise of the frame's has shown it."""
        details = Details(method=operation.method)
        if err is not None:
            details["exception"] = self.describe(err)
        elif value is NULL:  # `next()` turns that into this.
            details["exception"] = self.describe(StopIteration())
        else:
            details["value"] = self.describe(value)
        self.reporter.emit("result", operation.subject, operation.place, **details)

    def awaited(self, subject: Subject | None, method: str, via: str, err: Error) -> None:
        details = Details(method=method, via=via)
        if issubclass(type(err), StopIteration):
            details["value"] = self.describe(_stop_value(err))
        elif err is not None:
            details["exception"] = self.describe(err)
        elif via == "close":
            details["value"] = self.describe(None)
        else:  # It passes the value of an `await` up, and has not ended.
            return
        self.reporter.emit("awaited", subject, **details)
