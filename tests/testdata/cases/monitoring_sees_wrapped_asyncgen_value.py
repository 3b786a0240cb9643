"""A tool unwraps what an async generator yields, through the collector's view of the wrapper."""

import gc
import sys


async def numbers():
    yield 42


def on_yield(code, offset, value):
    print(type(value).__name__, gc.get_referents(value))


monitoring = sys.monitoring
monitoring.use_tool_id(3, "probe")
monitoring.register_callback(3, monitoring.events.PY_YIELD, on_yield)
monitoring.set_local_events(3, numbers.__code__, monitoring.events.PY_YIELD)
g = numbers()
try:
    g.asend(None).send(None)
except StopIteration as stop:
    print(stop.value)
