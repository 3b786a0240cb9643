import pytest

from genmirror.main import main
from tests.tools.xref import placeholder


@pytest.fixture(autouse=True)
def no_c_at_hand(monkeypatch, tmp_path):
    monkeypatch.delenv("GENMIRROR_CPYTHON", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.delenv("FORCE_COLOR", raising=False)


@pytest.fixture
def checkout(tmp_path):
    """A folder that passes for the pinned CPython."""
    with placeholder.pinned(tmp_path) as directory:
        yield directory


@pytest.fixture
def xref(capsys):
    """Run `genmirror xref ...`, and return its status, output and errors."""

    def run(*arguments):
        try:
            status = main(["xref", *map(str, arguments)])
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return run
