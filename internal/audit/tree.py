"""Audits every Go file under a directory."""

from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from attrs import frozen

from internal.audit.citations import find_citations
from internal.audit.verdicts import Finding, judge
from internal.errors import UsageError
from internal.xref.index import GENOBJECT, Index, Symbol

SKIPPED_DIRECTORIES = ("testdata", "vendor")


@frozen
class GoFile:
    path: Path
    name: str
    """Its path within the tree."""
    source: bytes
    findings: tuple[Finding, ...]


@frozen
class Audit:
    files: tuple[GoFile, ...]
    """Those that cite genobject.c."""
    files_read: int
    uncited: tuple[Symbol, ...]
    """The C functions that no citation names. A line alone is too often stale to count."""

    @property
    def findings(self) -> list[tuple[GoFile, Finding]]:
        return [(file, finding) for file in self.files for finding in file.findings]

    @property
    def wrong(self) -> list[tuple[GoFile, Finding]]:
        return [(file, finding) for file, finding in self.findings if finding.verdict.is_wrong]


def audit(root: Path, index: Index) -> Audit:
    c, paths = index.files[GENOBJECT], go_files(root)
    files = []
    for path in paths:
        source = read(path)
        if findings := tuple(judge(found, c) for found in find_citations(source, c.symbols)):
            name = path.name if path == root else path.relative_to(root).as_posix()
            files.append(GoFile(path, name, source, findings))
    cited = {symbol for file in files for finding in file.findings for symbol in finding.named}
    uncited = tuple(function for function in index.functions if function not in cited)
    return Audit(tuple(files), len(paths), uncited)


def go_files(root: Path) -> list[Path]:
    """Each file once, however many links lead to it."""
    if not root.exists():
        raise UsageError(f"{root} does not exist")
    candidates = walk(root) if root.is_dir() else [root]
    paths: dict[Path, Path] = {}
    for path in sorted(candidates, key=lambda path: (path.is_symlink(), path)):
        if path.suffix == ".go" and path.is_file():
            paths.setdefault(path.resolve(), path)
    if not paths:
        raise UsageError(f"{root} has no Go files" if root.is_dir() else f"{root} is not a Go file")
    return sorted(paths.values())


def walk(root: Path) -> Iterator[Path]:
    """Skips the directories that `go build ./...` does."""
    for directory, subdirectories, names in root.walk(on_error=unreadable):
        subdirectories[:] = [
            name
            for name in subdirectories
            if not name.startswith((".", "_")) and name not in SKIPPED_DIRECTORIES
        ]
        yield from (directory / name for name in names)


def read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        unreadable(error)


def unreadable(error: OSError) -> NoReturn:
    raise UsageError(f"cannot read {error.filename}: {error.strerror}") from None
