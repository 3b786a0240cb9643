"""Audits every Go file under a directory."""

from pathlib import Path

from attrs import frozen

from internal.audit.verdicts import Finding, judge
from internal.errors import UsageError
from internal.gotree.port import read_port
from internal.xref.index import GENOBJECT, Index, Symbol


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
    c, port = index.files[GENOBJECT], read_port(root, index)
    if port.unreadable:
        raise UsageError(port.unreadable[0])
    files = []
    for go in port.files:
        if findings := tuple(judge(found, c) for found in go.citations if found.c_file == c.path):
            files.append(GoFile(go.path, go.name, go.source, findings))
    cited = {symbol for file in files for finding in file.findings for symbol in finding.named}
    uncited = tuple(function for function in index.functions if function not in cited)
    return Audit(tuple(files), port.files_read, uncited)
