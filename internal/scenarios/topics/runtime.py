"""Mistakes in what an interpreter does for its generators, rather than in the generators."""

import sys
import warnings

from internal.scenarios.helpers import Noisy, Pause, caught, describe, run
from internal.scenarios.steps import step
from internal.scenarios.topic import Topic

topic = Topic("runtime")


@topic.scenario("agen", tags=["hooks", "finalization", "refcount"])
def finalizer_runs_once():
    async def subject():
        yield 1

    saved = []
    sys.set_asyncgen_hooks(finalizer=saved.append)
    g = subject()
    step(lambda: run(g.asend(None)))
    del g
    step(lambda: saved.pop().__name__)
    step(lambda: saved)


@topic.scenario("gen", "coro", "agen", tags=["recursion"])
def depth_is_given_back():
    def subject():
        yield 1

    def unused(left):
        try:
            return left and unused(left - 1)
        except RecursionError:
            return left

    before = unused(20000)
    for _ in range(3):
        g = subject()
        caught(lambda: g.send(None))
        caught(lambda: g.throw(KeyError))
    print(unused(20000) == before)


@topic.scenario("gen", "coro", tags=["recursion", "delegation"])
def depth_has_a_limit():
    def subject(left):
        if left:
            yield from subject(left - 1)

    g = subject(20000)
    step(lambda: type(caught(lambda: g.send(None))) is RecursionError)


@topic.scenario("gen", "coro", "agen", tags=["exceptions"])
def refusal_has_a_context():
    def subject():
        yield 1

    def send_too_early():
        g.send("sent")

    g = subject()
    try:
        raise OSError("outside")
    except OSError:
        step(lambda: describe(caught(send_too_early).__context__))
    step(lambda: g.close())


@topic.scenario("gen", "coro", "agen", tags=["exceptions"])
def throw_cuts_a_context_cycle():
    first = KeyError("first")
    second = OSError("second")

    def subject():
        try:
            try:
                raise first
            except KeyError:
                raise second
        except OSError:
            yield 1

    g = subject()
    step(lambda: g.send(None))
    step(lambda: second.__context__ is first)
    step(lambda: g.throw(first))
    step(lambda: ((first.__context__ is second, second.__context__)))


@topic.scenario("gen", "coro", "agen", tags=["finalization", "refcount"])
def variables_are_dropped_from_the_last():
    class Named:
        def __init__(self, name):
            self.name = name

        def __del__(self):
            print("  released", self.name)

    def subject(first):
        last = Named("last")
        [Named("bottom"), Named("top"), (yield 1)]

    g = subject(Named("first"))
    step(lambda: g.send(None))
    step(lambda: g.close())


@topic.scenario("coro")
def long_type_name_is_cut():
    class Loooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooong:
        pass

    async def main():
        await Loooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooong()

    step(lambda: main().send(None))


@topic.scenario("agen", tags=["hooks", "finalization", "refcount"])
def results_of_hooks_are_let_go():
    async def subject():
        yield 1

    sys.set_asyncgen_hooks(firstiter=lambda agen: Noisy(), finalizer=lambda agen: Noisy())
    g = subject()
    step(lambda: run(g.asend(None)))
    del g
    print("dropped")


@topic.scenario("coro", tags=["warnings", "finalization", "refcount"])
def result_of_the_warning_is_let_go():
    async def subject():
        await Pause(1)

    reporter = warnings._warn_unawaited_coroutine
    warnings._warn_unawaited_coroutine = lambda coro: Noisy()
    subject()
    warnings._warn_unawaited_coroutine = reporter
    print("dropped")


@topic.scenario("gen", "coro", tags=["delegation", "finalization", "refcount"])
def results_of_closing_are_let_go():
    def inner():
        try:
            yield 1
        except GeneratorExit:
            return Noisy()

    def subject():
        try:
            yield from inner()
        except GeneratorExit:
            print("  closed")
            return Noisy()

    g = subject()
    step(lambda: g.send(None))
    del g
    print("dropped")


@topic.scenario("gen", tags=["arguments", "refcount"])
def refused_traceback_is_let_go():
    def subject():
        yield 1

    def origin(held):
        raise OSError("elsewhere")

    g = subject()
    try:
        origin(Noisy())
    except OSError as exc:
        step(lambda: g.throw("text", None, exc.__traceback__))
    print("after")
