"""What one side has done so far in one case: the record that is compared with the other side's."""

from collections import Counter

from attrs import field, frozen

from internal.xref.proof.facts import Facts
from internal.xref.proof.terms import (
    FIELD,
    NULL,
    Term,
    Unsupported,
    Value,
    add,
    addends,
    an_object,
    is_constant,
)

STACK = "{}.stackpointer"
TAKES = "takes a reference to {}"
REGISTERS = ("stackpointer", "next_instr")
"""What the C's eval loop keeps in variables, and the mirror in the frame."""
LINK = "generator"
"""The mirror's field that leads from a frame to its generator. The C uses pointer arithmetic."""


@frozen
class Event:
    """A call, a store, a change to references or to a stack, or the return."""

    what: Term
    place: tuple[str, int] = field(eq=False)
    """A file and a line."""
    after: frozenset[Term] = field(default=frozenset(), eq=False)
    """What had been tested by then."""


class State:
    def __init__(self, facts: Facts, running: Value = NULL) -> None:
        self.facts = facts
        self.running = running
        """In an opcode, its frame."""
        self.events: list[Event] = []
        self.place = "", 0
        self.pending: Value = NULL
        """The error that is pending on the thread."""
        self.assumed: set[str] = set()
        self.last_call = 0
        """How many events there had been when other code last ran, and could change anything."""
        self.last_stores: dict[str, tuple[Value, Value, int]] = {}
        """By field: the object, the value, and the number of events by then."""
        self.taken: list[Event] = []
        """New references and the like, whose order cannot be seen until other code runs."""
        self.unshared: set[Value] = set()
        """Objects that were made since the last event, so that nothing else can have seen them."""
        self.frames: dict[Value, dict[Value, Value]] = {}
        """By frame, the registers and stack items that were set since it was last recorded."""
        self.recorded: Counter[Value] = Counter()
        self.links: dict[Value, Value] = {}
        """By frame, what `LINK` has been set to. Only other code can see when that was done."""

    @property
    def now(self) -> int:
        return len(self.events)

    def event(self, what: Term) -> Event:
        return Event(what, self.place, frozenset(self.facts.used))

    def record(self, form: str, *parts: Value) -> None:
        self.events.append(self.event(Term(form, parts)))
        self.unshared.clear()

    def call(self, what: Term, *frames: Value) -> None:
        """Record something that may run any code. The running frame shows only if it is passed."""
        self.events += sorted(self.taken, key=lambda event: repr(event.what))
        self.taken.clear()
        for frame in sorted(self.frames, key=repr):
            if frame != self.running or frame in frames:
                self.record_frame(frame)
        for frame in sorted(self.links, key=repr):
            self.record("has set {}.{!s} to {}", frame, LINK, self.links[frame])
        self.record(what.form, *what.parts)
        self.last_call = self.now

    def incref(self, value: Value) -> None:
        if not is_constant(value) and self.facts.truth(value):
            self.taken.append(self.event(Term(TAKES, (value,))))

    def decref(self, value: Value) -> None:
        """NULL is skipped. So is an object that has a name, since all of those are immortal."""
        if is_constant(value) or not self.facts.truth(value):
            return
        if (taken := self.event(Term(TAKES, (value,)))) in self.taken:
            self.taken.remove(taken)
        elif value in self.unshared:
            self.unshared.remove(value)
        else:
            self.call(Term("drops a reference to {}", (value,)))

    def load(self, owner: Value, name: str, blank: Term) -> Value:
        """`blank` says what the field can hold."""
        if name in REGISTERS:
            return self.frames.get(owner, {}).get(name, self.register(owner, name))
        if name == LINK and owner in self.links:
            return self.links[owner]
        since = 0 if (owner, name) == (self.running, "instr_ptr") else self.last_call
        stored_in, value, when = self.last_stores.get(name, (None, NULL, 0))
        # A store to the same field of another object counts as a change: they may be one object.
        if stored_in != owner or when < since:
            value = Term(FIELD, (owner, name, max(since, when)), blank.never, blank.among)
        return self.facts.resolve(value)

    def store(self, owner: Value, name: str, value: Value, blank: Term) -> None:
        if name in REGISTERS:
            self.frames.setdefault(owner, {})[name] = value
        elif name == LINK:
            self.links[owner] = value
        elif value != self.load(owner, name, blank):
            self.record("sets {}.{!s} to {}", owner, name, value)
            self.last_stores[name] = owner, value, self.now

    def register(self, frame: Value, name: str) -> Term:
        """What a register held before this side changed it."""
        when = self.recorded[frame], 0 if frame == self.running else self.last_call
        if name == "stackpointer":
            return an_object(STACK, frame, when)
        return Term(FIELD, (frame, name, when))

    def load_item(self, pointer: Value) -> Value:
        items = self.frames.get(frame_of(pointer), {})
        return self.facts.resolve(items.get(pointer, Term("*{}", (pointer,))))

    def store_item(self, pointer: Value, value: Value) -> None:
        if frame_of(pointer) == NULL:
            raise Unsupported("a store through a pointer")
        self.frames.setdefault(frame_of(pointer), {})[pointer] = value

    def record_frame(self, frame: Value) -> None:
        """Only the net change counts: the C pops an input later than the mirror does."""
        changed = self.frames.pop(frame)
        base = self.register(frame, "stackpointer")
        top = add(changed.pop("stackpointer", base), base, -1)
        next_instr = changed.pop("next_instr", None)
        items = {add(pointer, base, -1): value for pointer, value in changed.items()}
        if not isinstance(top, int) or not all(isinstance(at, int) for at in items):
            raise Unsupported("a stack pointer that moves by an unknown amount")
        kept = [
            (at, value)
            for at, value in sorted(items.items())
            if self.facts.compare(at, "<", top) and value != self.load_item(add(base, at))
        ]
        if top or kept:
            self.record("moves the stack of {} by {}, and sets its items {}", frame, top, (*kept,))
        if next_instr is not None:
            self.record("sets {}.next_instr to {}", frame, next_instr)
        self.recorded[frame] += frame == self.running


def frame_of(pointer: Value) -> Value:
    """The frame whose stack a pointer is in, or NULL."""
    for unknown in addends(pointer)[1]:
        if isinstance(unknown, Term) and unknown.form == STACK:
            return unknown.parts[0]
    return NULL
