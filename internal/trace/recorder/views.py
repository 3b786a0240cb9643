"""Adds to each event what the HTML viewer draws: the calls in progress, and the frames."""

import vm
from internal.host.reporting import current_frame
from internal.trace.events import LEAVES_THE_FRAME, Event, Row, Snapshot, View
from internal.trace.recorder.bytecode import meaning
from internal.trace.recorder.describe import generator_behind
from internal.trace.recorder.instrument import Site
from internal.trace.recorder.reporter import Reporter
from internal.trace.recorder.state import Call, Operation, Subject
from internal.trace.text import operand, operation_text
from objects import AsyncGenerator, PyGenObject
from objects.frame import Frame
from objects.frame_locals import variables

MOST_CALLS = 4
MOST_CALLERS = 20

type Listing = tuple[tuple[int, str, str], ...]


class Views:
    def __init__(self, reporter: Reporter) -> None:
        self.reporter = reporter
        self._programs: dict[Listing, int] = {}

    def rows_of(self, operation: Operation, event: Event) -> list[Row]:
        text = operation_text(event, type(operation.gen) is AsyncGenerator)
        return [*self._callers(), ("operation", text, None, None, None)]

    def _callers(self) -> list[Row]:
        operations = self.reporter.thread().operations
        base = operations[-1].base if operations else 0
        callers = self.reporter.places.callers(current_frame(), base, MOST_CALLERS)
        return [("ordinary", name, file, line, None) for name, file, line in callers[::-1]]

    def _stack(self, operations: list[Operation]) -> tuple[int, list[Row]]:
        first = max(len(operations) - 1, 0)
        while first and operations[first].rows_below is None:
            first -= 1
        kept = (operations[first].rows_below or 0) if operations else 0
        rows: list[Row] = []
        for operation in operations[first:]:
            operation.rows_below = kept + len(rows)
            rows += operation.rows
            if operation.is_running and (frame := getattr(operation.gen, "gi_iframe", None)):
                subject = self.reporter.subject(operation.gen)
                if subject.is_followed:
                    rows.append(("frame", "", None, None, subject.number))
                else:
                    rows.append(("ordinary", subject.label, *self.reporter.places.of(frame), None))
        return kept, rows + self._callers()

    def view(self, event: Event) -> View:
        reporter, thread = self.reporter, self.reporter.thread()
        view: View = {
            "calls": [(site.path, site.line) for site in sites(thread.calls, event)],
            "frames": [],
        }
        view["rows_kept"], view["rows"] = self._stack(thread.operations)
        # Only a frame that is being run or operated on can have changed.
        operated_on = [operation.gen for operation in thread.operations[-2:]]
        for gen in operated_on + [call.gen for call in thread.calls[-1:]]:
            if gen is not None and (subject := reporter.subject(gen)).is_followed:
                if (snapshot := self._snapshot(gen, subject)) != subject.snapshot:
                    subject.snapshot = snapshot
                    view["frames"].append((subject.number, snapshot))
        if event["event"] == "create" and (gen := thread.calls[-1].gen) is not None:
            self._add_code(view, gen.gi_iframe)
        return view

    def _snapshot(self, gen: PyGenObject, subject: Subject) -> Snapshot | None:
        frame: Frame | None = getattr(gen, "gi_iframe", None)
        if frame is None:
            return None
        describe, handled = self.reporter.describe, gen.gi_exc_state.exc_value
        instruction = frame.program.instructions[frame.instr_ptr]
        stack = frame.localsplus[len(frame.program.local_names) :]
        return {
            "line": instruction.position[0],
            "offset": instruction.offset,
            "locals": {name: describe(value) for name, value in variables(frame).items()},
            "stack": [describe(value) for value in stack],
            "handled": None if handled is None else describe(handled),
            "delegate": self._delegate(frame, subject),
            "is_stale": False,
        }

    def _delegate(self, frame: Frame, subject: Subject) -> int | str | None:
        slot = subject.delegate_slot
        if frame.instr_ptr not in subject.send_loop or slot >= len(frame.localsplus):
            return None
        gen = generator_behind(frame.localsplus[slot])
        if gen is not None and (delegate := self.reporter.subject(gen)).is_followed:
            return delegate.number
        return self.reporter.describe(frame.localsplus[slot])

    def _add_code(self, view: View, frame: Frame) -> None:
        program, label = frame.program, self.reporter.label
        code = [
            (i.offset, i.opname, operand(i.opname, i.oparg, meaning(program, i, label)))
            for i in program.instructions
        ]
        if tuple(code) not in self._programs:
            self._programs[tuple(code)] = len(self._programs)
            view["code"] = code
        view["program"] = self._programs[tuple(code)]
        view["source"] = self.reporter.places.file(frame.f_code.co_filename)


def sites(calls: list[Call], event: Event) -> list[Site]:
    """Where the innermost mirrored functions stand. A frame is left by the one that just ended."""
    found = [call.site for call in calls[-2 * MOST_CALLS :]]
    if event["event"] in LEAVES_THE_FRAME and calls[-1].last_callee is not None:
        found.append(calls[-1].last_callee)
    return [site for site in found if site.function is not vm.EvalFrame][-MOST_CALLS:]
