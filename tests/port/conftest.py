import os
import shutil
import subprocess

import pytest

from tests.run.commands import GENMIRROR, outcome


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


@pytest.fixture(scope="session")
def go():
    """Runs a Go tool in a folder, with no network."""
    if not shutil.which("go"):
        assert os.environ.get("GENMIRROR_REQUIRE_GO") != "1", "there is no go on PATH"
        pytest.skip("there is no go on PATH")

    def run(folder, *command):
        settings = {"GOPROXY": "off", "GOTOOLCHAIN": "local"}
        return subprocess.run(
            command,
            cwd=folder,
            env=os.environ | settings,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    return run
