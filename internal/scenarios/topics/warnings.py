"""Deprecated signatures, and things never awaited."""

import sys
import warnings

from internal.scenarios.helpers import (
    Pause,
    print_unraisable,
    print_warnings,
    print_warnings_from,
    run,
)
from internal.scenarios.steps import step
from internal.scenarios.topic import Topic

topic = Topic("warnings")


def plain():
    def subject():
        yield 1


def warns(subject, operation):
    print_warnings()
    g = subject()
    step(lambda: g.send(None))
    operation(g)


def warns_as_error(subject, operation):
    warnings.simplefilter("error")
    g = subject()
    step(lambda: g.send(None))
    operation(g)
    step(lambda: g.send(None))


def never_awaited(subject, operation):
    print_warnings()
    g = subject()
    a = operation(g)
    del a
    print("dropped")
    step(lambda: run(g.aclose()))


def closed_unawaited(subject, operation):
    print_warnings()
    g = subject()
    a = operation(g)
    step(lambda: a.close())
    del a
    print("dropped")
    step(lambda: run(g.aclose()))


topic.matrix(
    kinds=["gen", "coro", "wrapper", "agen"],
    bodies=[plain],
    states=[warns, warns_as_error],
    operations={
        "throw_two": lambda g: step(lambda: g.throw(KeyError, 'value')),
        "throw_three": lambda g: step(lambda: g.throw(KeyError, 'value', None)),
    },
)
topic.matrix(
    kinds=["agen"],
    bodies=[plain],
    states=[never_awaited, closed_unawaited],
    operations={
        "anext": lambda g: g.__anext__(),
        "asend": lambda g: g.asend(None),
        "athrow": lambda g: g.athrow(KeyError),
        "aclose": lambda g: g.aclose(),
    },
    tags=["finalization", "refcount"],
)


@topic.scenario("gen", "coro", "agen", tags=["finalization", "refcount"])
def dropped_unstarted():
    def subject():
        yield 1

    print_warnings()
    g = subject()
    g.__qualname__ = "renamed"
    del g
    print("dropped")


@topic.scenario("coro")
def closed_unstarted_is_quiet():
    async def subject():
        await Pause(1)

    print_warnings()
    g = subject()
    step(lambda: g.close())
    del g
    print("dropped")


@topic.scenario("coro", tags=["finalization", "refcount"])
def never_awaited_as_error():
    async def subject():
        await Pause(1)

    print_unraisable()
    warnings.simplefilter("error")
    g = subject()
    del g
    print("dropped")


@topic.scenario("gen", "coro", tags=["delegation"])
def delegated_throw_warns_once():
    def inner():
        yield 1

    def subject():
        yield from inner()

    print_warnings()
    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.throw(KeyError, 'value'))


@topic.scenario("agen", tags=["hooks"])
def athrow_warns_before_the_hooks():
    async def subject():
        yield 1

    print_warnings()
    sys.set_asyncgen_hooks(firstiter=lambda agen: print("  firstiter"))
    g = subject()
    step(lambda: run(g.athrow(KeyError, 'value')))


@topic.scenario("gen", "coro", tags=["stacklevel"])
def stacklevel_counts_its_resumer():
    def subject():
        while True:
            warnings.warn("from inside", stacklevel=2)
            yield 1

    def first():
        g.send(None)

    def second():
        g.send(None)

    g = subject()
    print_warnings_from([subject, first, second])
    first()
    second()
    g.close()


@topic.scenario("gen", "coro", tags=["stacklevel", "delegation"])
def stacklevel_counts_its_delegator():
    def inner():
        try:
            warnings.warn("on the way in", stacklevel=2)
            yield 1
        except KeyError:
            warnings.warn("thrown into", stacklevel=2)
            yield 2
        finally:
            warnings.warn("closed", stacklevel=2)

    def subject():
        yield from inner()

    def drive():
        g.send(None)
        g.throw(KeyError)
        g.close()

    g = subject()
    print_warnings_from([inner, subject, drive])
    drive()


@topic.scenario("gen", "coro", "agen", tags=["stacklevel"])
def stacklevel_of_the_old_signature():
    def subject():
        yield 1

    def drive():
        step(lambda: g.throw(KeyError, 'value'))

    g = subject()
    print_warnings_from([subject, drive])
    drive()


@topic.scenario("coro", tags=["stacklevel", "finalization", "refcount"])
def stacklevel_of_never_awaited():
    async def subject():
        await Pause(1)

    def make():
        return subject()

    def drop():
        make()

    print_warnings_from([subject, make, drop])
    drop()
    print("dropped")


@topic.scenario("coro", tags=["finalization", "refcount"])
def never_awaited_names_its_origin():
    async def subject():
        await Pause(1)

    def showwarning(message, *rest):
        print("  warning", str(message).split("\n")[:2])

    warnings.simplefilter("always")
    warnings.showwarning = showwarning
    sys.set_coroutine_origin_tracking_depth(1)
    subject()
    print("dropped")


@topic.scenario("coro", tags=["finalization", "refcount"])
def never_awaited_with_a_broken_reporter():
    async def subject():
        await Pause(1)

    def broken(coro):
        raise OSError("from the reporter")

    print_warnings()
    print_unraisable()
    reporter = warnings._warn_unawaited_coroutine
    warnings._warn_unawaited_coroutine = broken
    subject()
    del warnings._warn_unawaited_coroutine
    subject()
    warnings.simplefilter("error")
    subject()
    warnings._warn_unawaited_coroutine = reporter
    print("dropped")


@topic.scenario("agen", tags=["finalization", "refcount"])
def awaitable_never_awaited_as_error():
    async def subject():
        yield 1

    print_unraisable()
    warnings.simplefilter("error")
    g = subject()
    g.asend(None)
    print("dropped")
    step(lambda: run(g.aclose()))
