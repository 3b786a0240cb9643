"""Libraries name a task after the callable that they were given."""


def g():
    yield


async def a():
    yield


for method in g().send, g().close, a().aclose, a().asend:
    print(getattr(method, "__module__", None), method.__qualname__)
