"""What `yield from`, `await`, `async for` and `async with` accept, and what a delegate can see."""

import asyncio
import types

from internal.scenarios.helpers import (
    AsyncManager,
    Pause,
    Steps,
    callers,
    caught,
    describe,
    print_unraisable,
    run,
)
from internal.scenarios.steps import repeat, step
from internal.scenarios.topic import Topic

topic = Topic("delegation")


@topic.scenario("gen")
def over_list():
    def subject():
        got = yield from [1, 2]
        print("  result", got)

    step(lambda: list(subject()))
    g = subject()
    step(lambda: next(g))
    step(lambda: g.send("sent"))


@topic.scenario("gen")
def over_sequence():
    class Squares:
        def __getitem__(self, index):
            if index == 3:
                raise IndexError(index)
            return index * index

    def subject():
        yield from Squares()

    step(lambda: list(subject()))


@topic.scenario("gen", "coro")
def over_unsuitable():
    def subject():
        yield from 5

    g = subject()
    step(lambda: g.send(None))


@topic.scenario("gen", "coro")
def over_finished():
    def inner():
        yield 1
        return "first time only"

    def subject():
        child = inner()
        print("  result", (yield from child))
        print("  result", (yield from child))

    g = subject()
    repeat(lambda: g.send(None))


@topic.scenario("gen", "coro")
def over_itself():
    def subject():
        yield from g

    g = subject()
    step(lambda: g.send(None))


@topic.scenario("gen", "coro")
def over_started():
    def inner():
        yield 1
        yield 2

    def subject():
        yield from child

    child = inner()
    step(lambda: child.send(None))
    g = subject()
    repeat(lambda: g.send(None))
    repeat(lambda: child.send(None))


@topic.scenario("gen", "coro")
def delegate_finished_behind_its_back():
    def inner():
        yield 1
        return "taken"

    def subject():
        print("  result", (yield from child))

    child = inner()
    g = subject()
    step(lambda: g.send(None))
    step(lambda: child.send(None))
    step(lambda: g.send(None))


@topic.scenario("gen", "coro")
def result_stays_whole():
    def inner():
        try:
            yield 1
        except KeyError:
            pass
        return (1, 2)

    def subject():
        print("  result", (yield from inner()))
        print("  result", (yield from inner()))

    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.send(None))
    step(lambda: g.throw(KeyError))


@topic.scenario("gen", "coro")
def result_is_the_value_attribute():
    class Done(StopIteration):
        def __init__(self):
            StopIteration.__init__(self, "from args")
            self.value = "from value"

    class Delegate(Steps):
        def send(self, value):
            raise Done()
        def throw(self, exc, *rest):
            raise Done()

    def subject():
        print("  result", (yield from Delegate()))
        print("  result", (yield from Delegate()))

    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.send("sent"))
    step(lambda: g.throw(KeyError))


@topic.scenario("gen", "coro")
def exit_subclass_closes_the_delegate():
    class Leave(GeneratorExit):
        pass

    def inner():
        try:
            yield 1
        except BaseException as exc:
            print("  inner caught", describe(exc))

    def subject():
        yield from inner()

    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.throw(Leave('leaving')))


@topic.scenario("gen", "coro")
def throw_lookup_fails():
    class Delegate(Steps):
        @property
        def throw(self):
            raise OSError("from the lookup")

    def subject():
        try:
            yield from Delegate()
        finally:
            print("  finally")

    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.throw(KeyError))
    repeat(lambda: g.send(None))


@topic.scenario("gen", "coro")
def close_lookup_fails():
    class Delegate(Steps):
        @property
        def close(self):
            raise OSError("from the lookup")

    def subject():
        try:
            yield from Delegate()
        finally:
            print("  finally")

    print_unraisable()
    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.close())


@topic.scenario("gen", "coro")
def delegate_reenters_on_throw():
    def inner():
        try:
            yield 1
        finally:
            step(lambda: g.send(None))

    def subject():
        yield from inner()

    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.throw(KeyError))


@topic.scenario("gen", "coro")
def delegate_reenters_on_close():
    def inner():
        try:
            yield 1
        finally:
            step(lambda: g.send(None))

    def subject():
        yield from inner()

    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.close())


@topic.scenario("gen", "coro")
def stack_seen_by_delegate():
    class Delegate(Steps):
        def send(self, value):
            return callers()
        def throw(self, exc, *rest):
            return callers()
        def close(self):
            print(" ", callers())

    def middle():
        yield from Delegate()

    def subject():
        yield from middle()

    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.send("sent"))
    step(lambda: g.throw(KeyError))
    step(lambda: g.close())


@topic.scenario("gen", "coro")
def deep_chain():
    def subject(depth):
        if depth == 0:
            try:
                yield 1
            except KeyError:
                return 0
        return 1 + (yield from subject(depth - 1))

    g = subject(20)
    step(lambda: g.send(None))
    step(lambda: g.throw(KeyError))


@topic.scenario("gen")
def over_coroutine():
    async def child():
        return 1

    def subject():
        yield from coro

    coro = child()
    step(lambda: next(subject()))
    coro.close()


@topic.scenario("gen")
def over_coroutine_wrapper():
    async def child():
        try:
            await Pause(1)
        except KeyError:
            return "child caught"

    def subject():
        print("  result", (yield from child().__await__()))

    g = subject()
    step(lambda: next(g))
    step(lambda: g.throw(KeyError))


@topic.scenario("gen")
def types_coroutine_goes_both_ways():
    async def child():
        return await Pause(1)

    @types.coroutine
    def bridge():
        return (yield from child())

    async def main():
        return await bridge()

    g = main()
    step(lambda: g.send(None))
    step(lambda: g.send("sent"))


@topic.scenario("coro")
def awaits_a_plain_generator():
    def plain():
        yield from ()

    async def main():
        await delegate

    delegate = plain()
    step(lambda: main().send(None))
    delegate.close()


@topic.scenario("coro")
def await_method_returns_a_coroutine():
    async def child():
        pass

    class Awaitable:
        def __await__(self):
            return coro

    async def main():
        await Awaitable()

    coro = child()
    step(lambda: main().send(None))
    coro.close()


@topic.scenario("coro")
def await_method_returns_a_non_iterator():
    class Awaitable:
        def __await__(self):
            return [1]

    async def main():
        await Awaitable()

    step(lambda: main().send(None))


@topic.scenario("coro")
def await_method_raises():
    class Awaitable:
        def __await__(self):
            raise OSError("from __await__")

    async def main():
        await Awaitable()

    step(lambda: main().send(None))


@topic.scenario("coro", "agen")
def is_not_an_iterator():
    def subject():
        yield 1

    g = subject()
    step(lambda: iter(g))
    step(lambda: g.close())


@topic.scenario("coro")
def async_with():
    async def main():
        async with AsyncManager():
            raise KeyError("from the block")

    step(lambda: run(main()))


@topic.scenario("coro")
def async_with_needs_awaitables():
    class BadEnter(AsyncManager):
        def __aenter__(self):
            return 1

    class BadExit(AsyncManager):
        def __aexit__(self, kind, exc, tb):
            return 1

    async def main(manager):
        async with manager:
            pass

    step(lambda: run(main(BadEnter())))
    step(lambda: run(main(BadExit())))


@topic.scenario("coro")
def async_for_needs_the_protocol():
    class NoAnext:
        def __aiter__(self):
            return self

    class BadAnext(NoAnext):
        def __anext__(self):
            return 1

    async def main(source):
        async for value in source:
            pass

    step(lambda: run(main([1])))
    step(lambda: run(main(NoAnext())))
    step(lambda: run(main(BadAnext())))


@topic.scenario("coro")
def async_for_ends_on_a_subclass():
    class Done(StopAsyncIteration):
        pass

    class Source:
        def __aiter__(self):
            return self
        async def __anext__(self):
            raise Done()

    async def main():
        async for value in Source():
            pass
        return "ended"

    step(lambda: run(main()))


@topic.scenario("coro")
def async_for_loses_its_anext():
    class Source:
        def __aiter__(self):
            return self
        async def __anext__(self):
            del Source.__anext__

    async def main():
        async for value in Source():
            pass

    step(lambda: run(main()))


@topic.scenario("coro")
def async_for_anext_raises():
    class Source:
        def __aiter__(self):
            return self
        def __anext__(self):
            raise OSError("from __anext__")

    async def main():
        async for value in Source():
            pass

    step(lambda: run(main()))


@topic.scenario("gen", "coro")
def delegate_reenters_on_thrown_exit():
    def inner():
        try:
            yield 1
        finally:
            step(lambda: g.gi_running)

    def subject():
        yield from inner()

    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.throw(GeneratorExit))


@topic.scenario("gen", "coro")
def delegate_reenters_from_its_throw_method():
    class Delegate(Steps):
        def throw(self, exc, *rest):
            step(lambda: g.send(None))
            return "handled"

    def subject():
        yield from Delegate()

    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.throw(KeyError))


# CPython specializes a SEND that has run a few times, as SEND_GEN.
@topic.scenario("gen", "coro")
def warm_delegation():
    def inner(count):
        for value in range(count):
            yield value
        return count

    def subject(delegate):
        print("  result", (yield from delegate))

    for delegate in [inner(20), inner(20), Steps(), inner(0)]:
        g = subject(delegate)
        while caught(lambda: g.send(None)) is None:
            pass


@topic.scenario("coro")
def task_gets_each_outcome():
    async def returns():
        await asyncio.sleep(0)
        return (1, 2)

    async def raises():
        await asyncio.sleep(0)
        raise KeyError("from the task")

    async def main():
        print(await asyncio.create_task(returns()))
        await asyncio.create_task(raises())

    step(lambda: asyncio.run(main()))
