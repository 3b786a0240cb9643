"""An audit as text."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from internal import pin
from internal.audit.fixing import Outcome
from internal.cpython.lines import format_lines
from internal.gotree.findings import Findings
from internal.gotree.source import GoFile
from internal.gotree.statements import needing_anchors
from internal.gotree.uncited import Uncited
from internal.gotree.verdicts import Verdict, named_in
from internal.wording import aligned, count


def report(outcome: Outcome) -> str:
    found = outcome.found
    lists = unanchored(found), not_cited(found), left_to_port(found)
    return paragraphs(in_order(*unfixable(outcome), *fixable(outcome)), *lists, [summary(outcome)])


def beside_patch(outcome: Outcome) -> str:
    """What `--diff` prints on stderr: the faults that its patch does not mend."""
    return paragraphs(in_order(*unfixable(outcome)), [summary(outcome)])


def paragraphs(*sections: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map("\n".join, sections)))


type Message = tuple[GoFile, int, str | None]


def in_order(*messages: Message) -> Iterator[str]:
    for file, line, text in sorted(messages, key=lambda row: (row[0].path, row[1])):
        yield f"{file.location(line)}: {text}"


def unfixable(outcome: Outcome) -> Iterator[Message]:
    for fault in (fault for fault in outcome.found.flagged if not fault.is_fixable):
        yield fault.file, fault.citation.line, fault.judgement.message
    for wrong in (wrong for wrong in outcome.found.anchors if not wrong.is_fixable):
        yield wrong.file, wrong.anchor.line, wrong.message


def fixable(outcome: Outcome) -> Iterator[Message]:
    """The faults that `--fix` mends. Anchors that moved together share one message."""
    for fault in (fault for fault in outcome.found.flagged if fault.is_fixable):
        citation, judgement = fault.citation, fault.judgement
        done = f"fixed {named_in(citation)[0].name}: {citation.c_lines[0]} -> {judgement.fix}"
        yield fault.file, citation.line, done if outcome.is_fixed(fault) else judgement.message
    moved = (wrong for wrong in outcome.found.anchors if wrong.is_fixable)
    for (file, symbol, by), run in groupby(moved, lambda w: (w.file, w.symbol, w.anchor.moved_by)):
        first, *rest = run
        anchors = f"{count(1 + len(rest), 'anchor')} of {symbol.name}"
        text = f"fixed {anchors}" if outcome.is_fixed(first) else f"{anchors} went stale"
        yield file, first.anchor.line, f"{text}: the C moved by {by:+}"


def unanchored(findings: Findings) -> Iterator[str]:
    if total := sum(len(gap.c_lines) for gap in findings.gaps):
        yield f"No anchor in the Go: {count(total, 'statement')} of the C."
    yield from columns(
        (gap.symbol.name, gap.counterpart.location, f"{gap.symbol.file}:{lines}")
        for gap in findings.gaps
        if (lines := format_lines(gap.c_lines))
    )
    if excused := sum(len(gap.excused) for gap in findings.gaps):
        statements = count(excused, "statement")
        yield f"The Go and the mirror both leave out {statements}; --format json says why."


def not_cited(findings: Findings) -> Iterator[str]:
    rows = [
        (f"{go.file.location(go.line)}:", go.name, citation_for(found))
        for found in findings.uncited
        if (go := found.go)
    ]
    if rows:
        yield f"Present, going by their names, but not cited: {len(rows)}."
    yield from columns(rows)


def citation_for(found: Uncited) -> str:
    symbol = found.entry.symbol
    return f"// CPython: {symbol.file}:{symbol.line} {symbol.name}"


def left_to_port(findings: Findings) -> Iterator[str]:
    table = findings.table
    symbols = [found.entry.symbol for found in findings.uncited if found.go is None]
    if symbols:
        yield f"Left to port, as no Go cites them or is named after them: {len(symbols)}."
    rows = []
    for symbol in symbols:
        excuse = table.excuses.functions.get(symbol.name)
        size = count(len(needing_anchors(symbol, table.index)), "statement")
        rows.append((symbol.name, symbol.location, excuse.partition(":")[0] if excuse else size))
    yield from columns(rows)


def columns(rows: Iterable[Sequence[str]]) -> list[str]:
    return [f"  {line}" for line in aligned(list(rows))]


def summary(outcome: Outcome) -> str:
    found = outcome.found
    if not found.citations:
        return f"No citation of the pinned C in {count(len(found.port.files), 'Go file')}."
    files = {judged.file for judged in found.citations}
    checked = count(len(found.citations), "citation")
    if anchors := sum(len(file.anchors) for file in files):
        checked += f" and {count(anchors, 'anchor')}"
    result = f"{outcome.wrong or 'none'} wrong"
    if fixed := sum(map(outcome.is_fixed, outcome.faults)):
        result = f"{fixed} fixed, {result}"
    elif to_fix := sum(fault.is_fixable for fault in outcome.faults):
        result += f", of which --fix corrects {to_fix}"
    if unchecked := sum(fault.judgement.verdict is Verdict.UNCHECKED for fault in found.flagged):
        result += f"; {unchecked} unchecked"
    return f"{checked} in {count(len(files), 'file')}, against CPython {pin.VERSION}: {result}."
