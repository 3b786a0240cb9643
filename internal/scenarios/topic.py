"""Writing scenarios.

A scenario is a function that is never called: its body is the program.

    @topic.scenario("gen", "coro")
    def sends_a_value():
        def subject():
            print("  got", (yield 1))

        g = subject()
        step(g.send(None))
        step(g.send("sent"))

That makes `gen-sends_a_value` and `coro-sends_a_value`. It is written for a generator, and
`kinds.py` turns it into each other kind. `step` and `repeat` are in `steps.py`. The program gets
its own copy of whatever it uses from `helpers.py`, and an import of each module that it uses.

The kinds are `gen`, `coro`, `wrapper` and `agen`. Only functions called `subject`, `middle` or
`inner` are converted, and for `coro` and `wrapper` they may yield only a name or a number.

Baselines hold the scenarios' names, so a name never changes.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from textwrap import dedent
from typing import Any

from attrs import Factory, frozen

type Program = Callable[..., Any]
"""A function whose body is a program, or the start of one."""

RESUME = "step(g.send(None))"
FINISH = "repeat(g.send(None))"
COMMON_OPERATIONS = {
    "next": "step(next(g))",
    "send_none": RESUME,
    "send_value": "step(g.send('sent'))",
    "throw_class": "step(g.throw(KeyError))",
    "throw_instance": "step(g.throw(KeyError('thrown')))",
    "throw_exit": "step(g.throw(GeneratorExit))",
    "throw_stop": "step(g.throw(StopIteration('thrown')))",
    "close": "step(g.close())",
    "exhaust": FINISH,
    "del": "del g",
}


def common(*names: str) -> dict[str, str]:
    return {name: COMMON_OPERATIONS[name] for name in names}


def lines(*texts: str) -> str:
    return "".join(f"{text}\n" for text in texts)


def body_of(function: Program) -> str:
    return dedent(inspect.getsource(function).partition("):\n")[2])


def name_of(function: Program) -> str:
    return function.__name__.removesuffix("_")  # which lets a keyword be a name


@frozen
class Draft:
    """A scenario as it was written, before it is turned into its kind."""

    name: str
    kind: str
    source: str
    tags: Sequence[str]


@frozen
class Topic:
    """Collects the scenarios of one file. Its name is one of their tags."""

    name: str
    drafts: list[Draft] = Factory(list)

    def add(self, name: str, kind: str, source: str, tags: Sequence[str] = ()) -> None:
        """One scenario, `KIND-NAME`, from its text."""
        self.drafts.append(Draft(f"{kind}-{name}", kind, source, tags))

    def scenario(self, *kinds: str, tags: Sequence[str] = ()) -> Callable[[Program], None]:
        """A scenario of each kind, from the body of the decorated function."""

        def add_each(function: Program) -> None:
            source = body_of(function)
            for kind in kinds:
                self.add(name_of(function), kind, source, tags)

        return add_each

    def matrix(
        self,
        kinds: Iterable[str],
        bodies: Iterable[Program],
        states: Iterable[Callable[[str], str]],
        operations: Mapping[str, str],
        tags: Sequence[str] = (),
    ) -> None:
        """A scenario for each combination, named `KIND-BODY-STATE-OPERATION`.

        A body defines `subject`. A state takes the text of an operation, and gives the lines that
        put `g` in that state and then do the operation.
        """
        sources = {name_of(body): body_of(body) for body in bodies}
        for kind, body, state, operation in product(kinds, sources, states, operations):
            source = f"{sources[body]}\n{state(operations[operation])}"
            self.add(f"{body}-{name_of(state)}-{operation}", kind, source, tags)
