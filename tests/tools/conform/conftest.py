import json
import subprocess
from functools import partial

import pytest

from genmirror.main import main
from internal.conform.diagnosis.coverage import find_coverage
from internal.conform.selection import select


@pytest.fixture(scope="session")
def coverage():
    """That of the scenarios that most tests use. `conform` adds any others."""
    return dict(find_coverage(select(["gen-*-suspended-*"], ["protocol"], []), 1))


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
    """Tracing a scenario gives the same every time, so each is traced once."""

    def find_once(scenarios, jobs):
        if missing := [scenario for scenario in scenarios if scenario.name not in coverage]:
            coverage.update(find_coverage(missing, jobs))
        return coverage

    monkeypatch.setattr("genmirror.conform.find_coverage", find_once)
    return partial(command, "conform")


@pytest.fixture(autouse=True)
def without_the_c(monkeypatch, tmp_path):
    monkeypatch.delenv("GENMIRROR_CPYTHON", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def without_probes(monkeypatch):
    """For a port that is CPython underneath, and so meets every need. Each probe is a process."""
    monkeypatch.setattr("genmirror.conform.find_unmet", lambda *arguments: [])


@pytest.fixture
def causes(conform):
    def run(against, *names):
        filters = [word for name in names for word in ("--name", name)]
        ran = conform("--against", against, *filters, "--format", "json")
        return json.loads(ran.stdout)["implementations"][0]["causes"]

    return run
