"""Writing a file changes its content and nothing else, or changes nothing."""

import os

import pytest

from internal.errors import UsageError
from internal.files import replace_file

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX's permissions or files")
pytestmark = pytest.mark.windows


@pytest.fixture
def path(tmp_path):
    (tmp_path / "file").write_bytes(b"the old content")
    return tmp_path / "file"


def test_a_new_file_gets_its_directories_and_the_very_bytes(tmp_path):
    replace_file(tmp_path / "a/b/file", b"1\n2\r\n")
    assert (tmp_path / "a/b/file").read_bytes() == b"1\n2\r\n"
    assert os.listdir(tmp_path / "a/b") == ["file"]


@posix
def test_permissions_and_a_symbolic_link_are_kept(path):
    path.chmod(0o750)
    link = path.with_name("link")
    link.symlink_to(path)
    replace_file(link, b"new")
    assert link.is_symlink() and path.read_bytes() == b"new"
    assert path.stat().st_mode & 0o777 == 0o750


@pytest.mark.skipif(
    os.name != "posix" or os.geteuid() != 0, reason="only root can give a file away"
)
def test_the_owner_is_kept(path):
    os.chown(path, 1234, 5678)
    replace_file(path, b"new")
    assert (path.stat().st_uid, path.stat().st_gid, path.read_bytes()) == (1234, 5678, b"new")


def test_a_hard_link_is_kept(path):
    other = path.with_name("other")
    other.hardlink_to(path)
    replace_file(path, b"new")
    assert other.read_bytes() == b"new"


def test_a_read_only_file_is_refused(path):
    path.chmod(0o444)
    with pytest.raises(UsageError, match="file: it is read-only"):
        replace_file(path, b"new")
    assert path.read_bytes() == b"the old content"


@pytest.mark.parametrize("names", [["file"], ["file", "other"]])
def test_a_full_disk_leaves_the_old_content(path, names, monkeypatch):
    def fail_once(_):
        monkeypatch.undo()
        raise OSError(28, "No space left on device")

    for name in names[1:]:
        path.with_name(name).hardlink_to(path)
    monkeypatch.setattr(os, "fsync", fail_once)
    with pytest.raises(UsageError, match="file: No space left on device"):
        replace_file(path, b"new content, which is longer than the old")
    assert path.read_bytes() == b"the old content" and sorted(os.listdir(path.parent)) == names


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        replace_file(tmp_path / "pipe", b"new")
        assert reader.read() == b"new"
