"""Replays a trace, to know at each event what is on the call stack and how each object stands."""

from attrs import Factory, define, frozen

from internal.trace.events import Event, Snapshot
from internal.trace.recorder.views import LEAVES_THE_FRAME
from internal.trace.text import label

BEGINS_AN_OPERATION = ("send", "throw", "close", "finalize")


@frozen(eq=False)
class Entry:
    """One row of the call stack, and through `below`, all the rows under it."""

    below: Entry | None
    kind: str
    """One of "ordinary" (a frame on the host), "operation" and "frame" (an object's)."""
    text: str = ""
    where: str = ""
    object: int | None = None


@define
class Life:
    """An object's history. Each list holds the steps at which something changed."""

    number: int
    label: str
    kind: str
    program: int
    source: str
    states: list[tuple[int, str]]
    frames: list[tuple[int, Snapshot | None]] = Factory(list)
    freed: int | None = None

    @property
    def state(self) -> str:
        return self.states[-1][1]

    @property
    def is_async_generator(self) -> bool:
        return self.kind == "async_generator"

    @property
    def frame(self) -> Snapshot | None:
        return self.frames[-1][1] if self.frames else None


@define
class Pending:
    """An operation in progress."""

    event: Event
    entry: Entry
    top: Entry
    """The entry itself, or while the frame runs, the frame's."""


class Replay:
    def __init__(self) -> None:
        self.lives: dict[int, Life] = {}
        self.pending: list[Pending] = []
        """The operations around the latest event, in its thread."""
        self.top: Entry | None = None
        self._threads: dict[int, list[Pending]] = {}
        self._entries: dict[tuple[object, ...], Entry] = {}

    def advance(self, step: int, event: Event) -> None:
        if "view" in event:
            self._follow_objects(step, event)
            self._follow_stack(event)

    def _follow_objects(self, step: int, event: Event) -> None:
        number, view = event["object"] or 0, event["view"]
        if event["event"] == "create":
            born = [(step, "FRAME_CREATED")]
            kind, program, source = event["kind"], view["program"], view["source"]
            self.lives[number] = Life(number, label(event), kind, program, source, born)
        elif event["event"] == "state" and number in self.lives:
            self.lives[number].states.append((step, event["after"]))
        elif event["event"] == "free" and number in self.lives:
            self.lives[number].freed = step
        for owner, snapshot in view["frames"]:
            if owner in self.lives:
                self.lives[owner].frames.append((step, snapshot))

    def _follow_stack(self, event: Event) -> None:
        self.pending = pending = self._threads.setdefault(event.get("thread", 0), [])
        while pending and pending[-1].event["depth"] >= event["depth"]:
            pending.pop()
        if pending and event["event"] == "resume":
            pending[-1].top = self._entry(pending[-1].entry, "frame", object=event["object"])
        elif pending and event["event"] in LEAVES_THE_FRAME:
            pending[-1].top = pending[-1].entry
        top = pending[-1].top if pending else None
        for name, file, line in event["view"]["callers"]:
            top = self._entry(top, "ordinary", name, f"{file.rpartition('/')[2]}:{line}")
        if event["event"] in BEGINS_AN_OPERATION:
            life = self.lives.get(event["object"] or 0)
            top = self._entry(top, "operation", operation_text(event, life))
            pending.append(Pending(event, top, top))
        self.top = top

    def _entry(
        self,
        below: Entry | None,
        kind: str,
        text: str = "",
        where: str = "",
        object: int | None = None,
    ) -> Entry:
        """Equal stacks are one object, so that the page stores each once."""
        key = below, kind, text, where, object
        return self._entries.setdefault(key, Entry(*key))


def operation_text(event: Event, life: Life | None) -> str:
    """The operation as a program would spell it, where a program can."""
    who, argument = label(event), event.get("exception") or event.get("value", "")
    match event["event"], event.get("via"):
        case "send", "next":
            return f"next({who})"
        case "send", "SEND":
            return f"SEND {argument} to {who}"
        case "finalize", _:
            return f"finalize {who}"
        case name, _ if life is not None and life.is_async_generator:  # which has no such methods
            return f"{name} {argument} into {who}" if argument else f"{name} {who}"
    return f"{who}.{event['event']}({argument})"
