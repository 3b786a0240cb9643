"""The logic lines that a trace reports are those that real CPython 3.14.7 executed under gcov."""

import gc
import sys
import warnings
from pathlib import Path

import pytest

import vm
from internal.trace import c_lines, recording
from internal.xref.index import GENOBJECT, load_index
from tests.trace import matrix
from tests.trace.support import trace

HERE = Path(__file__).parent
SAMPLES = sorted((HERE / "samples").glob("*.py"))
ROWS = [row.split() for row in (HERE / "matrix.lines").read_text().splitlines()]
MATRIX = {name: set(map(int, lines)) for name, *lines in ROWS}

NOT_IN_THE_MATRIX = {
    294,  # PyGen_am_send, which only C code calls
    781,  # These two need an audit hook, which cannot be removed from the tests' process.
    800,
}


def logic_lines(events):
    passed = {line for file, _, line in c_lines(events) if file == GENOBJECT}
    return passed & load_index().logic_lines


def traced_lines(source):
    """The programs set hooks and filters, and leave garbage: all of that ends here."""
    hooks, unraisablehook = sys.get_asyncgen_hooks(), sys.unraisablehook
    try:
        with warnings.catch_warnings(), recording("lines") as events:
            vm.RunSource(source).clear()
            gc.collect()
    finally:
        sys.unraisablehook = unraisablehook
        sys.set_asyncgen_hooks(*hooks)
        sys.set_coroutine_origin_tracking_depth(0)
    return logic_lines(events)


@pytest.fixture
def quiet_collector():
    """What other tests have left is neither finalized in a recording nor searched each time."""
    gc.collect()
    gc.freeze()
    yield
    gc.unfreeze()


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.stem)
def test_sample(sample, tmp_path):
    _, events = trace(tmp_path, sample.read_text(), "--level", "lines")
    assert logic_lines(events) == set(map(int, sample.with_suffix(".lines").read_text().split()))


@pytest.mark.parametrize("kind", matrix.KINDS)
def test_matrix(kind, quiet_collector):
    programs = matrix.programs()
    names = [name for name in MATRIX if name.startswith(f"{kind}-")]
    differences = {name: traced_lines(programs[name]) ^ MATRIX[name] for name in names}
    assert names
    assert {name: lines for name, lines in differences.items() if lines} == {}


def test_the_matrix_reaches_the_logic_lines():
    assert load_index().logic_lines - set().union(*MATRIX.values()) == NOT_IN_THE_MATRIX
