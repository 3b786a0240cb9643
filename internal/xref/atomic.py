"""Replaces a file so that a reader, or a crash, finds either the old bytes or the new."""

import os
import shutil
from pathlib import Path

from internal.errors import UsageError


def replace_file(path: Path, content: bytes) -> None:
    """An existing file keeps its permissions, and a symbolic link stays one."""
    target = path.resolve()
    draft = target.with_name(f".genmirror-{os.getpid()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
