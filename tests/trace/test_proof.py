"""The logic lines that a trace reports are those that real CPython 3.14.7 executed under gcov."""

from pathlib import Path

import pytest

from tests.trace import matrix
from tests.trace.gcov import LINES, logic_lines, traced_here, traced_in_a_process

SAMPLES = sorted(Path(__file__).with_name("samples").glob("*.py"))
ROWS = [row.split() for row in LINES.read_text().splitlines()]
MATRIX = {name: set(lines) for name, *lines in ROWS}

NOT_IN_THE_MATRIX = {
    "294",  # PyGen_am_send, which only C code calls
    "781",  # These two need an audit hook, which cannot be removed from the tests' process.
    "800",
}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.stem)
def test_sample(sample):
    executed = set(sample.with_suffix(".lines").read_text().split())
    assert traced_in_a_process(sample.read_text()) & logic_lines() == executed


@pytest.mark.parametrize("kind", matrix.KINDS)
def test_matrix(kind, quiet_collector):
    programs = matrix.programs()
    names = [name for name in MATRIX if name.startswith(f"{kind}-")]
    differences = {
        name: traced_here(programs[name]) & logic_lines() ^ MATRIX[name] for name in names
    }
    assert names
    assert {name: lines for name, lines in differences.items() if lines} == {}


def test_the_matrix_reaches_the_logic_lines():
    assert logic_lines() - set().union(*MATRIX.values()) == NOT_IN_THE_MATRIX
