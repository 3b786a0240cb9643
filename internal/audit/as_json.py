"""An audit as JSON. Under one `FORMAT`, keys and verdicts may be added but not removed."""

from internal import pin
from internal.audit.fixing import Outcome
from internal.cpython.index import Index
from internal.gotree.findings import Judged
from internal.gotree.statements import Gap, WrongAnchor, needing_anchors
from internal.gotree.uncited import Uncited

FORMAT = 1

type Json = dict[str, object]


def as_json(outcome: Outcome) -> Json:
    found = outcome.found
    return {
        "format": FORMAT,
        "cpython": pin.VERSION,
        "files_read": len(found.port.files),
        "wrong": outcome.wrong,
        "citations": [citation_row(judged, outcome) for judged in found.citations],
        "stray_anchors": [anchor_row(wrong, outcome) for wrong in found.anchors],
        "unanchored": [gap_row(gap) for gap in found.gaps],
        "uncited": [uncited_row(uncited, found.table.index) for uncited in found.uncited],
    }


def citation_row(judged: Judged, outcome: Outcome) -> Json:
    citation, judgement = judged.citation, judged.judgement
    return {
        "file": judged.file.name,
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
        "fixed": outcome.is_fixed(judged),
    }


def anchor_row(wrong: WrongAnchor, outcome: Outcome) -> Json:
    return {
        "file": wrong.file.name,
        "line": wrong.anchor.line,
        "c_file": wrong.anchor.c_file,
        "c_line": wrong.c_line - wrong.anchor.moved_by,
        "message": wrong.message,
        "fix": wrong.anchor.fix,
        "fixed": outcome.is_fixed(wrong),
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
