import types


@types.coroutine
def pause():
    yield "to the loop"


async def items():
    await pause()
    yield "item"


a = items()
step = anext(a)
step.send(None)
next(step, None)
next(a.aclose(), None)
