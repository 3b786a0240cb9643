import shutil

import pytest

from tests.support.commands import GENMIRROR, outcome


@pytest.fixture(scope="session")
def written(tmp_path_factory):
    """A module as `genmirror port` writes it. Leave it as it is."""
    folder = tmp_path_factory.mktemp("port")
    ran = outcome(GENMIRROR, "port", "-o", folder)
    assert ran.status == 0, ran.stderr
    return folder


@pytest.fixture
def module(written, tmp_path):
    """A copy, to change."""
    return shutil.copytree(written, tmp_path / "module")
