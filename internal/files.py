"""Replaces a file so that a failure loses nothing, and finds the folder for the tools' cache."""

import errno
import os
import shutil
import stat
from pathlib import Path

from internal.errors import UsageError

ANY_WRITE_PERMISSION = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
DRAFTS = ".genmirror-*.tmp"
"""The names of files that are still being written."""


def user_cache() -> Path:
    """Where the tools keep what they have fetched or built."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "genmirror")


def replace_file(path: Path, content: bytes) -> None:
    """Give a file new content, or raise `UsageError` and leave the old.

    Nothing else about an existing file changes: its owner, its permissions and the links to it.
    A read-only file is refused, even to root. Missing directories are made.
    """
    try:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            swap_in(path.resolve(), content)
        elif not path.is_file():
            path.write_bytes(content)  # A device or a pipe, such as /dev/stdout.
        elif is_read_only(path):
            raise PermissionError(errno.EACCES, "it is read-only")
        elif path.stat().st_nlink > 1:
            overwrite(path, content)  # A rename would leave its hard links with the old content.
        else:
            try:
                swap_in(path.resolve(), content)
            except PermissionError:  # The file is another user's, or its directory is read-only.
                overwrite(path, content)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


def is_read_only(path: Path) -> bool:
    return not (path.stat().st_mode & ANY_WRITE_PERMISSION and os.access(path, os.W_OK))


def swap_in(target: Path, content: bytes) -> None:
    """Rename a finished copy over the file, so that a reader or a crash never finds half of it."""
    draft = target.with_name(DRAFTS.replace("*", os.urandom(6).hex()))
    try:
        with draft.open("xb") as file:
            if target.exists():
                copy_attributes(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        if draft.exists():
            draft.unlink()


def copy_attributes(original: Path, draft: Path) -> None:
    """Copy the owner, permissions and extended attributes. A later write updates the time."""
    old, new = original.stat(), draft.stat()
    if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
        shutil.chown(draft, old.st_uid, old.st_gid)
    shutil.copystat(original, draft)


def overwrite(path: Path, content: bytes) -> None:
    """Write in place, and put the old content back if that fails."""
    old = path.read_bytes()
    try:
        write_over(path, content)
    except BaseException:
        write_over(path, old)
        raise


def write_over(path: Path, content: bytes) -> None:
    """Shorten the file last, so that on a full disk the old content still has its space."""
    with path.open("r+b") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
        file.truncate()
