"""Coroutines and marked generators that are not mirrored, waiting for ones that are."""

import contextlib
import types


@types.coroutine
def pause():
    yield


async def work():
    await pause()
    return "done"


busy = work()
busy.send(None)
stack = contextlib.AsyncExitStack()
stack.push_async_callback(lambda: busy)
try:
    stack.aclose().send(None)
except RuntimeError as error:
    print(error)
print(next(busy.__await__(), "its own iterator is not refused"))

# Code that never passes through `exec` stands for a library's.
library = compile("def wait_for(c): return (yield from c)", "", "exec").co_consts[0]
waiting = types.coroutine(types.FunctionType(library, {}))(work())
try:
    while True:
        print(next(waiting))
except StopIteration as stop:
    print(stop.value)
