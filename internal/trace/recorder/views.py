"""Adds to each event what the HTML viewer draws: the calls in progress, and the frames."""

import vm
from internal.host.reporting import current_frame
from internal.trace.events import Event, Snapshot, View
from internal.trace.recorder.bytecode import meaning
from internal.trace.recorder.describe import generator_behind
from internal.trace.recorder.instrument import Site
from internal.trace.recorder.reporter import Reporter
from internal.trace.recorder.state import Call, Subject
from internal.trace.text import operand
from objects import PyGenObject
from objects.frame import Frame
from objects.frame_locals import variables

MOST_CALLS = 4
MOST_CALLERS = 20
LEAVES_THE_FRAME = ("yield", "await", "return", "raise")

type Listing = tuple[tuple[int, str, str], ...]


class Views:
    def __init__(self, reporter: Reporter) -> None:
        self.reporter = reporter
        self._programs: dict[Listing, int] = {}

    def __call__(self, event: Event) -> View:
        reporter, thread = self.reporter, self.reporter.thread()
        base = thread.operations[-1].base if thread.operations else 0
        view: View = {
            "calls": [(site.path, site.line) for site in sites(thread.calls, event)],
            "callers": reporter.places.callers(current_frame(), base, MOST_CALLERS)[::-1],
            "frames": [],
        }
        # Only a frame that is being run or operated on can have changed.
        operated_on = [operation.gen for operation in thread.operations[-1:]]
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
