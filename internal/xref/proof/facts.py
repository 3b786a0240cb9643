"""Cases. A test that the facts so far do not decide stops the run, which starts again both ways."""

import operator
from collections.abc import Callable, Container, Iterator, Mapping
from functools import lru_cache
from typing import Any

from attrs import evolve, field, frozen

from internal.xref.proof.terms import (
    NULL,
    SUM,
    TYPE,
    Term,
    Unsupported,
    Value,
    add,
    addends,
    is_constant,
    show,
)

MOST_CASES = 20_000
FAR = 10**9
"""Stands for every number and object that no test names."""
CHOICE = "{!s} "
"""The form of a term that says whether a call ended in a certain way."""
ORDER: Mapping[str, Callable[[Any, Any], bool]] = {"<": operator.lt, ">": operator.gt}


@frozen
class Fact:
    """Whether `term op constant` holds, where `op` is `==`, `<` or `>`."""

    term: Term
    op: str
    constant: Value
    holds: bool = True

    @property
    def is_a_way_not_taken(self) -> bool:
        return self.term.form == CHOICE and not self.allows(True)

    def __str__(self) -> str:
        if self.term.among == (False, True):
            return ("" if self.allows(True) else "not ") + show(self.term).strip()
        op = self.op if self.holds else {"==": "!=", "<": ">=", ">": "<="}[self.op]
        constant = next((v for v in self.term.among if v == self.constant), self.constant)
        return f"{show(self.term)} {op} {show(constant)}"

    def allows(self, value: Value) -> bool:
        if self.op == "==":
            return (value == self.constant) == self.holds
        return ORDER[self.op](value if isinstance(value, int) else FAR, self.constant) == self.holds


@frozen
class Undecided(Exception):
    fact: Fact


class Impossible(Exception):
    """The C cannot take this path: it would crash, or an assumption rules it out."""


@frozen
class Facts:
    """What one case knows. It does not change during a run, so both sides know the same."""

    about: Mapping[Term, tuple[Fact, ...]]
    used: set[Term] = field(factory=set)
    """The terms that the run has asked about so far."""

    def including(self, fact: Fact) -> Facts:
        return Facts({**self.about, fact.term: (*self.about.get(fact.term, ()), fact)})

    def describe(self, terms: Container[Term]) -> list[str]:
        """The facts about some terms, in the order that they were met."""
        found = (fact for term in self.about if term in terms for fact in latest(self.about[term]))
        return [str(fact) for fact in found if not fact.is_a_way_not_taken]

    def resolve(self, value: Value) -> Value:
        """The constant that a value is, if that is known."""
        if not isinstance(value, Term) or value not in self.about:
            return value
        self.used.add(value)
        values = candidates(self.about[value], value.never, value.among, NULL)
        return values[0] if len(values) == 1 and values[0] not in (FAR, -FAR) else value

    def truth(self, value: Value) -> bool:
        return not self.compare(value, "==", NULL)

    def is_set(self, value: Value) -> bool | None:
        """Like `truth`, but None where that would split the case."""
        try:
            return self.truth(value)
        except Undecided:
            return None

    def compare(self, a: Value, op: str, b: Value) -> bool:
        if op == "==":
            if a == b or (is_constant(a) and is_constant(b)):
                return a == b
            a, b = (b, a) if is_constant(a) else (a, b)
            if isinstance(a, Term) and is_constant(b) and a.form != SUM:
                # An object can change its class, but never to or from a type written in C.
                return self.decide(Fact(exact_type(a.parts[0]) if a.form == TYPE else a, op, b))
        constant, unknowns = addends(difference := add(a, b, -1))
        if not unknowns:
            return Fact(exact_type(NULL), op, 0).allows(constant)
        term = add(difference, -constant)
        if next(iter(unknowns.values())) < 0:
            term, op, constant = add(0, term, -1), {"<": ">", ">": "<"}.get(op, op), -constant
        assert isinstance(term, Term)
        return self.decide(Fact(term, op, -constant))

    def decide(self, fact: Fact) -> bool:
        self.used.add(term := fact.term)
        values = candidates(self.about.get(term, ()), term.never, term.among, fact.constant)
        answers = set(map(fact.allows, values))
        if len(answers) > 1:
            raise Undecided(fact)
        return answers.pop()


def latest(facts: tuple[Fact, ...]) -> tuple[Fact, ...]:
    return facts[-1:] if facts[-1].op == "==" and facts[-1].holds else facts


def exact_type(value: Value) -> Term:
    return Term("type({})", (value,), never=(NULL,))


@lru_cache(maxsize=4096)
def candidates(
    facts: tuple[Fact, ...], never: tuple[Value, ...], among: tuple[int, ...], asked: Value
) -> tuple[Value, ...]:
    """Values that the facts allow: enough to meet each side of each constant that is named."""
    named = [asked, *never, *(fact.constant for fact in facts)]
    near = [n + step for n in named if isinstance(n, int) for step in (-1, 1)]
    values = among or dict.fromkeys([*named, *near, FAR, -FAR])
    return tuple(v for v in values if v not in never and all(fact.allows(v) for fact in facts))


def explore[T](run: Callable[[Facts], T], start: Facts | None = None) -> Iterator[tuple[Facts, T]]:
    """Each case that can happen, with what `run` gives for it."""
    waiting = [start or Facts({})]
    for _ in range(MOST_CASES):
        if not waiting:
            return
        facts = waiting.pop()
        try:
            result = run(facts)
        except Undecided as split:
            waiting += facts.including(evolve(split.fact, holds=False)), facts.including(split.fact)
        except Impossible:
            pass
        else:
            yield facts, result
    raise Unsupported(f"more than {MOST_CASES:,} cases")
