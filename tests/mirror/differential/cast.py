"""What every compared program can use. It runs on the same side as the program.

A program also has `native`, which holds these same names, always run by the host.
"""

import gc  # noqa: F401
import inspect
import sys
import types
import warnings  # noqa: F401
import weakref  # noqa: F401

from tests.mirror.differential.harness import (  # noqa: F401
    describe,
    log,
    monitored,
    state,
    step,
    top_level,
    traced,
)


class Noisy:
    """Logs when it is freed."""

    def __init__(self, name="noisy"):
        self.name = name

    def __repr__(self):
        return f"Noisy({self.name!r})"

    def __del__(self):
        log("freed", self.name)


def fail(error=OSError):
    raise error


def caught(error):
    """An exception that has a traceback."""
    try:
        raise error
    except BaseException as raised:
        return raised


def handling(text):
    """Run a step from inside an `except` block."""
    try:
        raise LookupError("the caller's")
    except LookupError:
        step(text)


def having(**members):
    """An instance of a new class with these members."""
    return type("Custom", (), members)()


def stack():
    """The program's frames, innermost first."""
    frames, frame = [], sys._getframe(1)
    while frame is not None and frame.f_code.co_name != "observe":
        frames.append((frame.f_code.co_name, frame.f_lineno))
        frame = frame.f_back
    return frames


def frame_of(gen):
    prefixes = {"generator": "gi", "coroutine": "cr", "async_generator": "ag"}
    return getattr(gen, f"{prefixes[type(gen).__name__]}_frame")


def inspect_frame(frame):
    """What a debugger could read from a frame object."""
    back = frame.f_back and frame.f_back.f_code.co_name
    return frame.f_lineno, frame.f_lasti, dict(frame.f_locals), back, frame.f_generator


def attempt(iterator):
    """What an iterator yields, or the error that stops it."""
    try:
        return list(iterator)
    except Exception as error:
        return describe(error)


def drive(gen, throw_at=None, drop_at=200):
    """Send None, 1, 2... until the end. At a given count, throw instead, or give up."""
    awaitable = None
    for count in range(drop_at):
        if inspect.isasyncgen(gen) and gen.ag_await is None:
            awaitable = gen.asend(None)
        try:
            driver = awaitable or gen
            log(driver.throw(EOFError) if count == throw_at else driver.send(count or None))
        except StopIteration as stop:
            if awaitable is None:
                raise
            log(stop.value)
        log(state(gen))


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
        log("child got", (yield "child 1"), sys.exception())
        yield "child 2"
    except BaseException as error:
        log("child caught", error)
        if reaction == "yield":
            yield "child resists"
        elif reaction == "fail":
            raise OSError("child") from None
        elif reaction == "raise":
            raise
    return "child", "result"


async def async_child(reaction="raise"):
    return await Await(child(reaction))


async def ticks(count=2):
    try:
        for tick in range(count):
            await pause("before tick")
            yield tick
    finally:
        log("ticks ended", sys.exception())


def generator_user(gen):
    return log((yield from gen))


async def coroutine_user(coroutine):
    return log(await coroutine)


async def async_generator_user(agen):
    return log([item async for item in agen])


class Bare:
    """An iterator with none of a generator's methods."""

    left = 2

    def __iter__(self):
        return self

    def __next__(self):
        self.left -= 1
        if self.left < 0:
            raise StopIteration("bare result")
        return "bare"

    def __del__(self):
        log("delegate freed")


class Full(Bare):
    """An iterator with all of them. They return, or raise `error`."""

    def __init__(self, error=None):
        self.error = error

    def react(self, *call):
        log(*call, sys.exception(), stack())
        if self.error:
            raise self.error()
        return "full"

    def send(self, value):
        return self.react("send", value)

    def throw(self, *args):
        return self.react("throw", args)

    def close(self):
        return self.react("close")


class Trapped(Bare):
    """An iterator whose methods cannot be looked up."""

    send = throw = close = property(lambda _: fail())


class Manager:
    """For `with` and `async with`. On exit it swallows, or raises `error`, if asked to."""

    def __init__(self, swallow=False, error=None):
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
