"""Where the mirror differs from the C on purpose. `xref prove` lists the same cases."""

import sys
from ast import PyCF_ALLOW_TOP_LEVEL_AWAIT
from types import FunctionType

import pytest

import vm


class Delegate:
    def __iter__(self):
        return self

    __await__ = __iter__

    def __next__(self):
        return 1

    def close(self):
        raise KeyError("from the delegate")


TOP_LEVEL = compile("await Delegate()", "<top level>", "exec", PyCF_ALLOW_TOP_LEVEL_AWAIT)


@pytest.mark.parametrize(
    "function",
    [lambda: (yield from Delegate()), FunctionType(TOP_LEVEL, {"Delegate": Delegate})],
    ids=["lambda", "top-level await"],
)
def test_close_raises_the_delegates_error_where_no_handler_covers_the_body(function):
    gen = vm.Mirror(FunctionType(function.__code__, function.__globals__))()
    assert gen.send(None) == 1
    with pytest.raises(KeyError, match="from the delegate"):
        gen.close()
    assert gen.close() is None


def test_a_frame_that_is_running_its_resume_cannot_be_closed():
    @vm.Mirror
    def function():
        yield 1
        yield 2

    def close(code, offset):
        with pytest.raises(ValueError, match="generator already executing"):
            gen.close()
        refused.append(offset)

    gen, refused, monitoring = function(), [], sys.monitoring
    assert next(gen) == 1
    monitoring.use_tool_id(4, "close")
    try:
        monitoring.register_callback(4, monitoring.events.PY_RESUME, close)
        monitoring.set_events(4, monitoring.events.PY_RESUME)
        value = next(gen)
    finally:
        monitoring.free_tool_id(4)
    assert (value, len(refused)) == (2, 1)
