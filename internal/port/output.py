"""Writes the module's files, but never over one that the user has changed.

A list of checksums, kept in the directory, tells those from what an earlier run wrote.
"""

from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from internal.errors import UsageError
from internal.files import replace_file

CHECKSUMS = "genmirror.sum"
USERS_RECORDING = "replay/testdata/recorded-"
"""How the names of those start. They stay until the user deletes them."""


def write_module(root: Path, files: Mapping[str, str], force: bool) -> list[str]:
    """Gives the paths that were left as they are, because they have been changed."""
    written, kept = read_checksums(root), []
    try:
        for path, text in files.items():
            new, found = checksum(text.encode()), checksum_of(root / path)
            if found not in (None, new, written.get(path)) and not force:
                kept.append(path)
                continue
            if found != new:
                replace_file(root / path, text.encode())
            written[path] = new
        # A Go file that is no longer part of the module would declare its names a second time.
        for path in [p for p in written if p not in files and not p.startswith(USERS_RECORDING)]:
            if checksum_of(root / path) == written.pop(path) and is_inside(root / path, root):
                (root / path).unlink()
    except OSError as error:
        raise UsageError(f"cannot update {error.filename}: {error.strerror}") from None
    finally:
        listing = "".join(f"{written[path]}  {path}\n" for path in sorted(written))
        replace_file(root / CHECKSUMS, listing.encode())
    return kept


def read_checksums(root: Path) -> dict[str, str]:
    try:
        text = (root / CHECKSUMS).read_text(encoding="utf-8-sig", errors="replace")
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise UsageError(f"cannot read {root / CHECKSUMS}: {error.strerror}") from None
    rows = (line.partition("  ") for line in text.splitlines())
    return {path: digest for digest, _, path in rows if path}


def checksum(content: bytes) -> str:
    """A checkout on Windows may change the line endings, which is no edit."""
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def checksum_of(path: Path) -> str | None:
    return checksum(path.read_bytes()) if path.exists() else None


def is_inside(path: Path, root: Path) -> bool:
    return path.resolve().is_relative_to(root.resolve())
