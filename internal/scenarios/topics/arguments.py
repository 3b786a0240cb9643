"""What throw() and athrow() accept."""

from internal.scenarios.helpers import Steps, caught, describe, frames
from internal.scenarios.steps import step
from internal.scenarios.topic import FINISH, RESUME, Topic, body_of, lines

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


def created(operation: str) -> str:
    return lines("g = subject()", operation, FINISH)


def suspended(operation: str) -> str:
    return lines("g = subject()", RESUME, operation, FINISH)


def finished(operation: str) -> str:
    return lines("g = subject()", FINISH, operation)


def throw_broken_class(g):
    class Broken(Exception):
        def __init__(self):
            raise OSError("from __init__")
    step(g.throw(Broken))


THROWS = {
    "throw_nothing": "step(g.throw())",
    "throw_four": "step(g.throw(KeyError, None, None, None))",
    "throw_string": "step(g.throw('text'))",
    "throw_plain_class": "step(g.throw(int))",
    "throw_broken_class": body_of(throw_broken_class).rstrip(),
    "throw_class_value": "step(g.throw(KeyError, 'value'))",
    "throw_class_tuple": "step(g.throw(KeyError, (1, 2)))",
    "throw_class_instance": "step(g.throw(LookupError, KeyError('subclass')))",
    "throw_instance_none": "step(g.throw(KeyError('thrown'), None))",
    "throw_instance_value": "step(g.throw(KeyError('thrown'), 'value'))",
    "throw_none_traceback": "step(g.throw(KeyError, 'value', None))",
    "throw_bad_traceback": "step(g.throw(KeyError, 'value', 'traceback'))",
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
    step(g.send(None))
    step(g.throw(KeyError, 'value', tb))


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
    step(g.send(None))
    step(g.throw(thrown))
