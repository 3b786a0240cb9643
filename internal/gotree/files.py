"""Finds the Go files of a tree."""

from collections.abc import Callable, Iterator
from pathlib import Path

from internal.errors import UsageError

SKIPPED_DIRECTORIES = ("testdata", "vendor")


def go_files(root: Path, on_error: Callable[[OSError], None]) -> list[Path]:
    """Each file once, however many links lead to it. `root` may be one Go file."""
    if not root.exists():
        raise UsageError(f"{root} does not exist")
    candidates = walk(root, on_error) if root.is_dir() else [root]
    paths: dict[tuple[int, int], Path] = {}
    for path in sorted(candidates, key=lambda path: (path.is_symlink(), path)):
        if path.suffix == ".go" and path.is_file():
            status = path.stat()
            paths.setdefault((status.st_dev, status.st_ino), path)
    return sorted(paths.values())


def walk(root: Path, on_error: Callable[[OSError], None]) -> Iterator[Path]:
    """Skips the directories that `go build ./...` does."""
    for directory, subdirectories, names in root.walk(on_error=on_error):
        subdirectories[:] = [
            name
            for name in subdirectories
            if not name.startswith((".", "_")) and name not in SKIPPED_DIRECTORIES
        ]
        yield from (directory / name for name in names)
