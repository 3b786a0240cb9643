"""`make conformance` can fail."""

import pytest

from tests.slow.cpython.suites import SUITES, expected_failures, find_package, judge, run_suite

SUITE = "test.test_generators"
SOURCE = """
import types, unittest
class T(unittest.TestCase):
    def test_passes(self):
        self.assertEqual([*(n for n in "a")], ["a"])
    def test_fails(self):
        self.fail()
    def test_escapes(self):
        next(types.FunctionType(compile("def g(): yield", "f", "exec").co_consts[0], {})())
"""


def test_each_kind_of_problem_is_reported(tmp_path):
    package = tmp_path / "Lib" / "test"
    package.mkdir(parents=True)
    (package / "__init__.py").touch()
    (package / "test_generators.py").write_text(SOURCE)
    assert find_package(tmp_path) == find_package(package) == package
    log = run_suite(package, SUITE)
    assert judge(SUITE, log, {f"{SUITE}.T.test_passes"}) == (
        "2 of 3 pass, 0 skipped, 1 frames on the VM",
        [
            f"failed: {SUITE}.T.test_fails",
            f"passed, but is listed as failing: {SUITE}.T.test_passes",
            "escaped to the host: g (f:1)",
        ],
    )
    assert judge(SUITE, log, {f"{SUITE}.T.test_fails"})[1] == ["escaped to the host: g (f:1)"]
    assert judge(SUITE, "Segmentation fault", set())[1] == ["no test ran on the VM"]


def test_a_wrong_folder_is_named(tmp_path):
    with pytest.raises(SystemExit, match="neither a CPython checkout nor its test package"):
        find_package(tmp_path)


def test_every_expected_failure_is_in_a_suite_that_runs():
    assert all(test.startswith(tuple(SUITES)) for test in expected_failures())
