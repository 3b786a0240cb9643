"""`with` and `async with` in a frame that suspends: the methods, several items, each way out."""

import re

from internal.scenarios.helpers import AsyncGuard, Guard, Pause, run
from internal.scenarios.steps import repeat, step
from internal.scenarios.topic import FINISH, RESUME, Program, Topic, body_of, common, lines, name_of

topic = Topic("managers")


def with_and_async_with(function: Program) -> None:
    """A scenario as it is written, in a generator, and with `async with` in the other two kinds."""
    source = body_of(function)
    asynchronous = re.sub(r"^( +)with ", r"\1async with ", source, flags=re.MULTILINE)
    topic.add(f"with-{name_of(function)}", "gen", source)
    for kind in ("coro", "agen"):
        topic.add(f"async_with-{name_of(function)}", kind, asynchronous.replace("Guard", "AsyncGuard"))


@with_and_async_with
def ends():
    def subject():
        with Guard("a") as name:
            yield name
        print("  after")

    g = subject()
    repeat(g.send(None))


@with_and_async_with
def leaves_by_return():
    def subject():
        with Guard("a"):
            yield 1
            return "kept"

    g = subject()
    repeat(g.send(None))


@with_and_async_with
def leaves_by_break():
    def subject():
        for name in "ab":
            with Guard(name):
                yield 1
                break
        print("  after")

    g = subject()
    repeat(g.send(None))


@with_and_async_with
def leaves_by_continue():
    def subject():
        for name in "ab":
            with Guard(name):
                yield 1
                continue
            print("  never printed")

    g = subject()
    repeat(g.send(None))


@with_and_async_with
def leaves_by_an_error():
    def subject():
        with Guard("a"):
            yield 1
            raise KeyError("from the block")

    g = subject()
    repeat(g.send(None))


@with_and_async_with
def swallows_an_error():
    def subject():
        with Guard("a", True):
            yield 1
            raise KeyError("from the block")
        yield 2

    g = subject()
    repeat(g.send(None))


@with_and_async_with
def several_items():
    def subject():
        with Guard("a") as first, Guard(first + "b") as second:
            yield second

    g = subject()
    repeat(g.send(None))


@with_and_async_with
def inner_item_swallows():
    def subject():
        with Guard("a"), Guard("b", True):
            yield 1
            raise KeyError("from the block")

    g = subject()
    repeat(g.send(None))


@with_and_async_with
def second_item_fails():
    def fail():
        raise KeyError("from the item")

    def subject():
        with Guard("a"), fail():
            yield 1

    g = subject()
    repeat(g.send(None))


@with_and_async_with
def target_fails():
    def fail():
        raise KeyError("from the target")

    def subject():
        with Guard("a", True) as fail()[0]:
            print("  never printed")
        yield 1

    g = subject()
    repeat(g.send(None))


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
    repeat(g.send(None))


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

    step(run(main()))


@topic.scenario("gen")
def with_keeps_the_exit_that_it_found():
    def subject():
        with Guard("a"):
            yield 1

    g = subject()
    step(g.send(None))
    Guard.__exit__ = None
    step(g.send(None))


@topic.scenario("coro")
def async_with_keeps_the_exit_that_it_found():
    async def subject():
        async with AsyncGuard("a"):
            pass

    g = subject()
    step(g.send(None))
    AsyncGuard.__aexit__ = None
    repeat(g.send(None))


@topic.scenario("coro")
def async_with_looks_at_the_class():
    async def main():
        async with guard:
            pass

    guard = AsyncGuard("a")
    guard.__aenter__ = guard.__aexit__ = None
    step(run(main()))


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

    step(run(main(OnlyEnter())))
    step(run(main(OnlyExit())))
    step(run(main(Guard("a"))))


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

    step(run(main()))


def managed():
    async def subject():
        async with AsyncGuard("a"):
            await Pause("block")
        print("  after")


# It is interrupted in each of the three places where it can be suspended.
def entering(operation: str) -> str:
    return lines("g = subject()", RESUME, operation, FINISH)


def in_block(operation: str) -> str:
    return entering(f"{RESUME}\n{operation}")


def exiting(operation: str) -> str:
    return in_block(f"{RESUME}\n{operation}")


topic.matrix(
    kinds=["coro"],
    bodies=[managed],
    states=[entering, in_block, exiting],
    operations=common("throw_class", "close"),
)
