"""A signal's handler runs on top of the innermost frame, and its exception is raised there."""

import _thread
import signal

from internal.scenarios.helpers import describe
from internal.scenarios.steps import repeat, step
from internal.scenarios.topic import Topic

topic = Topic("signals")


@topic.scenario("gen", "coro", "agen")
def signal_raises_in_the_frame():
    def handler(number, frame):
        raise KeyError(frame.f_code.co_name)

    def subject():
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyError as exc:
            print("  caught", describe(exc))
        yield 1

    signal.signal(signal.SIGINT, handler)
    g = subject()
    repeat(lambda: g.send(None))


@topic.scenario("gen", "coro", "agen")
def signal_handler_reenters():
    def handler(number, frame):
        step(lambda: g.send(None))

    def subject():
        signal.raise_signal(signal.SIGINT)
        yield 1

    signal.signal(signal.SIGINT, handler)
    g = subject()
    repeat(lambda: g.send(None))


@topic.scenario("gen", "coro", tags=["delegation"])
def signal_unwinds_the_delegators():
    def inner():
        try:
            yield 1
            signal.raise_signal(signal.SIGINT)
        finally:
            print("  inner finally")

    def subject():
        try:
            yield from inner()
        finally:
            print("  outer finally")

    signal.signal(signal.SIGINT, signal.default_int_handler)
    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.send(None))
    step(lambda: g.send(None))


@topic.scenario("gen")
def signal_interrupts_a_loop():
    def subject():
        try:
            yield 1
            _thread.interrupt_main()
            for _ in range(100000):
                pass
        except KeyboardInterrupt:
            yield "interrupted"

    signal.signal(signal.SIGINT, signal.default_int_handler)
    g = subject()
    repeat(lambda: g.send(None))
