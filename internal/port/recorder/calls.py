"""One call into the mirror, as it is being recorded.

This runs in the middle of the mirror's functions, so it keeps none of the program's objects and
runs none of its code. It also makes no call to C and formats no number, since at either the host
might switch threads, handle a signal or collect garbage.
"""

from collections.abc import Mapping
from typing import Any, Self

from attrs import Factory, define, frozen

from internal.gogen.types import Kind, Type
from internal.host.hiding import hide_module
from internal.host.memory import Subscript, uninterrupted
from internal.port.recorder.steps import LIST, NIL, TEXT, Label, Step, Steps, Word
from objects import NULL

IDENTITY = uninterrupted(object.__hash__)
"""Unlike `id`, this raises no audit event."""
NEW: Subscript[type[Call], Call] = uninterrupted(object.__new__)
HOLDER = Type(Kind.STRUCT)

type Held = tuple[int, ...]
"""The identities of the objects that the mirror's variables hold."""


@frozen
class Signature:
    name: str
    parameters: tuple[Type, ...]
    result: Type


@frozen
class Slot:
    """A field of a struct."""

    name: str
    type: Type
    samples: tuple[Word, Word]
    """Two values that it can hold. An object's number is 0, which no label has."""


@define
class Recording:
    names: Mapping[int, str]
    """By identity, the Go name of each built-in object and each member of an enum."""
    classes: Mapping[int, str]
    """The same, for the mirror's classes."""
    counts: dict[Steps, int] = Factory(dict)
    """How often each distinct call was made."""
    begun: int = 0

    def begin(self, function: Signature, place: str, args: tuple[object, ...]) -> Call:
        self.begun += 1
        return NEW[Call].start(self, function, place, args)


class Call:
    """Each hook that takes a value gives it back, so that it can stand inside an expression."""

    def start(
        self, recording: Recording, function: Signature, place: str, args: tuple[object, ...]
    ) -> Self:
        self.recording, self.function = recording, function
        self.place = place
        """The line of the C that it has got to."""
        self.labels: dict[int, dict[str, Label]] = {}
        """By identity and by class. An exception has one as an object, and one as an error."""
        self.alive: Held = ()
        """The objects that are known to be the ones that were labelled.

        Any other may have been freed, and its identity given to a new one. That is a matter of
        chance, so it gets a new label if it comes in again, and recordings do not vary.
        """
        self.count = 0
        self.own: tuple[Word, ...] = ()
        """The objects that the mirror has made."""
        self.state: dict[tuple[Word, str], Word] = {}
        """By object and field, what the Go holds at this point of the replay."""
        self.touched: dict[tuple[Word, str], None] = {}
        """The fields that have been read or written since the runtime last had control."""
        self.is_disturbed = False
        """Whether a finalizer has changed one of those. The Go has no such moment."""
        self.holder: Word = NIL
        self.value: Word = NIL
        arguments = self.words(args, function.parameters)
        self.steps: list[Step] = [("call", place, (function.name, *arguments))]
        return self

    def label(self, value: object, of: Type, comes_in: bool) -> Label:
        identity, cls, classes = IDENTITY[value], IDENTITY[type(value)], self.recording.classes
        is_doubtful = comes_in and identity not in self.alive and of.kind is not Kind.STRUCT
        if is_doubtful or identity not in self.labels:
            self.labels[identity] = {}
        self.alive += (identity,)
        name = "error" if of.kind is Kind.ERROR else classes[cls] if cls in classes else "object"
        if name not in (labels := self.labels[identity]):
            self.count += 1
            labels[name] = name, self.count
        return labels[name]

    # Any: the mirror's annotations, which `of` comes from, say what the value is.
    def word(self, value: Any, of: Type, comes_in: bool = False) -> Word:
        kind, names = of.kind, self.recording.names
        if kind is Kind.BASIC:
            if of.name == "bool":
                return "true" if value else "false"
            word: Word = (TEXT, value) if of.name == "string" else value
            return word
        if value is NULL or (value is None and kind is not Kind.OBJECT):
            return NIL
        if kind is Kind.VARIADIC or kind is Kind.OPTIONAL_SLICE:
            items = [self.word(item, of.parts[0], comes_in) for item in value]
            return (LIST, (*items,)) if items or kind is Kind.OPTIONAL_SLICE else NIL
        if IDENTITY[value] in names:
            return names[IDENTITY[value]]
        return self.label(value, of, comes_in)

    def words(
        self, values: tuple[object, ...], types: tuple[Type, ...], comes_in: bool = False
    ) -> tuple[Word, ...]:
        words: tuple[Word, ...] = ()
        for of in types:
            words += (self.word(values if of.kind is Kind.VARIADIC else values[0], of, comes_in),)
            values = values[1:]
        return words

    def results(self, result: Any, of: Type, comes_in: bool = False) -> tuple[Word, ...]:
        if of.kind is not Kind.RESULTS:
            return (self.word(result, of, comes_in),)
        words = self.words(result, of.parts, comes_in)
        if words and of.parts[-1].kind is Kind.ERROR and result[-1] is not None:
            return (*[NIL if word == "None" else word for word in words],)
        return words

    def holding(self, outer: Held, variables: tuple[object, ...]) -> Held:
        return *outer, *[IDENTITY[value] for value in variables]

    def at[T](self, value: T, place: str) -> T:
        self.place = place or self.place
        return value

    def made[T](self, struct: T) -> T:
        self.labels[IDENTITY[struct]] = {}
        self.own += (self.word(struct, HOLDER),)
        return struct

    def inside[T](self, holder: T) -> T:
        """Comes just before `read`."""
        self.holder = self.word(holder, HOLDER)
        return holder

    def read[T](self, value: T, slot: Slot) -> T:
        key, word = (self.holder, slot.name), self.word(value, slot.type, comes_in=True)
        if key not in self.state or self.state[key] != word:
            self.is_disturbed |= key in self.touched
            self.steps += (("given", "", (*key, word)),)
        self.state[key], self.touched[key] = word, None
        return value

    def storing[T](self, value: T, slot: Slot) -> T:
        """Comes before `write`, as Python evaluates an assignment's value before its target."""
        self.value = self.word(value, slot.type)
        return value

    def write[T](self, holder: T, slot: Slot, place: str) -> T:
        self.place = place or self.place
        key = self.word(holder, HOLDER), slot.name
        if key not in self.touched and key[0] not in self.own:
            # The old value plays no part. Given another, the replay notices a lost assignment.
            first, second = slot.samples
            self.steps += (("given", "", (*key, second if self.value == first else first)),)
        self.steps += (("sets", self.place, (*key, self.value)),)
        self.state[key], self.touched[key] = self.value, None
        return holder

    def asks(
        self, function: Signature, place: str, args: tuple[object, ...], held: Held
    ) -> tuple[object, ...]:
        self.place = place or self.place
        arguments = self.words(args, function.parameters)
        self.steps += (("asks", self.place, (function.name, *arguments)),)
        self.alive, self.touched = held, {}
        return args

    def gets[T](self, result: T, function: Signature) -> T:
        self.steps += (("gets", "", self.results(result, function.result, comes_in=True)),)
        return result

    def end[T](self, result: T) -> T:
        steps = *self.steps, ("returns", self.place, self.results(result, self.function.result))
        if not self.is_disturbed:
            counts = self.recording.counts
            counts[steps] = counts[steps] + 1 if steps in counts else 1
        return result


hide_module(__name__)
