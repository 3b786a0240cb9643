"""The delegates and managers of the programs that are compared with CPython.

This text runs on the mirror and on the Go interpreter, so it uses only what both have. Each first
runs its own `prelude.py`, which defines `log`, `stack`, `Noisy` and `item`.
"""

# ruff: noqa: F821
import sys
import types

PREFIXES = {"generator": "gi", "coroutine": "cr", "async_generator": "ag"}


def fail(error=OSError):
    raise error


def caught(error):
    """An exception that has a traceback."""
    try:
        raise error
    except BaseException as raised:
        return raised


def frame_of(gen):
    return getattr(gen, PREFIXES[type(gen).__name__] + "_frame")


class Await:
    """Awaits an iterator."""

    def __init__(self, iterator):
        self.iterators = [iterator]

    def __await__(self):
        return self.iterators.pop()


@types.coroutine
def pause(value="paused"):
    return (yield value)


def child(reaction="raise"):
    """Yields twice, and meets an exception as it is told to."""
    try:
        log("child got", (yield item("child 1")), sys.exception())
        yield "child 2"
    except BaseException as error:
        log("child caught", error)
        if reaction == "yield":
            yield item("child resists")
        elif reaction == "fail":
            raise OSError(item("child")) from None
        elif reaction == "raise":
            raise
    return "child", item("result")


async def async_child(reaction="raise"):
    return await Await(child(reaction))


async def ticks(count=2):
    try:
        for tick in range(count):
            await pause("before tick")
            yield item(tick)
    finally:
        log("ticks ended", sys.exception())


class Bare(Noisy):
    """An iterator with none of a generator's methods."""

    left = 2

    def __iter__(self):
        return self

    def __next__(self):
        self.left -= 1
        if self.left < 0:
            raise StopIteration(item("bare result"))
        return item("bare")


class Full(Bare):
    """An iterator with all of them. They return, or raise `error`."""

    def __init__(self, error=None):
        super().__init__()
        self.error = error

    def react(self, *call):
        log(*call, sys.exception(), stack())
        if self.error:
            raise self.error(item("error"))
        return item("full")

    def send(self, value):
        return self.react("send", value)

    def throw(self, *args):
        return self.react("throw", args)

    def close(self):
        return self.react("close")


class Trapped(Bare):
    """An iterator whose methods cannot be looked up."""

    send = throw = close = property(lambda _: fail())


class Manager(Noisy):
    """For `with` and `async with`. On exit it swallows, or raises `error`, if asked to."""

    def __init__(self, swallow=False, error=None):
        super().__init__()
        self.swallow, self.error = swallow, error

    def __enter__(self):
        return log("enter")

    def __exit__(self, kind, error, traceback):
        log("exit", kind, error, traceback and traceback.tb_lineno, sys.exception())
        return fail(self.error) if self.error else self.swallow

    async def __aenter__(self):
        await pause("entering")
        return self.__enter__()

    async def __aexit__(self, *details):
        await pause("leaving")
        return self.__exit__(*details)
