"""sys.set_asyncgen_hooks() and audit hooks."""

import sys

from internal.scenarios.helpers import Pause, print_unraisable
from internal.scenarios.steps import step
from internal.scenarios.topic import FINISH, Topic, common, lines

topic = Topic("hooks")


def plain():
    def subject():
        try:
            yield 1
        finally:
            print("  finally")


def firstiter(operation: str) -> str:
    hook = 'sys.set_asyncgen_hooks(firstiter=lambda agen: print("  firstiter", agen is g))'
    return lines(hook, "g = subject()", 'print("made")', operation, FINISH)


def firstiter_fails(operation: str) -> str:
    hook = "def firstiter(agen):", '    raise OSError("from firstiter")', ""
    install = "sys.set_asyncgen_hooks(firstiter=firstiter)"
    return lines(*hook, install, "g = subject()", operation, FINISH)


def finalizer(operation: str) -> str:
    hook = 'sys.set_asyncgen_hooks(finalizer=lambda agen: print("  finalizer", agen.__name__))'
    return lines(hook, "g = subject()", operation, "del g", 'print("dropped")')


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
    operations={"nothing": "pass", **common("send_none", "exhaust", "close")},
    tags=["finalization", "refcount"],
)


@topic.scenario("agen", tags=["finalization", "refcount"])
def finalizer_is_taken_at_first_use():
    def subject():
        yield 1

    g = subject()
    sys.set_asyncgen_hooks(finalizer=lambda agen: print("  first finalizer"))
    step(g.send(None))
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
    step(g.send(None))
    del g
    g = saved.pop()
    step(g.close())


@topic.scenario("agen", tags=["finalization", "refcount"])
def finalizer_fails():
    def subject():
        yield 1

    def finalizer(agen):
        raise OSError("from the finalizer")

    print_unraisable()
    sys.set_asyncgen_hooks(finalizer=finalizer)
    g = subject()
    step(g.send(None))
    del g
    print("dropped")


@topic.scenario("agen", tags=["finalization", "refcount"])
def finalizer_skipped_after_refused_aclose():
    def subject():
        try:
            yield 1
        except GeneratorExit:
            try:
                yield 2
            finally:
                print("  finally")

    sys.set_asyncgen_hooks(finalizer=lambda agen: print("  finalizer"))
    g = subject()
    step(g.send(None))
    step(g.close())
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
    step(g.gi_frame is None)
    step(g.gi_code is None)
    step(g.close())


@topic.scenario("gen", "coro", "agen")
def audit_hook_refuses():
    def subject():
        yield 1

    def hook(event, args):
        if event == "object.__getattr__" and args[0] is g:
            raise OSError(args[1])

    g = subject()
    sys.addaudithook(hook)
    step(g.gi_frame is None)
    step(g.gi_code is None)
    step(g.close())
