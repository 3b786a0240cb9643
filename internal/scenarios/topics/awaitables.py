"""The objects that asend(), athrow() and aclose() return, stepped by hand."""

import asyncio
from itertools import product

from internal.scenarios.helpers import AsyncManager, Pause, caught, describe, run
from internal.scenarios.source import body_of, inlined
from internal.scenarios.steps import repeat, step
from internal.scenarios.topic import Topic

topic = Topic("awaitables")


def cleans_up():
    async def subject():
        try:
            yield 1
        finally:
            print("  resumed with", await Pause("cleanup"))


def yields_on():
    async def subject():
        try:
            yield 1
        except BaseException as exc:
            print("  caught", describe(exc))
        try:
            await Pause("cleanup")
        except BaseException as exc:
            print("  caught", describe(exc))
        yield 2


def awaits_on():
    async def subject():
        try:
            yield 1
        finally:
            try:
                await Pause("cleanup")
            except BaseException as exc:
                print("  caught", describe(exc))
            await Pause("more cleanup")


def ends():
    async def subject():
        try:
            yield 1
        except BaseException as exc:
            print("  caught", describe(exc))
        try:
            await Pause("cleanup")
        except BaseException as exc:
            print("  caught", describe(exc))


AWAITABLES = {
    "asend": lambda g: g.asend(None),
    "athrow": lambda g: g.athrow(KeyError('first')),
    "aclose": lambda g: g.aclose(),
}
USES = {
    "next": lambda a: step(lambda: next(a)),
    "send_value": lambda a: step(lambda: a.send('sent')),
    "throw_instance": lambda a: step(lambda: a.throw(OSError('thrown'))),
    "throw_exit": lambda a: step(lambda: a.throw(GeneratorExit)),
    "close": lambda a: step(lambda: a.close()),
}


# The states of an awaitable: `make` makes it, and `use` is the operation on it.
def new(subject, make, use):
    g = subject()
    step(lambda: run(g.asend(None)))
    a = make(g)
    use(a)
    repeat(lambda: a.send(None))
    repeat(lambda: run(g.asend(None)))


def started(subject, make, use):
    g = subject()
    step(lambda: run(g.asend(None)))
    a = make(g)
    step(lambda: a.send(None))
    use(a)
    repeat(lambda: a.send(None))
    repeat(lambda: run(g.asend(None)))


def done(subject, make, use):
    g = subject()
    step(lambda: run(g.asend(None)))
    a = make(g)
    step(lambda: run(a))
    use(a)
    repeat(lambda: a.send(None))
    repeat(lambda: run(g.asend(None)))


def overlapping(subject, make, use):
    g = subject()
    step(lambda: run(g.asend(None)))
    first = g.asend(None)
    step(lambda: first.send(None))
    a = make(g)
    use(a)
    step(lambda: a.send(None))
    repeat(lambda: first.send(None))


# Each body yields once, and then awaits however it is resumed.
for body, awaitable, state, use in (
    *product([cleans_up], AWAITABLES, [new, started, done, overlapping], USES),
    *product([yields_on, awaits_on, ends], AWAITABLES, [started], list(USES)[1:]),
):
    name = f"{body.__name__}-{awaitable}_{state.__name__}-{use}"
    steps = inlined(state, make=AWAITABLES[awaitable], use=USES[use])
    topic.add(name, "agen", body_of(body), steps)


@topic.scenario("agen")
def asend_value_or_first_send():
    async def subject():
        while True:
            got = yield 1
            print("  got", got)

    g = subject()
    step(lambda: run(g.asend(None)))
    step(lambda: g.asend("from asend").send(None))
    step(lambda: g.asend("from asend").send("from send"))
    step(lambda: next(g.asend("from asend")))
    step(lambda: run(g.aclose()))


@topic.scenario("agen")
def awaitables_are_their_own_iterators():
    async def subject():
        yield 1

    g = subject()
    step(lambda: g.__aiter__() is g)
    for a in [g.__anext__(), g.asend(None), g.athrow(KeyError), g.aclose()]:
        step(lambda: (type(a).__name__, a.__await__() is a, iter(a) is a))
        caught(lambda: a.send(None))


@topic.scenario("agen")
def yielded_value_stays_whole():
    async def subject():
        yield None
        yield (1, 2)
        yield ()

    g = subject()
    for _ in range(4):
        step(lambda: g.__anext__().send(None))


@topic.scenario("agen", tags=["delegation"])
def throw_reaches_awaited_coroutine():
    async def child():
        try:
            await Pause("waiting")
        except KeyError:
            return "child caught"

    async def subject():
        yield await child()

    g = subject()
    a = g.asend(None)
    step(lambda: a.send(None))
    step(lambda: a.throw(KeyError))
    step(lambda: run(g.asend(None)))


@topic.scenario("agen", tags=["delegation"])
def aclose_lets_a_delegate_await():
    async def child():
        try:
            await Pause("waiting")
        finally:
            await Pause("child cleanup")

    async def subject():
        try:
            yield 1
        except KeyError:
            await child()

    g = subject()
    step(lambda: run(g.asend(None)))
    a = g.athrow(KeyError)
    step(lambda: a.send(None))
    step(lambda: a.throw())
    step(lambda: run(g.aclose()))


@topic.scenario("agen")
def athrow_after_refused_aclose():
    async def subject():
        try:
            yield 1
        except GeneratorExit:
            yield 2

    g = subject()
    step(lambda: run(g.asend(None)))
    step(lambda: run(g.aclose()))
    step(lambda: run(g.athrow(KeyError)))
    step(lambda: run(g.asend(None)))


@topic.scenario("agen")
def stale_awaitable_reenters():
    async def subject():
        await Pause("waiting")
        step(lambda: a.send(None))
        yield 1

    g = subject()
    a = g.asend(None)
    step(lambda: a.send(None))
    step(lambda: a.send(None))
    step(lambda: run(g.asend(None)))


@topic.scenario("agen")
def async_for():
    async def subject():
        yield 1
        await Pause("between")
        yield 2

    async def main():
        async for value in subject():
            print(value)
        else:
            print("else")
        return [value async for value in subject()]

    step(lambda: run(main()))


@topic.scenario("agen")
def async_for_passes_errors_on():
    async def subject():
        yield 1
        raise KeyError("from the body")

    async def main():
        async for value in subject():
            print(value)

    step(lambda: run(main()))


@topic.scenario("agen")
def expression():
    async def subject():
        yield 1
        yield 2

    g = (value * 10 async for value in subject())
    step(lambda: type(g).__name__)
    repeat(lambda: run(g.asend(None)))


@topic.scenario("agen")
def anext_builtin():
    async def subject():
        yield 1

    g = subject()
    step(lambda: aiter(g) is g)
    step(lambda: run(anext(g, "default")))
    step(lambda: run(anext(g, "default")))
    step(lambda: run(anext(g)))


@topic.scenario("agen")
def aclose_runs_async_with():
    async def subject():
        async with AsyncManager():
            yield 1

    g = subject()
    step(lambda: run(g.asend(None)))
    step(lambda: run(g.aclose()))


@topic.scenario("agen", tags=["hooks"])
def asyncio_closes_it_at_shutdown():
    async def subject():
        try:
            yield 1
        finally:
            await asyncio.sleep(0)
            print("  finally")

    async def main():
        print(await g.asend(None))

    g = subject()
    asyncio.run(main())
    print("loop closed")


@topic.scenario("agen")
def asyncio_cancels_it():
    async def subject():
        try:
            yield await asyncio.sleep(60)
        except asyncio.CancelledError:
            print("  cancelled")
            yield "recovered"

    async def consume():
        return [value async for value in subject()]

    async def main():
        task = asyncio.create_task(consume())
        await asyncio.sleep(0)
        task.cancel()
        print(await task)

    asyncio.run(main())


@topic.scenario("agen")
def running_after_a_first_throw():
    async def subject():
        try:
            yield 1
        except KeyError:
            await Pause("cleanup")

    for start in (lambda: g.asend(None), lambda: g.athrow(OSError)):
        g = subject()
        step(lambda: run(g.asend(None)))
        a = start()
        step(lambda: a.throw(KeyError))
        step(lambda: g.ag_running)
        step(lambda: a.send(None))


@topic.scenario("agen")
def aclose_after_refusal_is_spent():
    async def subject():
        try:
            yield 1
        except GeneratorExit:
            yield 2

    g = subject()
    step(lambda: run(g.asend(None)))
    step(lambda: run(g.aclose()))
    a = g.aclose()
    step(lambda: a.send(None))
    step(lambda: a.send(None))
