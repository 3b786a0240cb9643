"""sys.set_asyncgen_hooks() and audit hooks."""

import sys

from internal.scenarios.helpers import Pause, print_unraisable, run
from internal.scenarios.steps import repeat, step
from internal.scenarios.topic import Topic
from internal.scenarios.topics.common import common

topic = Topic("hooks")


def plain():
    async def subject():
        try:
            yield 1
        finally:
            print("  finally")


def firstiter(subject, operation):
    sys.set_asyncgen_hooks(firstiter=lambda agen: print("  firstiter", agen is g))
    g = subject()
    print("made")
    operation(g)
    repeat(lambda: run(g.asend(None)))


def firstiter_fails(subject, operation):
    def firstiter(agen):
        raise OSError("from firstiter")

    sys.set_asyncgen_hooks(firstiter=firstiter)
    g = subject()
    operation(g)
    repeat(lambda: run(g.asend(None)))


def finalizer(subject, operation):
    sys.set_asyncgen_hooks(finalizer=lambda agen: print("  finalizer", agen.__name__))
    g = subject()
    operation(g)
    del g
    print("dropped")


def nothing(g):
    pass


topic.matrix(
    kinds=["agen"],
    bodies=[plain],
    states=[firstiter, firstiter_fails],
    operations=common("next", "send_none", "throw_class", "close"),
)
topic.matrix(
    kinds=["agen"],
    bodies=[plain],
    states=[finalizer],
    operations={"nothing": nothing, **common("send_none", "exhaust", "close")},
    tags=["finalization", "refcount"],
)


@topic.scenario("agen", tags=["finalization", "refcount"])
def finalizer_is_taken_at_first_use():
    async def subject():
        yield 1

    g = subject()
    sys.set_asyncgen_hooks(finalizer=lambda agen: print("  first finalizer"))
    step(lambda: run(g.asend(None)))
    sys.set_asyncgen_hooks(finalizer=lambda agen: print("  second finalizer"))
    del g
    print("dropped")


@topic.scenario("agen", tags=["finalization", "refcount"])
def finalizer_resurrects():
    async def subject():
        try:
            yield 1
        finally:
            await Pause("cleanup")

    saved = []
    sys.set_asyncgen_hooks(finalizer=saved.append)
    g = subject()
    step(lambda: run(g.asend(None)))
    del g
    g = saved.pop()
    step(lambda: run(g.aclose()))


@topic.scenario("agen", tags=["finalization", "refcount"])
def finalizer_fails():
    async def subject():
        yield 1

    def finalizer(agen):
        raise OSError("from the finalizer")

    print_unraisable()
    sys.set_asyncgen_hooks(finalizer=finalizer)
    g = subject()
    step(lambda: run(g.asend(None)))
    del g
    print("dropped")


@topic.scenario("agen", tags=["finalization", "refcount"])
def finalizer_skipped_after_refused_aclose():
    async def subject():
        try:
            yield 1
        except GeneratorExit:
            try:
                yield 2
            finally:
                print("  finally")

    sys.set_asyncgen_hooks(finalizer=lambda agen: print("  finalizer"))
    g = subject()
    step(lambda: run(g.asend(None)))
    step(lambda: run(g.aclose()))
    del g
    print("dropped")


@topic.scenario("gen", "coro", "agen")
def audit_hook_sees_frame_and_code():
    def subject():
        yield 1

    def hook(event, args):
        if event == "object.__getattr__" and args[0] is g:
            print("  audit", args[1])

    g = subject()
    sys.addaudithook(hook)
    step(lambda: g.gi_frame is None)
    step(lambda: g.gi_code is None)
    step(lambda: g.close())


@topic.scenario("gen", "coro", "agen")
def audit_hook_refuses():
    def subject():
        yield 1

    def hook(event, args):
        if event == "object.__getattr__" and args[0] is g:
            raise OSError(args[1])

    g = subject()
    sys.addaudithook(hook)
    step(lambda: g.gi_frame is None)
    step(lambda: g.gi_code is None)
    step(lambda: g.close())
