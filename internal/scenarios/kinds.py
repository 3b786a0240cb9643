"""Turning a scenario, written once for a generator called `g`, into a program for each kind."""

import re
from collections.abc import Callable

ROLE_BLOCK = re.compile(r"^( *)def (?:subject|middle|inner)\(.*\n(?:\1 .*\n)+", re.MULTILINE)


def made_async(function: str) -> str:
    return function.replace("def ", "async def ", 1)


def as_generator(source: str) -> str:
    return source


def with_awaits(source: str) -> str:
    """Make coroutines of `subject`, `middle` and `inner`."""

    def convert(function: re.Match[str]) -> str:
        text = function[0].replace("yield from ", "await ")
        text = re.sub(r"yield (\w+)", r"await Pause(\1)", text)
        if re.search(r"(?<![\w'\"])yield\b", text):
            raise ValueError(f"a coroutine can be made only from `yield NAME`:\n{function[0]}")
        return made_async(text)

    return ROLE_BLOCK.sub(convert, source)


def as_coroutine(source: str) -> str:
    source = source.replace("next(g)", "next(g.__await__())")
    return with_awaits(source).replace("gi_yieldfrom", "cr_await").replace("gi_", "cr_")


def as_wrapper(source: str) -> str:
    """A coroutine, seen through the iterator that its `__await__` returns."""
    return with_awaits(source).replace("g = subject()", "g = subject().__await__()")


def as_async_generator(source: str) -> str:
    """Each call of a method becomes its asynchronous twin, run to completion."""
    source = ROLE_BLOCK.sub(lambda f: made_async(re.sub(r"return .*", "return", f[0])), source)
    source = re.sub(r"\bg\.(send|throw|close)(\(.*\))$", r"run(g.a\1\2)", source, flags=re.M)
    source = source.replace("(next(g))\n", "(run(g.__anext__()))\n")
    return source.replace("gi_yieldfrom", "ag_await").replace("gi_", "ag_")


KINDS: dict[str, Callable[[str], str]] = {
    "gen": as_generator,
    "coro": as_coroutine,
    "wrapper": as_wrapper,
    "agen": as_async_generator,
}
