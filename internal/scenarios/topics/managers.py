"""`with` and `async with` in a frame that suspends: the methods, several items, each way out."""

import ast

from internal.scenarios.helpers import AsyncGuard, Guard, Pause, run
from internal.scenarios.source import at_start, body_of, edited
from internal.scenarios.steps import repeat, step
from internal.scenarios.topic import Topic, name_of
from internal.scenarios.topics.common import common

topic = Topic("managers")


def as_async_with(node):
    match node:
        case ast.With():
            yield at_start(node, "with", "async with")
        case ast.Name("Guard"):
            yield at_start(node, "Guard", "AsyncGuard")


def to_the_end(subject):
    g = subject()
    repeat(lambda: g.send(None))


def with_and_async_with(body):
    """Run its `subject` to the end: as a generator, and with `async with` as the other kinds."""
    name, source, steps = name_of(body), body_of(body), body_of(to_the_end)
    topic.add(f"with-{name}", "gen", source, steps)
    for kind in ("coro", "agen"):
        topic.add(f"async_with-{name}", kind, edited(source, as_async_with), steps)


@with_and_async_with
def ends():
    def subject():
        with Guard("a") as name:
            yield name
        print("  after")


@with_and_async_with
def leaves_by_return():
    def subject():
        with Guard("a"):
            yield 1
            return "kept"


@with_and_async_with
def leaves_by_break():
    def subject():
        for name in "ab":
            with Guard(name):
                yield 1
                break
        print("  after")


@with_and_async_with
def leaves_by_continue():
    def subject():
        for name in "ab":
            with Guard(name):
                yield 1
                continue
            print("  never printed")


@with_and_async_with
def leaves_by_an_error():
    def subject():
        with Guard("a"):
            yield 1
            raise KeyError("from the block")


@with_and_async_with
def swallows_an_error():
    def subject():
        with Guard("a", True):
            yield 1
            raise KeyError("from the block")
        yield 2


@with_and_async_with
def several_items():
    def subject():
        with Guard("a") as first, Guard(first + "b") as second:
            yield second


@with_and_async_with
def inner_item_swallows():
    def subject():
        with Guard("a"), Guard("b", True):
            yield 1
            raise KeyError("from the block")


@with_and_async_with
def second_item_fails():
    def fail():
        raise KeyError("from the item")

    def subject():
        with Guard("a"), fail():
            yield 1


@with_and_async_with
def target_fails():
    def fail():
        raise KeyError("from the target")

    def subject():
        with Guard("a", True) as fail()[0]:
            print("  never printed")
        yield 1


@topic.scenario("gen")
def with_looks_up_exit_first():
    class Lookups:
        @property
        def __enter__(self):
            print("  finds __enter__")
            return lambda: print("  calls __enter__")
        @property
        def __exit__(self):
            print("  finds __exit__")
            return lambda kind, exc, tb: print("  calls __exit__")

    def subject():
        with Lookups():
            yield 1

    g = subject()
    repeat(lambda: g.send(None))


@topic.scenario("coro")
def async_with_looks_up_exit_first():
    class Lookups:
        @property
        def __aenter__(self):
            print("  finds __aenter__")
            return lambda: Pause("entering")
        @property
        def __aexit__(self):
            print("  finds __aexit__")
            return lambda kind, exc, tb: Pause("exiting")

    async def main():
        async with Lookups():
            print("  block")

    step(lambda: run(main()))


@topic.scenario("gen")
def with_keeps_the_exit_that_it_found():
    def subject():
        with Guard("a"):
            yield 1

    g = subject()
    step(lambda: g.send(None))
    Guard.__exit__ = None
    step(lambda: g.send(None))


@topic.scenario("coro")
def async_with_keeps_the_exit_that_it_found():
    async def subject():
        async with AsyncGuard("a"):
            pass

    g = subject()
    step(lambda: g.send(None))
    AsyncGuard.__aexit__ = None
    repeat(lambda: g.send(None))


@topic.scenario("coro")
def async_with_looks_at_the_class():
    async def main():
        async with guard:
            pass

    guard = AsyncGuard("a")
    guard.__aenter__ = guard.__aexit__ = None
    step(lambda: run(main()))


@topic.scenario("coro")
def async_with_needs_both_methods():
    class OnlyEnter:
        async def __aenter__(self):
            print("  never printed")

    class OnlyExit:
        async def __aexit__(self, kind, exc, tb):
            print("  never printed")

    async def main(manager):
        async with manager:
            pass

    step(lambda: run(main(OnlyEnter())))
    step(lambda: run(main(OnlyExit())))
    step(lambda: run(main(Guard("a"))))


@topic.scenario("coro")
def async_with_exit_raises():
    class Failing(AsyncGuard):
        async def __aexit__(self, kind, exc, tb):
            await Pause("exiting")
            raise OSError("from the exit")

    async def main():
        try:
            async with Failing("a"):
                raise KeyError("from the block")
        except OSError as exc:
            return exc.__context__ is not None

    step(lambda: run(main()))


def managed():
    async def subject():
        async with AsyncGuard("a"):
            await Pause("block")
        print("  after")


# It is interrupted in each of the three places where it can be suspended.
def entering(subject, operation):
    g = subject()
    step(lambda: g.send(None))
    operation(g)
    repeat(lambda: g.send(None))


def in_block(subject, operation):
    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.send(None))
    operation(g)
    repeat(lambda: g.send(None))


def exiting(subject, operation):
    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.send(None))
    step(lambda: g.send(None))
    operation(g)
    repeat(lambda: g.send(None))


topic.matrix(
    kinds=["coro"],
    bodies=[managed],
    states=[entering, in_block, exiting],
    operations=common("throw_class", "close"),
)
