"""An audit as text."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from internal import pin
from internal.audit.statements import needing_anchors
from internal.audit.tree import Audit, Finding
from internal.audit.uncited import Uncited
from internal.audit.verdicts import Verdict, named_in
from internal.cpython.lines import format_lines
from internal.mirror.table import Table
from internal.wording import count


def report(audit: Audit, table: Table) -> str:
    return paragraphs(
        messages(audit, audit.faults),
        unanchored(audit),
        not_cited(audit),
        left_to_port(audit, table),
        [summary(audit)],
    )


def beside_patch(audit: Audit) -> str:
    """Only what the patch does not mend."""
    unfixable = (fault for fault in audit.faults if fault.judgement.fix is None)
    return paragraphs(messages(audit, unfixable), [summary(audit)])


def paragraphs(*sections: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map("\n".join, sections)))


def messages(audit: Audit, faults: Iterable[Finding]) -> Iterator[str]:
    found = chain(
        ((fault.file, fault.citation.line, message(audit, fault)) for fault in faults),
        ((stray.file, stray.anchor.line, stray.message) for stray in audit.stray_anchors),
    )
    for file, line, text in sorted(found, key=lambda row: (row[0].path, row[1])):
        yield f"{file.location(line)}: {text}"


def message(audit: Audit, fault: Finding) -> str | None:
    if not audit.is_fixed(fault):
        return fault.judgement.message
    name, stale = named_in(fault.citation)[0].name, fault.citation.c_lines[0]
    return f"fixed {name}: {stale} -> {fault.judgement.fix}"


def unanchored(audit: Audit) -> Iterator[str]:
    if total := sum(len(gap.c_lines) for gap in audit.gaps):
        yield f"No anchor in the Go: {count(total, 'statement')} of the C."
    yield from columns(
        (gap.symbol.name, gap.counterpart.location, f"{gap.symbol.file}:{lines}")
        for gap in audit.gaps
        if (lines := format_lines(gap.c_lines))
    )
    if excused := sum(len(gap.excused) for gap in audit.gaps):
        statements = count(excused, "statement")
        yield f"The Go and the mirror both leave out {statements}; --format json says why."


def not_cited(audit: Audit) -> Iterator[str]:
    rows = [
        (f"{go.file.location(go.line)}:", go.name, citation_for(found))
        for found in audit.uncited
        if (go := found.go)
    ]
    if rows:
        yield f"Present, going by their names, but not cited: {len(rows)}."
    yield from columns(rows)


def citation_for(found: Uncited) -> str:
    symbol = found.entry.symbol
    return f"// CPython: {symbol.file}:{symbol.line} {symbol.name}"


def left_to_port(audit: Audit, table: Table) -> Iterator[str]:
    symbols = [found.entry.symbol for found in audit.uncited if found.go is None]
    if symbols:
        yield f"Left to port, as no Go cites them or is named after them: {len(symbols)}."
    rows = []
    for symbol in symbols:
        excuse = table.excuses.functions.get(symbol.name)
        size = count(len(needing_anchors(symbol, table.index)), "statement")
        rows.append((symbol.name, symbol.location, excuse.ground if excuse else size))
    yield from columns(rows)


def columns(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    cells = list(rows)
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        yield "  " + "  ".join(map(str.ljust, row, widths, strict=True)).rstrip()


def summary(audit: Audit) -> str:
    if not audit.findings:
        return f"No citation of the pinned C in {count(len(audit.port.files), 'Go file')}."
    files = {finding.file for finding in audit.findings}
    checked = count(len(audit.findings), "citation")
    if anchors := sum(len(file.anchors) for file in files):
        checked += f" and {count(anchors, 'anchor')}"
    outcome = f"{audit.wrong or 'none'} wrong"
    if fixed := sum(map(audit.is_fixed, audit.faults)):
        outcome = f"{fixed} fixed, {outcome}"
    elif fixable := sum(fault.judgement.fix is not None for fault in audit.faults):
        outcome += f", of which --fix corrects {fixable}"
    if unchecked := sum(fault.judgement.verdict is Verdict.UNCHECKED for fault in audit.faults):
        outcome += f"; {unchecked} unchecked"
    return f"{checked} in {count(len(files), 'file')}, against CPython {pin.VERSION}: {outcome}."
