"""Attributes, names and types."""

import inspect
import sys

from internal.scenarios.helpers import Pause, caught, run
from internal.scenarios.steps import repeat, step
from internal.scenarios.topic import Topic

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


def created(subject, operation):
    g = subject()
    operation(g, subject)
    g.close()


def running(subject, operation):
    def inside():
        operation(g, subject)

    g = subject(inside)
    g.send(None)
    g.close()


def suspended(subject, operation):
    g = subject()
    g.send(None)
    operation(g, subject)
    g.close()


def closing(subject, operation):
    def inside():
        operation(g, subject)

    g = subject(at_end=inside)
    g.send(None)
    g.close()


def finished(subject, operation):
    g = subject()
    repeat(lambda: g.send(None))
    operation(g, subject)


def line_number(g, subject):
    step(lambda: g.gi_frame and g.gi_frame.f_lineno - g.gi_code.co_firstlineno)


def set_name(g, subject):
    g.__name__ = "renamed"
    step(lambda: (g.__name__, g.__qualname__, repr(g).split(" at ")[0]))


def set_qualname(g, subject):
    g.__qualname__ = "outer.renamed"
    step(lambda: (g.__name__, g.__qualname__, repr(g).split(" at ")[0]))


def bad_name(g, subject):
    step(lambda: setattr(g, "__name__", 1))
    step(lambda: delattr(g, "__name__"))


def bad_qualname(g, subject):
    step(lambda: setattr(g, "__qualname__", 1))
    step(lambda: delattr(g, "__qualname__"))


def read_only(g, subject):
    step(lambda: type(caught(lambda: setattr(g, "gi_running", True))) is AttributeError)
    step(lambda: type(caught(lambda: setattr(g, "extra", 1))) is AttributeError)


STATUS = {
    "running": lambda g, subject: step(lambda: g.gi_running),
    "suspended": lambda g, subject: step(lambda: g.gi_suspended),
    "delegate": lambda g, subject: step(lambda: type(g.gi_yieldfrom).__name__),
}
topic.matrix(
    kinds=["gen", "coro", "agen"],
    bodies=[looks],
    states=[created, running, suspended, finished],
    operations={
        **STATUS,
        "frame": line_number,
        "code": lambda g, subject: step(lambda: g.gi_code is subject.__code__),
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
        "repr": lambda g, subject: step(lambda: repr(g).split(" at ")[0]),
        "set_name": set_name,
        "set_qualname": set_qualname,
        "bad_name": bad_name,
        "bad_qualname": bad_qualname,
        "read_only": read_only,
        "sizeof": lambda g, subject: step(lambda: g.__sizeof__() > 0),
        "generic": lambda g, subject: step(lambda: type(g)[int].__args__ == (int,)),
        "construct": lambda g, subject: step(lambda: type(caught(type(g))) is TypeError),
    },
)


@topic.scenario("gen", "coro", "agen")
def names_come_from_the_function():
    def subject():
        yield 1

    subject.__name__ = "renamed"
    subject.__qualname__ = "outer.renamed"
    g = subject()
    step(lambda: (g.__name__, g.__qualname__, g.gi_code.co_name))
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
    step(lambda: (frame is g.gi_frame, frame.f_back, frame.f_locals["count"]))
    g.send(None)
    step(lambda: frame.f_locals["count"])
    frame.f_locals["count"] = 10
    step(lambda: g.send(None))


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
    step(lambda: second())


@topic.scenario("gen")
def frame_clear():
    def subject():
        yield 1

    g = subject()
    step(lambda: g.gi_frame.clear())
    step(lambda: next(g))
    g = subject()
    step(lambda: next(g))
    step(lambda: g.gi_frame.clear())
    step(lambda: next(g))


@topic.scenario("agen")
def running_while_it_awaits():
    async def subject():
        yield await Pause("waiting")

    g = subject()
    a = g.asend(None)
    step(lambda: a.send(None))
    step(lambda: (g.ag_running, type(g.ag_await).__name__))
    step(lambda: a.send("sent"))
    step(lambda: (g.ag_running, type(g.ag_await).__name__))
    run(g.aclose())


@topic.scenario("coro")
def origin():
    async def subject():
        await Pause(1)

    def make():
        return subject()

    for depth in [0, 1, 2]:
        sys.set_coroutine_origin_tracking_depth(depth)
        g = make()
        step(lambda: g.cr_origin and [entry[2] for entry in g.cr_origin])
        g.close()


@topic.scenario("gen", "coro", "agen")
def inspect_predicates():
    def subject():
        yield 1

    g = subject()
    step(lambda: type(g).__name__)
    step(lambda: (inspect.isgenerator(g), inspect.iscoroutine(g), inspect.isasyncgen(g), inspect.isawaitable(g)))
    g.close()
