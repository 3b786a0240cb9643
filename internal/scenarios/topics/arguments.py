"""What throw() and athrow() accept."""

from internal.scenarios.helpers import Steps, caught, describe, frames
from internal.scenarios.steps import repeat, step
from internal.scenarios.topic import Topic
from internal.scenarios.topics.common import created, suspended

topic = Topic("arguments")


def reports():
    def subject():
        try:
            yield 1
        except Exception as exc:
            print("  caught", describe(exc))
        yield 2


def over_recorder():
    class Delegate(Steps):
        def throw(self, *args):
            print("  delegate throw", list(args))
            return "from throw"

    def subject():
        yield from Delegate()


def over_reports():
    def inner():
        try:
            yield 1
        except Exception as exc:
            print("  inner caught", describe(exc))

    def subject():
        try:
            yield from delegate
        except Exception as exc:
            print("  outer caught", describe(exc))
            yield from delegate

    delegate = inner()


def finished(subject, operation):
    g = subject()
    repeat(lambda: g.send(None))
    operation(g)


def throw_broken_class(g):
    class Broken(Exception):
        def __init__(self):
            raise OSError("from __init__")
    step(lambda: g.throw(Broken))


THROWS = {
    "throw_nothing": lambda g: step(lambda: g.throw()),
    "throw_four": lambda g: step(lambda: g.throw(KeyError, None, None, None)),
    "throw_string": lambda g: step(lambda: g.throw('text')),
    "throw_plain_class": lambda g: step(lambda: g.throw(int)),
    "throw_broken_class": throw_broken_class,
    "throw_class_value": lambda g: step(lambda: g.throw(KeyError, 'value')),
    "throw_class_tuple": lambda g: step(lambda: g.throw(KeyError, (1, 2))),
    "throw_class_instance": lambda g: step(lambda: g.throw(LookupError, KeyError('subclass'))),
    "throw_instance_none": lambda g: step(lambda: g.throw(KeyError('thrown'), None)),
    "throw_instance_value": lambda g: step(lambda: g.throw(KeyError('thrown'), 'value')),
    "throw_none_traceback": lambda g: step(lambda: g.throw(KeyError, 'value', None)),
    "throw_bad_traceback": lambda g: step(lambda: g.throw(KeyError, 'value', 'traceback')),
}
topic.matrix(kinds=["gen", "coro", "agen"], bodies=[reports], states=[suspended], operations=THROWS)
topic.matrix(
    kinds=["gen", "coro"],
    bodies=[reports],
    states=[created, finished],
    operations={name: THROWS[name] for name in ("throw_string", "throw_instance_value")},
)
topic.matrix(
    kinds=["gen", "coro"],
    bodies=[over_recorder, over_reports],
    states=[suspended],
    operations={
        name: THROWS[name] for name in ("throw_string", "throw_class_value", "throw_none_traceback")
    },
    tags=["delegation"],
)


@topic.scenario("gen", "coro", "agen")
def throw_with_traceback():
    def origin():
        raise OSError("elsewhere")

    def subject():
        try:
            yield 1
        except KeyError as exc:
            print(" ", frames(exc.__traceback__))

    tb = caught(origin).__traceback__
    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.throw(KeyError, 'value', tb))


@topic.scenario("gen", "coro", "agen")
def throw_keeps_traceback():
    def origin():
        raise KeyError("elsewhere")

    def subject():
        try:
            yield 1
        except KeyError as exc:
            print(" ", exc is thrown, frames(exc.__traceback__))

    thrown = caught(origin)
    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.throw(thrown))
