import shutil

import pytest

from internal.port.run import QUICK_TAG
from tests.slow.go.interpreter.harness import build_tests

SUPPORT_FILE = "tests/slow/go/interpreter/support/mistakes_test.go"


@pytest.fixture(scope="session")
def tests(go, written, tmp_path_factory, pytestconfig):
    """The interpreter's tests as a program, with one more that makes mistakes on purpose."""
    module = shutil.copytree(written, tmp_path_factory.mktemp("interpreter") / "module")
    shutil.copy(pytestconfig.rootpath / SUPPORT_FILE, module / "interpreter")
    return build_tests(module)


@pytest.fixture(scope="session", params=["checking", "quick"])
def either_build(request, tests):
    """Only the quick build reuses freed objects, and only the other checks the counts."""
    return tests if request.param == "checking" else build_tests(tests.parent, QUICK_TAG)
