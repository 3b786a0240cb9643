import shutil

import pytest

from tests.slow.go.interpreter.harness import build_tests

SUPPORT_FILE = "tests/slow/go/interpreter/support/mistakes_test.go"


@pytest.fixture(scope="session")
def tests(go, written, tmp_path_factory, pytestconfig):
    """The interpreter's tests as a program, with one more that makes mistakes on purpose."""
    module = shutil.copytree(written, tmp_path_factory.mktemp("interpreter") / "module")
    shutil.copy(pytestconfig.rootpath / SUPPORT_FILE, module / "interpreter")
    return build_tests(module)
