"""Adds to each event what the HTML viewer draws: the calls in progress, and the frames."""

from types import CellType

from internal.recorder.bytecode import listing
from internal.recorder.describe import cell_value, generator_behind
from internal.recorder.events import Event, Row, Snapshot, View
from internal.recorder.places import callers, file_of, place_of
from internal.recorder.state import Operation, Subject, Subjects, Thread
from internal.recorder.text import operation_text
from objects import NULL
from objects.frame import Frame
from objects.structs import AsyncGenerator

MOST_CALLS = 4
MOST_CALLERS = 20
MOST_WATCHED = 16
"""How many frames are described again at each step, in case a value that they share has changed."""


class Views:
    def __init__(self, subjects: Subjects) -> None:
        self.subjects = subjects
        self._programs: dict[tuple[tuple[int, str, str], ...], int] = {}
        self._watched: dict[Subject, None] = {}
        """The objects that were used last, in order."""

    def view(self, event: Event, subject: Subject | None, thread: Thread) -> View:
        calls = [(call.site.path, call.site.line) for call in thread.calls[-MOST_CALLS:]]
        view: View = {"calls": calls, "frames": self._changed_frames(event, subject, thread)}
        view["outer_calls"] = len(thread.calls) - len(calls)
        view["rows_kept"], view["rows"] = self._stack(thread)
        if event["event"] == "create" and subject is not None and subject.frame is not None:
            self._add_code(view, subject.frame)
        return view

    # The call stack

    def rows_leading_to(self, operation: Operation, event: Event, thread: Thread) -> list[Row]:
        text = operation_text(event, type(operation.gen) is AsyncGenerator)
        return [*self._callers(thread), ("operation", text, None, None, None)]

    def _callers(self, thread: Thread) -> list[Row]:
        """The ordinary frames that have been entered since the innermost operation began."""
        base = thread.operation.base if thread.operation else 0
        found = callers(base, MOST_CALLERS + 1)[::-1]
        rows: list[Row] = [("ordinary", name, file, line, None) for name, file, line in found]
        if len(rows) > MOST_CALLERS:
            rows[0] = "gap", f"Calls before these {MOST_CALLERS} are not shown.", None, None, None
        return rows

    def _stack(self, thread: Thread) -> tuple[int, list[Row]]:
        """How many rows are as they were at the last event, and the rest.

        Those beneath the innermost operation that was already reported cannot have changed.
        """
        operations = thread.operations
        first = max(len(operations) - 1, 0)
        while first and operations[first].rows_below is None:
            first -= 1
        kept = (operations[first].rows_below or 0) if operations else 0
        rows: list[Row] = []
        for operation in operations[first:]:
            operation.rows_below = kept + len(rows)
            rows += operation.rows
            if operation.is_running and operation.subject.is_followed:
                rows.append(("frame", "", None, None, operation.subject.number))
            elif operation.is_running:
                place = place_of(operation.gen.gi_iframe)
                rows.append(("ordinary", operation.subject.label, *place, None))
        return kept, rows + self._callers(thread)

    # The frames

    def _changed_frames(
        self, event: Event, subject: Subject | None, thread: Thread
    ) -> list[tuple[int, Snapshot | None]]:
        handled = {o.subject: o.gen.gi_exc_state.exc_value for o in thread.operations[-2:]}
        in_use = [s for s in (*handled, subject) if s is not None and s.is_followed]
        dropped = self._watch(in_use)
        changed: list[tuple[int, Snapshot | None]] = []
        # Between two lines of C, none of the program's code has run.
        for owner in dict.fromkeys(in_use if event["event"] == "c_line" else [*self._watched]):
            snapshot = self._snapshot(owner)
            if snapshot is not None and owner in handled:
                exception = handled[owner]
                snapshot["handled"] = (
                    None if exception is None else self.subjects.describe(exception)
                )
            if snapshot is not None and owner is subject and event["event"] == "opcode":
                snapshot["offset"] = event["offset"]  # END_FOR does not move the frame's position.
            if snapshot != owner.snapshot:
                owner.snapshot = snapshot
                changed.append((owner.number, snapshot))
            if owner.is_cleared:
                self._watched.pop(owner, None)
        for owner in dropped:
            if owner.snapshot is not None:
                owner.snapshot = {**owner.snapshot, "is_stale": True}
                changed.append((owner.number, owner.snapshot))
        return changed

    def _watch(self, subjects: list[Subject]) -> list[Subject]:
        """Watch these objects' frames. Returns the objects that were dropped to make room."""
        for subject in subjects:
            self._watched[subject] = self._watched.pop(subject, None)
        dropped = [*self._watched][:-MOST_WATCHED]
        for subject in dropped:
            self._watched.pop(subject, None)
        return dropped

    def _snapshot(self, subject: Subject) -> Snapshot | None:
        if subject.is_cleared:
            return None
        frame, describe = subject.frame, self.subjects.describe
        if frame is None:  # It is garbage, or is still being made.
            return subject.snapshot and subject.snapshot.copy()
        instruction = frame.program.instructions[frame.instr_ptr]
        return {
            "line": instruction.line,
            "offset": 2 * instruction.index,
            "locals": {name: describe(value) for name, value in variables(frame).items()},
            "stack": [describe(value) for value in [*frame.stack]],
            "handled": subject.snapshot["handled"] if subject.snapshot else None,
            "delegate": self._delegate(frame, subject),
            "is_stale": False,
        }

    def _delegate(self, frame: Frame, subject: Subject) -> int | str | None:
        found = frame.stack[subject.delegate_slot : subject.delegate_slot + 1]
        if frame.instr_ptr not in subject.send_loop or not found:
            return None
        gen = generator_behind(found[0])
        if gen is not None and (delegate := self.subjects.of(gen)).is_followed:
            return delegate.number
        return self.subjects.describe(found[0])

    def _add_code(self, view: View, frame: Frame) -> None:
        code = listing(frame.program, self.subjects.label)
        if tuple(code) not in self._programs:
            self._programs[tuple(code)] = len(self._programs)
            view["code"] = code
        view["program"] = self._programs[tuple(code)]
        view["source"] = file_of(frame)


def variables(frame: Frame) -> dict[str, object]:
    """What `f_locals` would show. Asking that would make a frame object, which can outlive it."""
    layout = frame.program.layout
    found = {}
    for slot, (name, cell) in enumerate(zip(frame.program.local_names, frame.fast, strict=False)):
        value = cell_value(cell)
        if slot in layout.closure_slots or slot in layout.replaceable_slots:
            value = cell_value(value) if type(value) is CellType else value
        if value is not NULL:
            found[name] = value
    return found
