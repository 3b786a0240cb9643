import os

import pytest

from internal.conform.catalog import all_scenarios
from internal.conform.routes import find_routes


@pytest.fixture(scope="session")
def routes():
    return find_routes(all_scenarios(), os.process_cpu_count())


@pytest.fixture(autouse=True)
def without_the_c(monkeypatch, tmp_path):
    monkeypatch.delenv("GENMIRROR_CPYTHON", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
