"""The C that a trace reports is the C that real CPython 3.14.7 executed under gcov."""

from pathlib import Path

import pytest

from tests.slow.trace import matrix
from tests.slow.trace.gcov import LINES, STATEMENTS, WITH_CODE, traced_here, traced_in_a_process
from tests.tools.trace.support import named

SAMPLES = sorted(Path(__file__).with_name("samples").glob("*.py"))

NOT_IN_THE_MATRIX = {
    "294",  # PyGen_am_send, which only C code calls
    "781",  # These two need an audit hook, which cannot be removed from the tests' process.
    "800",
}
DEALLOCATION = {("148",), ("149",)}
"""What gen_dealloc runs for a finished object. The host frees a cycle without calling ours."""


def frees_a_cycle(events):
    deallocations = [
        event for event in named(events, "c_line") if event["c_symbol"] == "gen_dealloc"
    ]
    freed = {event["object"] for event in named(events, "free")}
    return bool(freed - {event["object"] for event in deallocations})


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.stem)
def test_sample(sample):
    executed = set(zip(sample.with_suffix(".lines").read_text().split()))
    assert LINES.reported(LINES.lines, traced_in_a_process(sample.read_text())) == executed


@pytest.mark.parametrize("kind", matrix.KINDS)
@pytest.mark.parametrize("measure", [LINES, STATEMENTS], ids=["lines", "statements"])
def test_matrix(measure, kind, quiet_collector):
    programs, recorded, differences = matrix.programs(), measure.recorded(), {}
    with_code = recorded.pop(WITH_CODE)
    names = [name for name in recorded if name.startswith(f"{kind}-")]
    for name in names:
        events = traced_here(programs[name])
        real, traced = (
            measure.executed(with_code, recorded[name]),
            measure.reported(with_code, events),
        )
        allowed = DEALLOCATION if frees_a_cycle(events) else set()
        if different := traced - real | real - traced - allowed:
            differences[name] = different
    assert names
    assert differences == {}


def test_the_matrix_reaches_the_logic_lines():
    recorded = LINES.recorded()
    del recorded[WITH_CODE]
    assert LINES.lines - set().union(*recorded.values()) == NOT_IN_THE_MATRIX
