"""An audit as text, or as JSON."""

import os
from collections.abc import Iterator
from enum import Enum, auto

from internal import pin
from internal.audit.tree import Audit, GoFile
from internal.audit.verdicts import Finding
from internal.wording import count
from internal.xref.index import Symbol
from internal.xref.table import Table

FORMAT = 1


class Mode(Enum):
    CHECK = auto()
    PREVIEW = auto()
    FIX = auto()


def remaining(audit: Audit, mode: Mode) -> int:
    """How many wrong citations the tree is left with."""
    return sum(not is_fixed(finding, mode) for _, finding in audit.wrong)


def is_fixed(finding: Finding, mode: Mode) -> bool:
    return mode is Mode.FIX and finding.fix is not None


def as_text(audit: Audit, table: Table, mode: Mode) -> Iterator[str]:
    """Beside a diff, only what the diff does not mend."""
    messages = [
        f"{shown_path(file)}:{finding.citation.line}: {message(finding, mode)}"
        for file, finding in audit.wrong
        if not (mode is Mode.PREVIEW and finding.fix)
    ]
    if messages:
        yield from (*messages, "")
    if audit.uncited and mode is not Mode.PREVIEW:
        yield from (*left_to_port(audit, table), "")
    yield summary(audit, mode)


def message(finding: Finding, mode: Mode) -> str:
    if is_fixed(finding, mode):
        return f"fixed {finding.named[0].name}: {finding.citation.c_lines[0]} -> {finding.fix}"
    return finding.message or ""


def shown_path(file: GoFile) -> str:
    return os.fsencode(file.path).decode(errors="backslashreplace")


def left_to_port(audit: Audit, table: Table) -> Iterator[str]:
    total = len(table.index.functions)
    yield f"Left to port: no Go code cites {len(audit.uncited)} of the {total} functions."
    width = max(len(symbol.name) for symbol in audit.uncited)
    for symbol in audit.uncited:
        if excuse := table.excuses.functions.get(symbol.name):
            remark = excuse.ground
        else:
            remark = count(logic_lines(symbol, table), "logic line")
        yield f"  {symbol.name:<{width}}  {f'{symbol.start}-{symbol.end}':<9}  {remark}"


def logic_lines(symbol: Symbol, table: Table) -> int:
    return len(table.index.logic_lines.intersection(symbol.lines))


def summary(audit: Audit, mode: Mode) -> str:
    if not audit.files:
        return f"No citation of genobject.c in {count(audit.files_read, 'Go file')}."
    fixable = sum(finding.fix is not None for _, finding in audit.wrong)
    outcome = f"{remaining(audit, mode) or 'none'} wrong"
    if mode is Mode.FIX:
        outcome = f"{fixable} fixed, {outcome}"
    elif fixable:
        outcome += f", of which --fix mends {fixable}"
    return (
        f"{count(len(audit.findings), 'citation')} in {count(len(audit.files), 'file')}, "
        f"against CPython {pin.VERSION}: {outcome}."
    )


def as_json(audit: Audit, table: Table, mode: Mode) -> dict[str, object]:
    return {
        "format": FORMAT,
        "cpython": pin.VERSION,
        "files_read": audit.files_read,
        "wrong": remaining(audit, mode),
        "citations": [finding_as_json(file, finding, mode) for file, finding in audit.findings],
        "uncited": [
            {
                "c_symbol": symbol.name,
                "c_start": symbol.start,
                "c_end": symbol.end,
                "logic_lines": logic_lines(symbol, table),
                "python": table.entry(symbol).python,
            }
            for symbol in audit.uncited
        ],
    }


def finding_as_json(file: GoFile, finding: Finding, mode: Mode) -> dict[str, object]:
    citation = finding.citation
    return {
        "file": file.name,
        "line": citation.line,
        "citation": citation.text,
        "c_lines": citation.c_lines,
        "c_symbols": citation.symbols + citation.related,
        "verdict": finding.verdict,
        "wrong": finding.verdict.is_wrong,
        "message": finding.message,
        "suggestion": finding.suggestion and finding.suggestion.name,
        "fix": finding.fix,
        "fixed": is_fixed(finding, mode),
    }
