"""What a tracer remembers. None of it holds a guest's object once the mirror has let it go."""

from _thread import RLock
from collections.abc import Callable
from functools import partial
from itertools import count
from weakref import ReferenceType, ref

from attrs import Factory, define

from internal.recorder.describe import describe, plain_text
from internal.recorder.events import EventName, Row, Snapshot
from internal.recorder.instrument import Site
from internal.recorder.places import Place
from objects import PyGenObject
from objects.frame import Frame

LOCK_TIMEOUT_SECONDS = 2.0
"""A finalizer that runs while `lock` is held may wait for the very thread that wants the lock."""


class TracedFrame(Frame):
    """The frames made during a trace, which take a weak reference. Others save that room."""

    __slots__ = ("__weakref__",)


@define(eq=False)
class Subject:
    """A generator, coroutine or async generator, as the trace knows it."""

    number: int
    name: str
    is_followed: bool
    """Whether its events are reported, which `--only` decides."""
    lock: RLock = Factory(RLock)
    frame_ref: ReferenceType[Frame] | None = None
    """Tells when the object is freed. One to the object itself would show in `getweakrefs`."""

    delegating_via: str | None = None
    """Set from the opcode that finds a delegate until the first SEND to it."""
    send_loop: range = range(0)
    """The instructions of its latest `yield from` or `await`."""
    delegate_slot: int = 0
    """Where on the value stack that loop keeps the delegate."""

    is_cleared: bool = False
    is_garbage: bool = False
    """Whether the collector has found it in a cycle."""
    is_finalized: bool = False
    is_freed: bool = False

    snapshot: Snapshot | None = None
    """What the viewer was last told of its frame."""

    @property
    def label(self) -> str:
        return f"{self.name}#{self.number}"

    @property
    def frame(self) -> Frame | None:
        return None if self.frame_ref is None else self.frame_ref()


class Subjects:
    """Numbers the objects, and notices when each is gone."""

    def __init__(self, only: str | None) -> None:
        self.only = only
        self.has_followed = False
        self.when_unreachable: Callable[[Subject, object], object] = lambda subject, ref: None
        """Is called when an object has been freed, or has been found in a cycle of garbage."""
        self._numbers = count(1)
        self._by_id: dict[int, Subject] = {}
        """A new object replaces the entry of a dead one."""

    def new(self, qualname: object) -> Subject:
        number, name = next(self._numbers), plain_text(qualname)
        wanted, _, wanted_number = (self.only or "").partition("#")
        names = "", name, name.rpartition(".")[2]
        is_followed = wanted in names and wanted_number in ("", str(number))
        self.has_followed |= is_followed
        return Subject(number, name, is_followed)

    def attach(self, subject: Subject, gen: PyGenObject) -> None:
        self._by_id[id(gen)] = subject
        if type(gen.gi_iframe) is TracedFrame:
            subject.frame_ref = ref(gen.gi_iframe, partial(self.when_unreachable, subject))

    def of(self, gen: PyGenObject) -> Subject:
        subject = self._by_id.get(id(gen))
        if subject is None:  # It was made before the trace began.
            subject = self.new(gen.gi_qualname)
        if subject.frame is None:  # The collector clears weak references before it finalizes.
            self.attach(subject, gen)
        return subject

    def label(self, gen: PyGenObject) -> str:
        return self.of(gen).label

    def describe(self, value: object) -> str:
        return describe(value, self.label)


@define(eq=False)
class Call:
    """A mirrored function in progress."""

    site: Site
    subject: Subject | None = None
    is_reported: bool = True
    can_interrupt: bool = False
    """Whether an exception such as Ctrl-C may be raised in the guest as this returns."""
    awaiting: tuple[str, str] | None = None
    """If it drives an async generator's awaitable, both methods, such as `("asend", "throw")`."""
    lock: RLock | None = None


@define(eq=False)
class Operation:
    """A send, throw, close or finalization in progress."""

    method: EventName
    gen: PyGenObject
    subject: Subject
    call: Call | None
    """The call whose return ends it. None for an opcode's send, which ends as the frame is left."""
    place: Place
    base: int
    """The `id` of the frame object that began it."""
    has_run: bool = False
    is_running: bool = False
    lock: RLock | None = None

    rows: list[Row] = Factory(list)
    """For the viewer: the frames that led to it from the operation before, and then its own row."""
    rows_below: int | None = None
    """How many rows of the call stack lie under those, once the viewer has been sent them."""


@define(eq=False)
class Thread:
    number: int
    calls: list[Call] = Factory(list)
    operations: list[Operation] = Factory(list)
    last_function: object = None
    """The mirrored function that returned last."""
    deferred: list[BaseException] = Factory(list)
    """What was raised inside a hook, such as Ctrl-C. It waits for a safe place to be raised."""

    @property
    def operation(self) -> Operation | None:
        """The innermost."""
        return self.operations[-1] if self.operations else None

    def operation_on(self, gen: PyGenObject | None) -> Operation | None:
        """The innermost operation, if it is on this object."""
        operation = self.operation
        return operation if operation is not None and operation.gen is gen else None


def lock(holder: Call | Operation, subject: Subject) -> None:
    """Keep threads that share a generator from overtaking each other inside the mirror.

    The C holds the GIL from its check of a frame's state until it has changed that state, and again
    from a yield until the caller has its result. A hook that writes an event lets the GIL go. So
    over those stretches a traced call or operation holds the generator's own lock instead.
    """
    if holder.lock is None and subject.lock.acquire(timeout=LOCK_TIMEOUT_SECONDS):
        holder.lock = subject.lock


def unlock(holder: Call | Operation) -> None:
    held, holder.lock = holder.lock, None
    if held is not None:
        held.release()
