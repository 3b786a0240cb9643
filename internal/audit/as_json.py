"""An audit as JSON. Later releases may add keys and verdicts to a format, and remove none."""

from internal import pin
from internal.audit.statements import Gap, StrayAnchor, needing_anchors
from internal.audit.tree import Audit, Finding
from internal.audit.uncited import Uncited
from internal.cpython.index import Index

FORMAT = 1

type Json = dict[str, object]


def as_json(audit: Audit, index: Index) -> Json:
    return {
        "format": FORMAT,
        "cpython": pin.VERSION,
        "files_read": len(audit.port.files),
        "wrong": audit.wrong,
        "citations": [citation_row(finding, audit) for finding in audit.findings],
        "stray_anchors": [anchor_row(stray) for stray in audit.stray_anchors],
        "unanchored": [gap_row(gap) for gap in audit.gaps],
        "uncited": [uncited_row(found, index) for found in audit.uncited],
    }


def citation_row(finding: Finding, audit: Audit) -> Json:
    citation, judgement = finding.citation, finding.judgement
    return {
        "file": finding.file.name,
        "line": citation.line,
        "citation": citation.text,
        "c_file": citation.c.path,
        "c_lines": citation.c_lines,
        "c_symbols": citation.names + citation.related,
        "hint": citation.hint or None,
        "verdict": judgement.verdict,
        "wrong": judgement.verdict.is_wrong,
        "message": judgement.message,
        "suggestion": judgement.suggestion and judgement.suggestion.name,
        "fix": judgement.fix,
        "fixed": audit.is_fixed(finding),
    }


def anchor_row(stray: StrayAnchor) -> Json:
    return {
        "file": stray.file.name,
        "line": stray.anchor.line,
        "c_file": stray.anchor.c_file,
        "c_line": stray.c_line,
        "message": stray.message,
    }


def gap_row(gap: Gap) -> Json:
    return {
        "file": gap.counterpart.file.name,
        "line": gap.counterpart.line,
        "c_file": gap.symbol.file,
        "c_symbol": gap.symbol.name,
        "c_lines": gap.c_lines,
        "excused": [{"c_line": line, "reason": reason} for line, reason in gap.excused.items()],
    }


def uncited_row(found: Uncited, index: Index) -> Json:
    symbol, go = found.entry.symbol, found.go
    return {
        "c_file": symbol.file,
        "c_symbol": symbol.name,
        "c_start": symbol.start,
        "c_end": symbol.end,
        "logic_lines": len(index.files[symbol.file].logic_lines.intersection(symbol.lines)),
        "statements": len(needing_anchors(symbol, index)),
        "python": found.entry.python,
        "go": go and {"name": go.name, "file": go.file.name, "line": go.line},
    }
