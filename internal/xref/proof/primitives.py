"""The functions that the rules are made of."""

from internal.xref.proof.calls import AGAINST_THE_RULE, UNSET, length
from internal.xref.proof.facts import CHOICE, Impossible, exact_type
from internal.xref.proof.state import State
from internal.xref.proof.terms import (
    FIELD,
    NONE,
    NULL,
    TYPE,
    Term,
    Unsupported,
    Value,
    an_object,
    fill_in,
    name_of,
)

TUPLE = "tuple{}"
LOOP_LABEL = "error"
"""The label that the mirror reaches by returning an error to the eval loop."""


class Primitives(State):
    """A state, and what a rule can do to it."""

    def call_api(self, kind: str, word: str, *arguments: Value) -> Value:
        """Call a function whose code is unknown. `rules.toml` lists the kinds."""
        while arguments[-1:] == (NULL,):  # some lists of arguments end with it
            arguments = arguments[:-1]
        if kind == "reads":
            return self.facts.resolve(Term("{!s}{}", (word, arguments, self.now)))
        can_fail = kind in ("object", "status", "optional")
        self.call(describe(word, arguments, self.pending if can_fail else NULL))
        never = (NULL,) if kind in ("object", "made") else ()
        result = Term("{!s}()", (word, self.now), never)
        if can_fail:
            fails = self.either(f"{word}() fails")
            self.pending = self.new_error(word) if fails else NULL
            if fails or kind == "status":
                return -fails if kind == "status" else NULL
        return self.facts.resolve(result)

    def either(self, what: str) -> bool:
        """True in one case, and false in another."""
        return self.facts.truth(Term(CHOICE, (what, self.now), among=(False, True)))

    def new_error(self, word: str) -> Term:
        return Term("<error of {!s}()>", (word, self.now), never=(NULL, NONE))

    def make(self, what: Value, *arguments: Value) -> Term:
        """A new object, whose making runs no code."""
        made = Term("{!s}{}", (name_of(what) or what, arguments, self.now), (NULL, NONE))
        self.unshared.add(made)
        return made

    def assume(self, assumption: str, holds: Value = True) -> bool:
        """Like `require`, but it is an assumption, and is reported."""
        self.assumed.add(assumption)
        return self.require(holds)

    def require(self, holds: Value) -> bool:
        """Unless this holds the C would crash, so that there is nothing to compare."""
        if not self.facts.truth(holds):
            raise Impossible
        return True

    def jump(self, label: str, frame: Value) -> Value:
        """Go to a label of the eval loop. What happens there is that label's own proof."""
        if label == LOOP_LABEL:
            return frame if self.pending != NULL else Term(AGAINST_THE_RULE, (frame, NULL))
        self.call(describe(label, (frame,), self.pending), frame, self.running)
        self.pending = self.new_error(label)
        return an_object("{!s}()", label)

    def type_of(self, o: Value) -> Value:
        exact = self.facts.resolve(exact_type(o))
        return exact if name_of(exact) else an_object(TYPE, o, self.last_call)

    def meanwhile(self, word: str, *arguments: Value) -> None:
        """An effect that nothing can see until other code runs."""
        self.taken.append(self.event(describe(word, arguments, NULL)))

    def base(self, part: Term) -> Value:
        """`o`, given `o.field`."""
        return part.parts[0]

    def is_field(self, value: Value, field: str) -> bool:
        return isinstance(value, Term) and value.form == FIELD and value.parts[1] == field

    def is_linked(self, frame: Value) -> bool:
        """Whether a frame is on the stack. One that is reached through its generator is not."""
        return frame in self.links or not self.is_field(frame, "gi_iframe")

    def is_null(self, value: Value) -> bool:
        """Whether it is NULL already, without a test."""
        return value == NULL

    def is_exception_class(self, value: Value) -> bool:
        return (name_of(value) or "").startswith("PyExc_")

    def tuple_of(self, *items: Value) -> Term:
        return an_object(TUPLE, items)

    def empty_tuple(self, size: int) -> Term:
        return self.tuple_of(*[NULL] * size)

    def with_item(self, old: Term, at: int, item: Value) -> Term:
        (items,) = old.parts
        assert isinstance(items, tuple)
        return self.tuple_of(*items[:at], item, *items[at + 1 :])

    def address(self, value: Value) -> Value:
        return value  # A struct and its address are not told apart.

    def unset(self) -> Value:
        return UNSET

    def unsupported(self, what: str) -> None:
        raise Unsupported(what)

    len = staticmethod(length)
    format = staticmethod(fill_in)


PRIMITIVES = {"incref", "decref", *(word for word in vars(Primitives) if word[0] != "_")}


def describe(function: str, arguments: tuple[Value, ...], pending: Value) -> Term:
    if pending == NULL:
        return Term("calls {!s}{}", (function, arguments))
    return Term("calls {!s}{} with the error {}", (function, arguments, pending))
