"""Attributes, names and types."""

import inspect
import sys

from internal.scenarios.helpers import Pause
from internal.scenarios.steps import step
from internal.scenarios.topic import FINISH, Topic, lines

topic = Topic("introspection")


def plain():
    def subject():
        yield 1


def looks():
    def subject(at_start=None):
        if at_start:
            at_start()
        yield 1


def over_looks():
    def inner(at_start, at_end):
        if at_start:
            at_start()
        try:
            yield 1
        finally:
            if at_end:
                at_end()

    def subject(at_start=None, at_end=None):
        yield from inner(at_start, at_end)


def created(operation: str) -> str:
    return lines("g = subject()", operation, "g.close()")


def running(operation: str) -> str:
    inside = "def inside():", f"    {operation}", ""
    return lines(*inside, "g = subject(inside)", "g.send(None)", "g.close()")


def suspended(operation: str) -> str:
    return lines("g = subject()", "g.send(None)", operation, "g.close()")


def closing(operation: str) -> str:
    inside = "def inside():", f"    {operation}", ""
    return lines(*inside, "g = subject(at_end=inside)", "g.send(None)", "g.close()")


def finished(operation: str) -> str:
    return lines("g = subject()", FINISH, operation)


STATUS = {
    "running": "step(g.gi_running)",
    "suspended": "step(g.gi_suspended)",
    "delegate": "step(type(g.gi_yieldfrom).__name__)",
}
NAMES = 'step(g.__name__, g.__qualname__, repr(g).split(" at ")[0])'
topic.matrix(
    kinds=["gen", "coro", "agen"],
    bodies=[looks],
    states=[created, running, suspended, finished],
    operations={
        **STATUS,
        "frame": "step(g.gi_frame and g.gi_frame.f_lineno - g.gi_code.co_firstlineno)",
        "code": "step(g.gi_code is subject.__code__)",
    },
)
topic.matrix(
    kinds=["gen", "coro"],
    bodies=[over_looks],
    states=[running, suspended, closing],
    operations=STATUS,
    tags=["delegation"],
)
topic.matrix(
    kinds=["gen", "coro", "agen"],
    bodies=[plain],
    states=[created],
    operations={
        "repr": 'step(repr(g).split(" at ")[0])',
        "set_name": f'g.__name__ = "renamed"\n{NAMES}',
        "set_qualname": f'g.__qualname__ = "outer.renamed"\n{NAMES}',
        "bad_name": 'step(setattr(g, "__name__", 1))\nstep(delattr(g, "__name__"))',
        "bad_qualname": 'step(setattr(g, "__qualname__", 1))\nstep(delattr(g, "__qualname__"))',
        "read_only": (
            'step(type(caught(lambda: setattr(g, "gi_running", True))) is AttributeError)\n'
            'step(type(caught(lambda: setattr(g, "extra", 1))) is AttributeError)'
        ),
        "sizeof": "step(g.__sizeof__() > 0)",
        "generic": "step(type(g)[int].__args__ == (int,))",
        "construct": "step(type(caught(type(g))) is TypeError)",
    },
)


@topic.scenario("gen", "coro", "agen")
def names_come_from_the_function():
    def subject():
        yield 1

    subject.__name__ = "renamed"
    subject.__qualname__ = "outer.renamed"
    g = subject()
    step(g.__name__, g.__qualname__, g.gi_code.co_name)
    g.close()


@topic.scenario("gen", "coro", "agen")
def frame_is_a_live_view():
    def subject(count):
        yield 1
        count += 1
        yield 2
        print("  count", count)

    g = subject(0)
    frame = g.gi_frame
    g.send(None)
    step(frame is g.gi_frame, frame.f_back, frame.f_locals["count"])
    g.send(None)
    step(frame.f_locals["count"])
    frame.f_locals["count"] = 10
    step(g.send(None))


@topic.scenario("gen", "coro")
def running_frame_has_a_caller():
    def subject():
        print(" ", g.gi_frame.f_back.f_code.co_name)
        yield 1
        print(" ", g.gi_frame.f_back.f_code.co_name)

    def first():
        g.send(None)

    def second():
        g.send(None)

    g = subject()
    first()
    step(second())


@topic.scenario("gen")
def frame_clear():
    def subject():
        yield 1

    g = subject()
    step(g.gi_frame.clear())
    step(next(g))
    g = subject()
    step(next(g))
    step(g.gi_frame.clear())
    step(next(g))


@topic.scenario("agen")
def running_while_it_awaits():
    async def subject():
        yield await Pause("waiting")

    g = subject()
    a = g.asend(None)
    step(a.send(None))
    step(g.ag_running, type(g.ag_await).__name__)
    step(a.send("sent"))
    step(g.ag_running, type(g.ag_await).__name__)
    g.close()


@topic.scenario("coro")
def origin():
    def subject():
        yield 1

    def make():
        return subject()

    for depth in [0, 1, 2]:
        sys.set_coroutine_origin_tracking_depth(depth)
        g = make()
        step(g.cr_origin and [entry[2] for entry in g.cr_origin])
        g.close()


@topic.scenario("gen", "coro", "agen")
def inspect_predicates():
    def subject():
        yield 1

    g = subject()
    step(type(g).__name__)
    step(inspect.isgenerator(g), inspect.iscoroutine(g), inspect.isasyncgen(g), inspect.isawaitable(g))
    g.close()
