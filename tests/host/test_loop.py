"""Details of the eval loop that a program can see, each compared with CPython."""

import pytest

from tests.support.commands import genmirror_run, python

PROGRAMS = {
    "a loop specializes afresh after a tool has watched it": """
        import sys
        tools, offsets = sys.monitoring, []
        def inner():
            yield 1 / 0
        def outer():
            try:
                for n in inner():
                    yield n
            except ZeroDivisionError:
                pass
        def note(code, offset, error):
            if code is outer.__code__:
                offsets.append(offset)
        tools.use_tool_id(2, "test")
        tools.register_callback(2, tools.events.RAISE, note)
        for extra in 0, 0, 0, tools.events.LINE | tools.events.BRANCH_LEFT, 0:
            tools.set_events(2, tools.events.RAISE | extra)
            list(outer())
        print(offsets[-1] - offsets[2])
    """,
    "a misused method names its own class": """
        def g():
            True.bit_length((yield))
        next(running := g())
        try:
            next(running)
        except TypeError as error:
            print(str(error).partition(".")[0])
    """,
    "keyword arguments are freed in CPython's order": """
        freed = []
        class Loud(int):
            def __del__(self):
                freed.append(int(self))
        class Callable:
            def __call__(self, **keywords): ...
        def g():
            yield Callable()(a=Loud(1), b=Loud(2))
        next(g())
        print(*freed)
    """,
    "a string is extended in place": """
        def g(text):
            for _ in range(1000):
                before = id(text)
                text += "a"
                yield id(text) == before
        print(any(g("")))
    """,
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_like_cpython(name):
    expected = python("-c", PROGRAMS[name])
    assert (expected.status, bool(expected.stdout)) == (0, True)
    assert genmirror_run("-c", PROGRAMS[name]) == expected
