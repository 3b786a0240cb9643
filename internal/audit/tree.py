"""Audits every Go file under a directory."""

from pathlib import Path

from attrs import frozen

from internal.audit.statements import Gap, StrayAnchor, gaps, stray_anchors
from internal.audit.uncited import Uncited, uncited
from internal.audit.verdicts import Judgement, judge
from internal.gotree.citations import Citation
from internal.gotree.port import Port, read_port
from internal.gotree.source import GoFile
from internal.mirror.table import Table


@frozen
class Finding:
    file: GoFile
    citation: Citation
    judgement: Judgement


@frozen
class Audit:
    port: Port
    findings: tuple[Finding, ...]
    """One for each citation, right or wrong."""
    stray_anchors: tuple[StrayAnchor, ...]
    gaps: tuple[Gap, ...]
    uncited: tuple[Uncited, ...]
    fixed: frozenset[GoFile] = frozenset()
    """The files that `--fix` rewrote."""

    @property
    def faults(self) -> list[Finding]:
        """The citations that were wrong when they were read, or could not be checked."""
        return [finding for finding in self.findings if finding.judgement.message]

    @property
    def wrong(self) -> int:
        """How many wrong citations and anchors the tree is left with."""
        left = (fault for fault in self.faults if not self.is_fixed(fault))
        return sum(fault.judgement.verdict.is_wrong for fault in left) + len(self.stray_anchors)

    def is_fixed(self, finding: Finding) -> bool:
        return finding.judgement.fix is not None and finding.file in self.fixed


def audit(root: Path, table: Table) -> Audit:
    port = read_port(root, table.index)
    return Audit(
        port,
        tuple(Finding(go, cited, judge(cited, go)) for go in port.files for cited in go.citations),
        tuple(stray_anchors(port, table.index)),
        tuple(gaps(port, table)),
        tuple(uncited(port, table)),
    )
