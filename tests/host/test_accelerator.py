"""The accelerator changes nothing but the speed. `make stress` runs far more with it always on."""

import pytest

import vm
from tests.mirror.differential.harness import assert_same
from tests.mirror.differential.language import SECTIONS, programs
from tests.support.commands import genmirror_run, python
from vm.interpreter import accelerator
from vm.interpreter.program import program_of


@pytest.mark.parametrize("title", SECTIONS)
def test_the_language_from_the_first_run(title, monkeypatch):
    monkeypatch.setattr(accelerator, "first_heat", 1)
    # The comment makes the program a new one, which has not been decoded already.
    assert_same(f"{next(programs(title))}# accelerated", ["g = f()", "drive(g)", "drive(f(), 1)"])


@pytest.mark.parametrize(("heat", "has_blocks"), [(0, False), (1, True), (50, True), (500, False)])
def test_code_gets_blocks_once_it_is_hot(heat, has_blocks, monkeypatch):
    monkeypatch.setattr(accelerator, "first_heat", heat)
    squares = vm.RunSource("def squares():\n    for n in range(99): yield n * n")["squares"]
    assert list(squares()) == [n * n for n in range(99)]
    assert any(i.block for i in program_of(squares.__code__).instructions) is has_blocks


def test_a_debugger_can_start_in_hot_code():
    program = """
        import sys
        lines = []
        def trace(frame, event, arg):
            lines.append(frame.f_lineno - frame.f_code.co_firstlineno)
            return trace
        def start(n):
            if n == 999:
                sys._getframe(1).f_trace = trace
                sys.settrace(trace)
        def g():
            for n in range(1000):
                start(n)
                n += 1
                yield n
        print(sum(g()), lines[:2])
    """
    assert genmirror_run("-c", program).stdout == "500500 [3, 4]\n"


def test_a_tool_can_ask_for_local_events_in_hot_code():
    program = """
        import sys
        tools = sys.monitoring
        tools.use_tool_id(2, "test")
        tools.register_callback(2, tools.events.LINE, lambda code, line: print(line))
        def g():
            for n in range(1000):
                start(n)
                n += 1
            yield
        def start(n):
            if n == 998:
                tools.set_local_events(2, g.__code__, tools.events.LINE)
        next(g())
    """
    assert genmirror_run("-c", program) == python("-c", program)


@pytest.mark.parametrize("end", ["next(g)", "g.throw(KeyError)", "g.close()"])
@pytest.mark.parametrize("body", ["yield; fail()", "yield from child(); fail()"])
def test_a_frame_that_fails_in_hot_code_stays_where_it_failed(body, end, monkeypatch):
    monkeypatch.setattr(accelerator, "first_heat", 1)
    steps = ["g = f(); next(g); frame = g.gi_frame", end, end, "frame.f_lineno, frame.f_lasti"]
    assert_same(f"def f():\n    {body}  # accelerated", steps)


def test_a_wrong_setting_is_named():
    status, _, stderr = genmirror_run("-c", "pass", env={"GENMIRROR_ACCELERATE": "yes"})
    assert (status, stderr) == (
        2,
        "genmirror: GENMIRROR_ACCELERATE must be 'always' or 'never', not 'yes'\n",
    )
