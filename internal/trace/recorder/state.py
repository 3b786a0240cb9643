"""What a tracer remembers. None of it holds a guest's object once the mirror has let it go."""

from _thread import RLock

from attrs import Factory, define, frozen

from internal.trace.events import EventName, Row, Snapshot
from internal.trace.recorder.instrument import Site
from internal.trace.recorder.places import NOWHERE, Place
from objects import PyGenObject


@define(eq=False)
class Subject:
    """A generator, coroutine or async generator, as the trace knows it."""

    number: int
    name: str
    is_followed: bool
    delegating_via: str | None = None
    """Set from the opcode that finds a delegate until the first SEND to it."""
    send_loop: range = range(0)
    """The instructions of its latest `yield from` or `await`."""
    delegate_slot: int = 0
    """Where in `localsplus` that loop keeps the delegate."""
    snapshot: Snapshot | None = None
    lock: RLock = Factory(RLock)

    @property
    def label(self) -> str:
        return f"{self.name}#{self.number}"


@define(eq=False)
class Call:
    """A mirrored function in progress."""

    site: Site
    gen: PyGenObject | None
    subject: Subject | None
    awaiting: tuple[str, str] | None = None
    """If it drives an async generator's awaitable: the method that made that, and how."""
    last_callee: Site | None = None
    """Where the last mirrored function that it called returned."""
    turn: RLock | None = None
    """The lock that it holds."""


@define(eq=False)
class Operation:
    """A send, throw, close or finalization in progress."""

    method: EventName
    call: Call
    """The function that ends it by returning."""
    gen: PyGenObject
    place: Place
    base: int
    """The `id` of the host's frame that began it."""
    rows: list[Row] = Factory(list)
    """For the viewer: the frames that led to it from the operation before, and then its own row."""
    rows_below: int | None = None
    """How many rows of the call stack lie under those, once the viewer has been sent them."""
    has_run: bool = False
    is_running: bool = False
    left_at: Place = NOWHERE
    """Where the frame stood when its state last changed. It may since have been released."""


@frozen(eq=False)
class Thread:
    number: int
    calls: list[Call] = Factory(list)
    operations: list[Operation] = Factory(list)
    deferred: list[BaseException] = Factory(list)
    """What was raised inside a hook, such as Ctrl-C. It waits for a safe place to be raised."""
