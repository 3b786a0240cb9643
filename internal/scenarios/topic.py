"""Writing scenarios.

A scenario is a function, and its body is the program. You can call it to see what it prints.

    @topic.scenario("gen", "coro")
    def sends_a_value():
        def subject():
            print("  got", (yield 1))

        g = subject()
        step(lambda: g.send(None))
        step(lambda: g.send("sent"))

That makes `gen-sends_a_value` and `coro-sends_a_value`. The kinds are `gen`, `coro`, `agen` and
`wrapper`, the iterator that a coroutine's `__await__` returns. Write a scenario of several kinds
for a generator, and `kinds.py` derives the others: `yield` becomes `await`, `send` becomes `asend`,
`gi_` becomes `cr_`, and so on. The program gets a copy of what it uses from `helpers.py`, and an
import of each module that it uses.

A tag is another topic's name, or something in `needs.toml` that the source does not show, such as
`refcount`. Users keep results by a scenario's name, so that never changes.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product

from attrs import Factory, frozen

from internal.scenarios.catalog import Scenario
from internal.scenarios.source import Function, body_of, inlined


def name_of(function: Function) -> str:
    return function.__name__.removesuffix("_")  # which lets a keyword be a name


@frozen
class Topic:
    """Collects the scenarios of one file. Its name is one of their tags."""

    name: str
    scenarios: list[Scenario] = Factory(list)

    def add(self, name: str, kind: str, *parts: str, tags: Sequence[str] = ()) -> None:
        """One scenario, `KIND-NAME`, from its text."""
        self.scenarios.append(Scenario(f"{kind}-{name}", kind, self.name, tuple(tags), parts))

    def scenario(self, *kinds: str, tags: Sequence[str] = ()) -> Callable[[Function], Function]:
        """A scenario of each kind, from the body of the decorated function."""

        def add_each(function: Function) -> Function:
            for kind in kinds:
                self.add(name_of(function), kind, body_of(function), tags=tags)
            return function

        return add_each

    def matrix(
        self,
        kinds: Iterable[str],
        bodies: Iterable[Function],
        states: Iterable[Function],
        operations: Mapping[str, Function],
        tags: Sequence[str] = (),
    ) -> None:
        """A scenario for each combination, named `KIND-BODY-STATE-OPERATION`.

        A body defines `subject`. A state makes `g` from that, brings it into the state, and calls
        `operation(g)`. The program is the body and then the state, with the operation inlined.
        """
        for kind, body, state, operation in product(kinds, bodies, states, operations):
            parts = body_of(body), inlined(state, operation=operations[operation])
            self.add(f"{name_of(body)}-{name_of(state)}-{operation}", kind, *parts, tags=tags)
