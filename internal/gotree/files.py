"""Finds and reads the Go files of a tree."""

import stat
from collections.abc import Iterator
from pathlib import Path

from internal.errors import UsageError

IGNORED_PREFIXES = (".", "_")
SKIPPED_DIRECTORIES = ("testdata", "vendor")


def read_sources(root: Path) -> tuple[dict[Path, bytes], list[str]]:
    """The content of each Go file, and a message for each file or directory that cannot be read.

    A file is read once, however many links lead to it. `root` may be one Go file.
    """
    errors: list[OSError] = []
    sources: dict[Path, bytes] = {}
    seen: set[object] = set()
    candidates = walk(root, errors) if root.is_dir() else [root]
    for path in sorted(candidates, key=lambda path: (path.is_symlink(), path)):
        try:
            status = path.stat()
            identity = (status.st_dev, status.st_ino) if status.st_nlink > 1 else path.resolve()
            if path.suffix == ".go" and stat.S_ISREG(status.st_mode) and identity not in seen:
                seen.add(identity)
                sources[path] = path.read_bytes()
        except FileNotFoundError:
            if path == root:
                raise UsageError(f"{root} does not exist") from None
        except OSError as error:
            errors.append(error)
    messages = [f"cannot read {error.filename}: {error.strerror}" for error in errors]
    if not sources:
        no_go = f"{root} has no Go files" if root.is_dir() else f"{root} is not a Go file"
        raise UsageError(messages[0] if messages else no_go)
    return dict(sorted(sources.items())), messages


def walk(root: Path, errors: list[OSError]) -> Iterator[Path]:
    """Skips what `go build ./...` does."""
    for directory, subdirectories, names in root.walk(on_error=errors.append):
        subdirectories[:] = [
            name
            for name in subdirectories
            if not name.startswith(IGNORED_PREFIXES) and name not in SKIPPED_DIRECTORIES
        ]
        for name in names:
            if name.endswith(".go") and not name.startswith(IGNORED_PREFIXES):
                yield directory / name
