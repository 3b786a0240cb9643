"""Whole programs: the examples, and one for each kind of bug that other implementations shipped."""

import re

import pytest

from tests.support.commands import ROOT, genmirror_run, python

NO_ESCAPES = r"genmirror: the VM ran [1-9]\d* frames? \(.*\)\ngenmirror: 0 escaped to the host\n"


def programs(folder):
    return pytest.mark.parametrize("path", sorted(folder.glob("*.py")), ids=lambda path: path.stem)


@programs(ROOT / "tests/testdata/cases")
def test_case_prints_what_cpython_printed(path):
    assert genmirror_run(path) == (0, path.with_suffix(".out").read_text(), "")


@programs(ROOT / "examples")
def test_example_prints_what_python_prints(path):
    status, stdout, stderr = genmirror_run("--stats", "--mirror", "asyncio", path)
    assert stdout
    assert (status, stdout, "") == python(path)
    assert re.fullmatch(NO_ESCAPES, stderr)
