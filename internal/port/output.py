"""Writes the module's files, but never over one that the user has changed.

A list of checksums, kept in the directory, tells those from what an earlier run wrote. It is
written first, with both the old and the new checksum of each file that is about to change, so a run
that is stopped at any point can simply be repeated.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path

from attrs import frozen

from internal.errors import UsageError
from internal.files import DRAFTS, replace_file

CHECKSUMS = "genmirror.sum"
USERS_RECORDING = "replay/testdata/recorded-"
"""How the names of those start. They stay until the user deletes them."""
RUNTIME = ("objects/runtime.go", "vm/runtime.go")
INTERPRETER = "interpreter/"
"""This needs the runtime's files as they are written. So it is not added beside changed ones, nor
upgraded beside those of an earlier version."""

type Checksums = defaultdict[str, set[str]]


class Outdated(Exception):
    """Its arguments are Go files that the user has changed, and that the rest no longer fits."""


@frozen
class Written:
    count: int
    kept: list[str]
    """The files that are left as they are, because they have been changed."""
    set_aside: dict[str, str]
    """The new names of changed files that are no longer part of the module."""
    lacks_interpreter: bool


def write_module(root: Path, files: Mapping[str, str], force: bool) -> Written:
    try:
        return update(root, {path: text.encode() for path, text in files.items()}, force)
    except OSError as error:
        raise UsageError(f"cannot update {error.filename}: {error.strerror}") from None


def update(root: Path, files: dict[str, bytes], force: bool) -> Written:
    for path in (CHECKSUMS, *files):
        check_inside(root, path)
    known = read_checksums(root)
    stale = [p for p in known if p not in files and not p.startswith(USERS_RECORDING)]
    found = {path: checksum_of(root / path) for path in files}
    new = {path: checksum(content) for path, content in files.items()}
    kept = [p for p in files if not force and found[p] not in (None, new[p], *known[p])]
    written_before = (p for p in kept if p.endswith(".go") and p not in RUNTIME and known[p])
    if outdated := [path for path in written_before if new[path] not in known[path]]:
        raise Outdated(*outdated)
    is_there = (root / INTERPRETER).exists()
    unsuitable = any(p in kept and not (is_there and new[p] in known[p]) for p in RUNTIME)
    left_out = [path for path in (*files, *stale) if unsuitable and path.startswith(INTERPRETER)]
    wanted = [path for path in files if path not in kept and path not in left_out]
    stale = [path for path in stale if path not in left_out]

    for path in wanted:
        known[path].add(new[path])
    write_checksums(root, known)
    remove_drafts({(root / path).parent for path in wanted})
    for path in wanted:
        if found[path] != new[path]:
            replace_file(root / path, files[path])
        known[path] = {new[path]}
    set_aside = {path: name for path in stale if (name := retire(root, path, known.pop(path)))}
    write_checksums(root, known)
    return Written(len(wanted), kept, set_aside, bool(left_out))


def retire(root: Path, path: str, checksums: set[str]) -> str | None:
    """Take a file out of the module, where it would declare its names a second time.

    If it has been changed, it only gets a name that Go ignores, and this gives that name.
    """
    file = root / path
    if not (is_inside(file, root) and is_inside(file.parent, root) and file.is_file()):
        return None
    if checksum_of(file) in checksums:
        file.unlink()
        return None
    name = spare_name(root, path)
    file.rename(root / name)
    return name


def spare_name(root: Path, path: str) -> str:
    name = f"{path}.orig"
    while (root / name).exists(follow_symlinks=False):
        name += ".orig"
    return name


def remove_drafts(folders: Iterable[Path]) -> None:
    """A run that is killed can leave the copy that it was about to rename."""
    for folder in folders:
        for draft in folder.glob(DRAFTS):
            draft.unlink(missing_ok=True)


def read_checksums(root: Path) -> Checksums:
    known: Checksums = defaultdict(set)
    try:
        text = (root / CHECKSUMS).read_text(encoding="utf-8-sig", errors="replace")
    except FileNotFoundError:
        return known
    for digest, _, path in (line.partition("  ") for line in text.splitlines()):
        if path:
            known[path].add(digest)
    return known


def write_checksums(root: Path, known: Checksums) -> None:
    rows = (f"{digest}  {path}\n" for path in sorted(known) for digest in sorted(known[path]))
    replace_file(root / CHECKSUMS, "".join(rows).encode())


def checksum(content: bytes) -> str:
    """A checkout on Windows may change the line endings, which is no edit."""
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def checksum_of(path: Path) -> str | None:
    return checksum(path.read_bytes()) if path.exists() else None


def check_inside(root: Path, path: str) -> None:
    if not is_inside(root / path, root):
        raise UsageError(f"cannot write {root / path}: a symbolic link leads out of {root}")


def is_inside(path: Path, root: Path) -> bool:
    return path.resolve().is_relative_to(root.resolve())
