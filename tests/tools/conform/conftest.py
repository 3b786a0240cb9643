import os
import subprocess
from functools import partial

import pytest

from genmirror.main import main
from internal.conform.diagnosis.coverage import find_coverage
from internal.scenarios.catalog import all_scenarios


@pytest.fixture(scope="session")
def coverage():
    return find_coverage(all_scenarios(), os.process_cpu_count())


@pytest.fixture
def command(capsys, monkeypatch):
    """Runs `genmirror` in this process, which saves starting one."""
    monkeypatch.setattr("genmirror.conform.exit_on_termination", lambda: None)
    monkeypatch.setattr("genmirror.diff.exit_on_termination", lambda: None)
    monkeypatch.setenv("PYTHONHASHSEED", "")  # `diff` sets it, and this has it put back
    monkeypatch.delenv("PYTHONHASHSEED")

    def run(*arguments):
        try:
            status = main([*map(str, arguments)])
        except SystemExit as exit:
            status = exit.code
        return subprocess.CompletedProcess(arguments, status, *capsys.readouterr())

    return run


@pytest.fixture
def conform(command, monkeypatch, coverage):
    """Tracing the scenarios is the same every time, so it is done once."""
    monkeypatch.setattr("genmirror.conform.find_coverage", lambda scenarios, jobs: coverage)
    return partial(command, "conform")


@pytest.fixture(autouse=True)
def without_the_c(monkeypatch, tmp_path):
    monkeypatch.delenv("GENMIRROR_CPYTHON", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def without_probes(monkeypatch):
    """For a port that is CPython underneath, and so meets every need. Each probe is a process."""
    monkeypatch.setattr("genmirror.conform.find_unmet", lambda *arguments: [])
