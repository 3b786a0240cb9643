"""What sys.settrace(), sys.setprofile() and sys.monitoring see of a frame that suspends."""

import sys

from internal.scenarios.helpers import Steps, describe, monitor, print_event
from internal.scenarios.steps import repeat, step
from internal.scenarios.topic import Topic
from internal.scenarios.topics.common import common

topic = Topic("tracing")


def unguarded():
    def subject():
        yield 1


def guarded():
    def subject():
        try:
            yield 1
        except KeyError:
            pass


def over_guarded():
    def inner():
        try:
            yield 1
        except KeyError:
            pass

    def subject():
        yield from inner()


def traced(subject, operation):
    g = subject()
    sys.settrace(print_event)
    step(lambda: g.send(None))
    operation(g)
    sys.settrace(None)


def profiled(subject, operation):
    g = subject()
    sys.setprofile(print_event)
    step(lambda: g.send(None))
    operation(g)
    sys.setprofile(None)


def monitored(subject, operation):
    g = subject()
    monitor("PY_START PY_RESUME PY_THROW PY_YIELD PY_RETURN PY_UNWIND")
    step(lambda: g.send(None))
    operation(g)
    sys.monitoring.free_tool_id(2)


ENDINGS = common("exhaust", "throw_class", "close")
topic.matrix(
    kinds=["gen", "coro"],
    bodies=[guarded, over_guarded],
    states=[traced, profiled, monitored],
    operations=ENDINGS,
)
topic.matrix(kinds=["agen"], bodies=[guarded], states=[monitored], operations=ENDINGS)
# close() skips a frame that has no handler, unless a tool is watching frames unwind.
topic.matrix(
    kinds=["gen", "coro"],
    bodies=[unguarded],
    states=[traced, monitored],
    operations=common("close"),
)


@topic.scenario("gen", "coro")
def traced_from_its_next_resume():
    def subject():
        yield 1
        yield 2
        yield 3

    g = subject()
    step(lambda: g.send(None))
    sys.settrace(print_event)
    step(lambda: g.send(None))
    sys.settrace(None)
    repeat(lambda: g.send(None))


@topic.scenario("gen", "coro")
def tracer_sees_the_values():
    def subject():
        yield 1
        return 7

    def tracer(frame, event, arg):
        if event == "return" and frame.f_code is subject.__code__:
            print("  leaves with", arg)
        return tracer

    g = subject()
    sys.settrace(tracer)
    repeat(lambda: g.send(None))
    sys.settrace(None)


@topic.scenario("gen", "coro")
def tracer_raises_on_resume():
    def subject():
        try:
            yield 1
        except OSError as exc:
            print("  caught", describe(exc))
        yield 2

    def tracer(frame, event, arg):
        if frame.f_code is subject.__code__:
            raise OSError("from the tracer")

    g = subject()
    step(lambda: g.send(None))
    sys.settrace(tracer)
    step(lambda: g.throw(KeyError))
    sys.settrace(None)
    repeat(lambda: g.send(None))


@topic.scenario("gen", "coro", tags=["delegation"])
def monitor_sees_a_delegate_stop():
    def inner():
        yield 1
        return 7

    def subject():
        yield from inner()
        yield from Steps()

    g = subject()
    monitor("STOP_ITERATION RAISE")
    repeat(lambda: g.send(None))
    sys.monitoring.free_tool_id(2)


@topic.scenario("gen")
def monitor_sees_a_loop_stop():
    def inner():
        yield 1
        return 7

    def subject():
        for value in inner():
            yield value

    g = subject()
    monitor("STOP_ITERATION RAISE")
    repeat(lambda: g.send(None))
    sys.monitoring.free_tool_id(2)


@topic.scenario("gen", "coro", "agen")
def monitor_sees_handlers():
    def subject():
        try:
            yield 1
        finally:
            print("  finally")

    g = subject()
    step(lambda: g.send(None))
    monitor("RAISE RERAISE EXCEPTION_HANDLED")
    step(lambda: g.throw(KeyError))
    sys.monitoring.free_tool_id(2)


@topic.scenario("gen", "coro")
def monitor_raises_at_a_handler():
    def subject():
        try:
            yield 1
        except KeyError:
            print("  never printed")

    def callback(code, offset, exc):
        if code is subject.__code__ and type(exc) is KeyError:
            raise OSError("from the tool")

    g = subject()
    step(lambda: g.send(None))
    sys.monitoring.use_tool_id(2, "conform")
    sys.monitoring.register_callback(2, sys.monitoring.events.EXCEPTION_HANDLED, callback)
    sys.monitoring.set_events(2, sys.monitoring.events.EXCEPTION_HANDLED)
    step(lambda: g.throw(KeyError))
    sys.monitoring.free_tool_id(2)
