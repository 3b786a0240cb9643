"""What `@vm.Mirror` gives is typed as well as what it is given, under a user's `mypy --strict`."""

import re
import sys

from tests.support.commands import ROOT, outcome

PROGRAM = """
import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Coroutine, Generator, Iterator
from typing import Any, assert_type
import objects, vm

@vm.Mirror
def gen(start: int) -> Generator[int, str, float]:
    yield start
    return 1.0

@vm.Mirror
async def coro() -> float:
    return 1.0

@vm.Mirror
async def agen() -> AsyncGenerator[int, str]:
    yield 1

@vm.Mirror
def items() -> Iterator[bytes]:
    yield b""

@vm.Mirror
async def async_items() -> AsyncIterator[bytes]:
    yield b""

g, c, a = gen(1), coro(), agen()
assert_type(next(g), int)
assert_type(g.send("text"), int)
assert_type(g.close(), float | None)
assert_type((g.__name__, c.__qualname__, a.__name__), tuple[str, str, str])
assert_type((g.gi_running, c.cr_suspended, a.ag_running), tuple[bool, bool, bool])
assert_type(g.gi_frame_state, objects.FrameState)
assert_type(next(items()), bytes)
assert_type(asyncio.run(c), float)
still_generator: Generator[int, str, float] = g
still_coroutine: Coroutine[Any, Any, float] = c
still_async: AsyncGenerator[int, str] = a
without_arguments: objects.Generator = g
objects.GeneratorSend(g, None), objects.GeneratorClose(c)
objects.Generator.Finalize(g)

def delegate() -> Generator[int, str, None]:
    assert_type((yield from g), float)

async def use() -> None:
    assert_type(await c, float)
    assert_type(await a.asend("text"), int)
    assert_type(await anext(a), int)
    async for item in async_items():
        assert_type(item, bytes)

gen("text")  # wrong
g.send(1)  # wrong
g.close(1, 2)  # wrong
g.throw("text")  # wrong
g.gi_running = True  # wrong
c.close(1)  # wrong
next(c)  # wrong
_ = a.asend(1)  # wrong
a.send("text")  # wrong
wrong_yield: Generator[str, str, float] = g  # wrong
vm.GenSendEx("text", None, None, False)  # wrong
objects.vm_hooks.GenClose = vm.GenSendEx  # wrong
"""


def test_mypy_finds_exactly_the_wrong_lines():
    mypy = [sys.executable, "-m", "mypy", "--strict", "--config-file=", "--follow-imports=silent"]
    report = outcome(*mypy, "-c", PROGRAM, cwd=ROOT).stdout
    wrong = {n for n, line in enumerate(PROGRAM.split("\n"), 1) if line.endswith("# wrong")}
    assert set(map(int, re.findall(r"^<string>:(\d+): error", report, re.MULTILINE))) == wrong, (
        report
    )


def test_the_mirror_has_no_any():
    """So an opcode's `Exit` holds none, and nor does what `objects` needs from `vm`."""
    for path in [*ROOT.glob("objects/*.py"), *ROOT.glob("vm/*.py")]:
        assert not re.search(r"\bAny\b[^ ]|import .*\bAny\b|\bcast\(", path.read_text()), path
