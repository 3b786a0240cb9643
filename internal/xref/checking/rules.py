"""Checks the mirror's citations and anchors against the index. It needs none of the C's text."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from internal import pin
from internal.cpython.index import GENOBJECT, CFile, Role, Symbol, fingerprint
from internal.cpython.lines import format_lines
from internal.cpython.perimeter import PERIMETER_PATH
from internal.mirror import Cited, Problem
from internal.mirror.excuses import EXCUSES_PATH
from internal.mirror.table import Table
from internal.xref.checking.account import Fate, Item, items
from internal.xref.checking.agreement import check_agreement

BLANK = fingerprint("")
MOST_CHANGES_OF_FILE = 12
LACKS = {Role.ASSERT: ("assert", "restated"), Role.MEMBER: ("member", "anchored")}


def check(table: Table) -> list[Problem]:
    return sorted(problems(table))


def problems(table: Table) -> Iterator[Problem]:
    if table.index.version != pin.VERSION:
        message = f"the index is of {table.index.version}: run 'genmirror xref index DIR'"
        yield Problem("internal/pin.py", 1, message)
        return
    statements = items(table)
    yield from table.mirror.problems
    yield from table.mirror.unmarked
    for item in (item for item in statements if item.fate is Fate.MISSING):
        what, way = LACKS.get(item.statement.role, ("statement", "anchored"))
        message = f"this {what} of {item.symbol.name} is neither {way} nor excused"
        yield Problem(item.symbol.file, item.statement.line, message)
    yield from check_symbols(table)
    for cited in table.mirror.cited:
        yield from check_citation(table, cited)
    yield from check_order(table.mirror.cited)
    yield from check_agreement(table, statements)
    yield from (Problem(EXCUSES_PATH, 1, fault) for fault in stale_excuses(table, statements))


def check_citation(table: Table, cited: Cited) -> Iterator[Problem]:
    def problem(message: str) -> Problem:
        return Problem(cited.path, cited.start, message)

    symbol = table.index.symbol(cited.c_file, cited.c_symbol)
    if symbol is None:
        yield problem(f"the index has no {cited.c_symbol} in {cited.c_file}")
        return
    file = table.index.files[symbol.file]
    if symbol.line not in file.fingerprints:
        yield problem(f"add {symbol.name} to {PERIMETER_PATH}, and run 'genmirror xref index DIR'")
        return
    if not any(cited.c_line in lines for lines in file.extent(symbol)):
        yield problem(f"line {cited.c_line} is outside {symbol.with_span}: cite {symbol.line}")
    yield from check_anchors(cited, symbol, file)
    asserts = {s.line for s in file.statements_of(symbol) if s.role is Role.ASSERT}
    for invariant in cited.invariants:
        if asserts.isdisjoint(invariant.c_lines):
            message = f"{symbol.name} has no assert at line {format_lines(invariant.c_lines)}"
            yield Problem(cited.path, invariant.line, message)


def check_anchors(cited: Cited, symbol: Symbol, file: CFile) -> Iterator[Problem]:
    """Each anchor is inside the C's definition, and in no earlier statement than the last one."""
    order = {line: n for n, line in enumerate(chain.from_iterable(file.extent(symbol)))}
    for statement in file.statements_of(symbol):
        order |= dict.fromkeys(statement.lines, order[statement.line])
    is_part = cited.c_line != symbol.line and cited.c_line in order
    previous = cited.c_line if is_part else next(iter(order))
    for anchor in cited.anchors:
        first, last = anchor.c_lines[0], anchor.c_lines[-1]
        if not order.keys() >= set(anchor.c_lines):
            fault = f"is outside {symbol.with_span}"
        elif BLANK in (file.fingerprints[first], file.fingerprints[last]):
            fault = "starts or ends on a blank line"
        else:
            is_early = order[first] < order[previous]
            fault = f"is out of order: it comes after line {previous}" if is_early else ""
            previous = first
        if fault:
            message = f"anchor C:{format_lines(anchor.c_lines)} {fault}"
            yield Problem(cited.path, anchor.line, message)


def check_symbols(table: Table) -> Iterator[Problem]:
    """Each definition inside the perimeter has one mirror, or an excuse."""
    for entry in table.entries:
        symbol, own = entry.symbol, entry.mirrors
        whole = [cited for cited in own if cited.c_line == symbol.line]
        for extra in whole[1:]:
            message = f"{symbol.name} is already mirrored by {whole[0].dotted}"
            yield Problem(extra.path, extra.start, message)
        if own and not whole:
            message = f"nothing cites {symbol.name} at line {symbol.line}, where its name is"
            yield Problem(own[0].path, own[0].start, message)
        if not own and table.needs_mirror(symbol) and symbol.name not in table.excuses.functions:
            message = f"{symbol.name} is neither mirrored nor excused"
            yield Problem(symbol.file, symbol.line, message)


def check_order(definitions: Sequence[Cited]) -> Iterator[Problem]:
    """Someone who reads the C from top to bottom can follow it down a few of the mirror's files."""
    last: dict[tuple[str, str], Cited] = {}
    for cited in definitions:
        before = last.get((cited.path, cited.c_file), cited)
        if cited.c_line < before.c_line:
            message = f"{cited.name} is out of order: the C has it before {before.name}"
            yield Problem(cited.path, cited.start, message)
        last[cited.path, cited.c_file] = cited
    as_read = sorted((d for d in definitions if d.c_file == GENOBJECT), key=lambda d: d.c_line)
    changes = [after for before, after in pairwise(as_read) if before.path != after.path]
    if len(changes) > MOST_CHANGES_OF_FILE:
        places = ", ".join(f"{cited.path} at {cited.c_line}" for cited in changes)
        message = f"reading it changes file {len(changes)} times, over {MOST_CHANGES_OF_FILE}"
        yield Problem(GENOBJECT, 1, f"{message}: {places}")


def stale_excuses(table: Table, statements: Sequence[Item]) -> Iterator[str]:
    """An excuse is stale if what it is about is mirrored after all, or is not in the C."""
    for name in table.excuses.functions:
        symbol = table.index.symbol(GENOBJECT, name)
        if symbol is None or not table.needs_mirror(symbol):
            yield f"{name} is excused, but is no function of {GENOBJECT}"
        elif table.mirrors_of(symbol):
            yield f"{name} is excused, but is mirrored"
    fates = {(item.symbol.file, item.statement.line): item.fate for item in statements}
    for file, lines, _ in table.excuses.statements:
        found = {line: fates.get((file, line)) for line in lines}
        if Fate.EXCUSED not in found.values():
            yield f"{file}:{format_lines(lines)} has nothing left to excuse"
            continue
        for line, fate in found.items():
            if fate in (Fate.ANCHORED, Fate.RESTATED):
                yield f"{file}:{line} is excused, but is {fate}"
