"""The cases and the generated programs under hard conditions. `make stress` runs these.

It sets Python's development mode and its debug allocator, which turn a wrong reference count or a
write to freed memory into a crash.
"""

from pathlib import Path

import pytest

from tests.mirror.differential import harness
from tests.mirror.differential.kinds import KINDS
from tests.mirror.generated.campaign import for_each_program
from tests.slow.stress.conditions import eagerly, elsewhere
from tests.support.commands import ROOT, genmirror_run, python

pytestmark = pytest.mark.stress

CASES = sorted((ROOT / "tests/testdata/cases").glob("*.py"))
RUNNER = Path(__file__).with_name("conditions.py")
PAIRS = 180


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
@pytest.mark.parametrize("condition", ["eagerly", "elsewhere"])
def test_case(path, condition):
    got = genmirror_run(RUNNER, condition, path)
    if got[:2] != (0, path.with_suffix(".out").read_text()):
        # The condition changes what some print, as it does in CPython.
        assert got[:2] == python(RUNNER, condition, path)[:2]


@pytest.mark.parametrize("kind", KINDS)
def test_generated_programs_in_a_greenlet_in_a_thread(kind):
    for_each_program(kind, lambda *program: elsewhere(lambda: harness.assert_same(*program)), PAIRS)


@pytest.mark.parametrize("kind", KINDS)
def test_generated_programs_run_to_their_end_with_an_eager_collector(kind, monkeypatch):
    """Not compared, because cycles are then collected at different points on the two sides."""
    monkeypatch.setattr(harness, "COLLECTS", True)

    def check(source, *batch):
        for steps in batch:
            logs = []
            eagerly(
                lambda steps=steps, logs=logs: logs.extend(harness.observe(source, steps, True))
            )
            assert ">>> state(g)" in logs

    for_each_program(kind, check, PAIRS)
