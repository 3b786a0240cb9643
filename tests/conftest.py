import gc
import os
import shutil
import subprocess

import pytest


@pytest.fixture(scope="module")
def quiet_collector():
    """A recording collects garbage. What other tests have left is then not searched each time."""
    gc.collect()
    gc.freeze()
    yield
    gc.unfreeze()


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
