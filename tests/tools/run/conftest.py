from textwrap import dedent

import pytest

from tests.support.commands import genmirror_run, python


@pytest.fixture
def write(tmp_path):
    """Write a file beneath the folder that programs are run from."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
        return name

    return write


@pytest.fixture
def mirror(tmp_path):
    return lambda *args, **options: genmirror_run(*args, cwd=tmp_path, **options)


@pytest.fixture
def like_python(tmp_path):
    """Run a command line both ways, require the same outcome, and return it."""

    def like_python(*args, **options):
        expected = python(*args, cwd=tmp_path, **options)
        assert genmirror_run(*args, cwd=tmp_path, **options) == expected
        return expected

    return like_python
