"""One call into the mirror, as it is being recorded.

This runs in the middle of the mirror's functions, so it keeps none of the program's objects and
runs none of its code. It also makes no call to C, after which the host might switch threads, handle
a signal or collect garbage.
"""

from collections.abc import Mapping
from typing import Any, Self

from attrs import Factory, define, frozen

from internal.host.hiding import hide_module
from internal.host.memory import Subscript, uninterrupted
from internal.port.translator.types import STRING, Kind, Type
from objects import NULL

type Step = tuple[str, ...]
"""A verb, a line of the C, and some words."""
type Steps = tuple[Step, ...]

IDENTITY = uninterrupted(object.__hash__)
"""Unlike `id`, this raises no audit event."""
NEW: Subscript[type[Call], Call] = uninterrupted(object.__new__)
NIL = "nil"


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
    other_values: tuple[str, ...]
    """Two values that it can hold. The word for an object lacks its number."""


@define
class Recording:
    names: Mapping[int, str]
    """By identity, the Go name of each built-in object, member of an enum, and class."""
    classes: Mapping[int, str]
    counts: dict[Steps, int] = Factory(dict)
    """How often each distinct call was made."""
    begun: int = 0

    def begin(self, function: Signature, place: str, *args: object) -> Call:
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
        self.labels: dict[tuple[str, int, int], str] = {}
        self.count = 0
        self.own: tuple[str, ...] = ()
        """The objects that the mirror has made."""
        self.state: dict[tuple[str, str], str] = {}
        """By object and field, what the Go holds at this point of the replay."""
        self.touched: dict[tuple[str, str], None] = {}
        """The fields that have been read or written since the runtime last had control."""
        self.is_disturbed = False
        """Whether a finalizer has changed one of those. The Go has no such moment."""
        self.holder = self.value = ""
        arguments = self.words(args, function.parameters)
        self.steps: list[Step] = [("call", place, function.name, *arguments)]
        return self

    def label(self, kind: str) -> str:
        self.count += 1
        return f"{kind}#{self.count}"

    # Any: the mirror's annotations, which `of` comes from, say what the value is.
    def word(self, value: Any, of: Type) -> str:
        kind, names = of.kind, self.recording.names
        if kind is Kind.BASIC:
            return "true" if value is True else "false" if value is False else quoted(value, of)
        if value is NULL or (value is None and kind is not Kind.OBJECT):
            return NIL
        if kind is Kind.VARIADIC or kind is Kind.OPTIONAL_SLICE:
            items = ""
            for item in value:
                items = f"{items}{items and ' '}{self.word(item, of.parts[0])}"
            return f"[{items}]" if value or kind is Kind.OPTIONAL_SLICE else NIL
        identity, cls = IDENTITY[value], IDENTITY[type(value)]
        if identity in names:
            return names[identity]
        classes = self.recording.classes
        name = "error" if kind is Kind.ERROR else classes[cls] if cls in classes else "object"
        if (key := (name, identity, cls)) not in self.labels:
            self.labels[key] = self.label(name)
        return self.labels[key]

    def words(self, values: tuple[object, ...], types: tuple[Type, ...]) -> list[str]:
        words: list[str] = []
        for of in types:
            is_rest = of.kind is Kind.VARIADIC
            words += (self.word(values if is_rest else values[0], of),)
            values = values[1:]
        return words

    def results(self, result: Any, of: Type) -> list[str]:
        if of.kind is not Kind.RESULTS:
            return [self.word(result, of)]
        words = self.words(result, of.parts)
        if words and of.parts[-1].kind is Kind.ERROR and result[-1] is not None:
            return [NIL if word == "None" else word for word in words]
        return words

    def at[T](self, value: T, place: str) -> T:
        self.place = place or self.place
        return value

    def made[T](self, struct: T) -> T:
        cls = IDENTITY[type(struct)]
        name = self.recording.classes[cls]
        label = self.labels[name, IDENTITY[struct], cls] = self.label(name)
        self.own += (label,)
        return struct

    def inside[T](self, holder: T) -> T:
        """Comes just before `read`."""
        self.holder = self.word(holder, HOLDER)
        return holder

    def read[T](self, value: T, slot: Slot) -> T:
        key, word = (self.holder, slot.name), self.word(value, slot.type)
        if key not in self.state or self.state[key] != word:
            self.is_disturbed |= key in self.touched
            self.steps += (("given", "", *key, word),)
        self.state[key], self.touched[key] = word, None
        return value

    def storing[T](self, value: T, slot: Slot) -> T:
        """Comes before `write`, as Python evaluates an assignment's value before its target."""
        self.value = self.word(value, slot.type)
        return value

    def write[T](self, holder: T, slot: Slot, place: str) -> T:
        key = self.word(holder, HOLDER), slot.name
        if key not in self.touched and key[0] not in self.own:
            # The old value plays no part. A different one makes the replay miss a lost assignment.
            first, second = slot.other_values
            other = second if self.value == first else first
            other = self.label(other[:-1]) if other[-1] == "#" else other
            self.steps += (("given", "", *key, other),)
        self.steps += (("sets", self.at(place, place) or self.place, *key, self.value),)
        self.state[key], self.touched[key] = self.value, None
        return holder

    def asks(self, function: Signature, place: str, *args: object) -> tuple[object, ...]:
        self.at(None, place)
        self.steps += (("asks", self.place, function.name, *self.words(args, function.parameters)),)
        return args

    def gets[T](self, result: T, function: Signature, is_used: bool) -> T:
        """What is not used is freed at once, and another object may then take its address."""
        results = self.results(result, function.result) if is_used else ()
        self.steps += (("gets", "", *results),)
        self.touched = {}
        return result

    def end[T](self, result: T) -> T:
        steps = *self.steps, ("returns", self.place, *self.results(result, self.function.result))
        if not self.is_disturbed:
            counts = self.recording.counts
            counts[steps] = counts[steps] + 1 if steps in counts else 1
        return result


HOLDER = Type(Kind.STRUCT)


def quoted(value: object, of: Type) -> str:
    """A string is only marked as one here, and is escaped when it is written."""
    return f'"{value}' if of.name == STRING.name else f"{value}"


hide_module(__name__)
