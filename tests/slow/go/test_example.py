"""The Go example, whose bodies run on goroutines, does what CPython does."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.support.commands import outcome

HERE = Path(__file__).with_name("example")


def on_cpython(*args):
    ran = outcome(sys.executable, HERE / "program.py", *args)
    assert (ran.status, ran.stderr) == (0, "")
    return ran.stdout


def test_it_prints_what_cpython_prints(go, written):
    assert go(written, "go", "run", "./example").stdout == on_cpython()


def test_every_three_steps_do_as_on_cpython_and_leave_no_goroutine(go, module):
    shutil.copy(HERE / "sequences_test.go", module / "example")
    ran = go(module / "example", "go", "test", "-tags=pydebug", "-run", "TestSequences")
    printed, _, _ = ran.stdout.partition("PASS\n")
    assert printed == on_cpython("sequences")
    assert ran.returncode == 0


@pytest.mark.parametrize("tags", ["", "pydebug"])
def test_casts_traversals_ordinary_frames_and_invariants(go, module, tags):
    shutil.copy(HERE / "objects_test.go", module / "example")
    ran = go(module, "go", "test", f"-tags={tags}", "./example")
    assert ran.returncode == 0, ran.stdout


def test_it_has_no_data_race(go, written, monkeypatch):
    if not shutil.which("gcc"):
        assert os.environ.get("GENMIRROR_REQUIRE_GO") != "1", "go test -race needs gcc"
        pytest.skip("go test -race needs gcc")
    monkeypatch.setenv("CC", "gcc")
    monkeypatch.setenv("CGO_ENABLED", "1")
    ran = go(written, "go", "test", "-race", "-count=5", "./example")
    assert ran.returncode == 0, ran.stdout
