"""When a frame lets go of its variables, and what dropping an unfinished object does."""

import gc
import weakref

from internal.scenarios.helpers import Noisy, Pause, caught, print_unraisable
from internal.scenarios.steps import step
from internal.scenarios.topic import Topic
from internal.scenarios.topics.common import common

topic = Topic("finalization")


def holds():
    def subject(argument):
        yield 1


def refuses():
    def subject():
        try:
            yield 1
        except GeneratorExit:
            yield 2


def fails():
    def subject():
        try:
            yield 1
        finally:
            raise OSError("cleanup failed")


def created(subject, operation):
    g = subject(Noisy())
    operation(g)
    print("after")


def suspended(subject, operation):
    g = subject(Noisy())
    step(lambda: g.send(None))
    operation(g)
    print("after")


def watched(subject, operation):
    print_unraisable()
    g = subject()
    step(lambda: g.send(None))
    operation(g)
    print("after")


topic.matrix(
    kinds=["gen", "coro", "agen"],
    bodies=[holds],
    states=[created, suspended],
    operations=common("exhaust", "close", "del"),
    tags=["refcount"],
)
topic.matrix(
    kinds=["gen", "coro", "agen"],
    bodies=[refuses, fails],
    states=[watched],
    operations=common("del"),
    tags=["refcount"],
)


@topic.scenario("gen", tags=["refcount"])
def abandoned_by_a_loop():
    def subject():
        try:
            yield 1
        finally:
            print("  finally")

    for value in subject():
        break
    print("after the loop")


@topic.scenario("gen", tags=["refcount"])
def dropped_while_an_error_unwinds():
    def subject():
        try:
            yield 1
        finally:
            print("  finally")

    def loop():
        for value in subject():
            raise KeyError("survives")

    step(lambda: loop())


@topic.scenario("gen", "coro", "agen", tags=["collector"])
def collected_in_a_cycle():
    def subject(box):
        try:
            yield 1
        finally:
            print("  finally")

    def abandon():
        box = []
        g = subject(box)
        box.append(g)
        g.send(None)

    abandon()
    gc.collect()
    print("collected")


@topic.scenario("gen", "coro", "agen", tags=["refcount"])
def weak_references_die_first():
    def subject():
        try:
            yield 1
        finally:
            print("  finally sees", ref())

    g = subject()
    ref = weakref.ref(g, lambda ref: print("  callback"))
    step(lambda: g.send(None))
    step(lambda: ref() is g)
    del g
    print("after")


@topic.scenario("gen", "agen", tags=["refcount"])
def yielded_value_is_let_go():
    def subject():
        yield Noisy()

    g = subject()
    g.send(None)
    print("after")
    step(lambda: g.close())


@topic.scenario("coro", tags=["refcount"])
def wrapper_keeps_it_alive():
    async def subject():
        try:
            await Pause(1)
        finally:
            print("  finally")

    wrapper = subject().__await__()
    step(lambda: next(wrapper))
    del wrapper
    print("after")


@topic.scenario("agen", tags=["refcount"])
def awaitable_lets_go_of_its_arguments():
    async def subject():
        yield 1

    for start in (lambda: g.asend(Noisy()), lambda: g.athrow(KeyError(Noisy()))):
        g = subject()
        a = start()
        caught(a.close)
        del g
        print("dropping")
        del a
        print("dropped")


@topic.scenario("agen", tags=["refcount"])
def awaitable_keeps_it_alive():
    async def subject():
        try:
            yield 1
        finally:
            print("  finally")

    a = subject().asend(None)
    step(lambda: a.send(None))
    del a
    print("after")


@topic.scenario("gen", "coro", tags=["refcount"])
def handled_exception_is_let_go():
    def subject():
        try:
            raise KeyError(Noisy())
        except KeyError:
            yield 1

    g = subject()
    step(lambda: g.send(None))
    del g
    print("after")
