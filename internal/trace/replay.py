"""Replays a whole trace, to know how everything stands at each step, and how it turns out."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from operator import itemgetter

from attrs import Factory, define

from internal.recorder.events import BEGINS_AN_OPERATION, LEAVES_THE_FRAME, Event, Snapshot
from internal.recorder.text import label

type History[T] = list[tuple[int, T]]
"""Each step at which something changed, with its new value."""


def value_at[T](history: History[T], step: int) -> T | None:
    count = bisect_right(history, step, key=itemgetter(0))
    return history[count - 1][1] if count else None


@define
class Life:
    """The history of a generator, coroutine or async generator."""

    number: int
    label: str
    kind: str
    program: int
    source: str
    states: History[str]
    frames: History[Snapshot | None] = Factory(list)
    running_in: History[int | None] = Factory(list)
    """The thread that has its frame on the call stack."""
    freed: int | None = None

    @property
    def is_async_generator(self) -> bool:
        return self.kind == "async_generator"

    def delegate_at(self, step: int) -> int | str | None:
        frame = value_at(self.frames, step)
        return frame["delegate"] if frame else None


@define(eq=False)
class Operation:
    """A send, throw, close or finalization, with all that the trace shows of it."""

    start: Event
    life: Life
    state: str
    """The object's frame state when it began."""
    delegate: int | str | None
    passed_on_by: Operation | None = None
    """The operation that led to this one: its delegator's, or the finalization that closes it."""
    passed_on: Operation | None = None
    marks: list[Event] = Factory(list)
    """A throw or close marks a delegator as running while it calls the delegate, and then puts
    the state back. These are those two events."""
    resume: Event | None = None
    leave: Event | None = None
    """The yield, await, return or raise."""
    result: Event | None = None
    is_cut_short: bool = True
    """For a finalization: whether the trace ends before it shows what was done."""
    last_change: Event | None = None

    @property
    def name(self) -> str:
        return self.start["event"]


@define
class Thread:
    operations: list[Operation] = Factory(list)
    finalization: Operation | None = None
    """A finalization that began at the last event, and may go on to close its object."""


class Replay:
    def __init__(self, events: Sequence[Event]) -> None:
        self.events = events
        self.lives: dict[int | None, Life] = {}
        self.operations: list[Operation | None] = []
        """For each step, the innermost operation, if the step is about its object."""
        threads: defaultdict[int, Thread] = defaultdict(Thread)
        for step, event in enumerate(events):
            thread = threads[event.get("thread", 0)]
            self._follow_objects(step, event)
            self.operations.append(self._follow_operations(step, event, thread))

    def _follow_objects(self, step: int, event: Event) -> None:
        name, number, view = event["event"], event["object"], event.get("view", {})
        if name == "create" and number is not None:
            born = [(step, "FRAME_CREATED")]
            kind, program, source = event["kind"], view["program"], view["source"]
            self.lives[number] = Life(number, label(event), kind, program, source, born)
        elif (life := self.lives.get(number)) is not None:
            if name == "state":
                life.states.append((step, event["after"]))
            elif name == "resume":
                life.running_in.append((step, event.get("thread", 0)))
            elif name in LEAVES_THE_FRAME:
                life.running_in.append((step, None))
            elif name == "free":
                life.freed = step
        for owner, snapshot in view.get("frames", []):
            if owner in self.lives:
                self.lives[owner].frames.append((step, snapshot))

    def _follow_operations(self, step: int, event: Event, thread: Thread) -> Operation | None:
        name, operations = event["event"], thread.operations
        if name in ("c_line", "opcode", "limit"):
            return None
        finalization, thread.finalization = thread.finalization, None
        if finalization is not None:
            finalization.is_cut_short = False
        if name in BEGINS_AN_OPERATION and event["object"] in self.lives:
            return self._begin(step, event, thread, finalization)
        if not operations or operations[-1].start["object"] != event["object"]:
            return None
        operation = operations[-1]
        if name == "state":
            self._follow_state(operation, event)
        elif name == "resume":
            operation.resume = event
        elif name in LEAVES_THE_FRAME:
            operation.leave = event
        elif name == "result":
            operation.result = event
        if name == "result" or (name in LEAVES_THE_FRAME and operation.name != "close"):
            operations.pop()
        return operation

    def _begin(
        self, step: int, event: Event, thread: Thread, finalization: Operation | None
    ) -> Operation:
        life = self.lives[event["object"]]
        operation = Operation(event, life, life.states[-1][1], life.delegate_at(step))
        if operation.name == "finalize":
            thread.finalization = operation
            return operation
        if finalization is not None and finalization.life is life and operation.name == "close":
            outer: Operation | None = finalization
        else:
            outer = next(iter(thread.operations[-1:]), None)
            outer = outer if outer and outer.life.delegate_at(step) == life.number else None
        if outer is not None and outer.start["depth"] + 1 == event["depth"]:
            operation.passed_on_by = outer
            outer.passed_on = outer.passed_on or operation
        thread.operations.append(operation)
        return operation

    def _follow_state(self, operation: Operation, event: Event) -> None:
        """If the state leaves FRAME_EXECUTING though the frame never ran, it was only marked so."""
        if operation.resume is None and event["before"] == "FRAME_EXECUTING":
            operation.marks = [operation.last_change or event, event]
        operation.last_change = event
