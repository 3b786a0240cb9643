"""What every compared program can use, besides `tests/support/cast.py`, which is run after this.

Both run on the same side as the program. A program also has `native`, which holds these same names,
always run by the host.
"""

import gc  # noqa: F401
import inspect
import sys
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


def item(value):
    """What the cast yields, returns or raises with."""
    return value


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


def generator_user(gen):
    return log((yield from gen))


async def coroutine_user(coroutine):
    return log(await coroutine)


async def async_generator_user(agen):
    return log([item async for item in agen])
