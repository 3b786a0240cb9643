"""Holds the mirror's anchors to the index. It needs none of the C's text."""

from collections.abc import Iterator
from itertools import chain

from internal import pin
from internal.xref.anchors import MirrorFunction, Problem, format_lines
from internal.xref.excuses import EXCUSES_PATH
from internal.xref.index import GENOBJECT, Index, Symbol, fingerprint
from internal.xref.table import Table

MOST_EXCUSED_LINES = 12
BLANK = fingerprint("")


def check(table: Table) -> list[Problem]:
    if table.index.version != pin.VERSION:
        message = f"the index is of {table.index.version}: run 'genmirror xref index DIR'"
        return [Problem("internal/pin.py", 1, message)]
    problems = list(table.mirror.problems)
    for function in table.mirror.functions:
        problems += check_function(function, table.index)
    return sorted([*problems, *check_symbols(table), *check_lines(table), *check_excuses(table)])


def check_function(function: MirrorFunction, index: Index) -> Iterator[Problem]:
    def problem(message: str) -> Problem:
        return Problem(function.path, function.start, message)

    symbol = index.symbol(function.c_file, function.c_symbol)
    if symbol is None:
        yield problem(f"the index has no {function.c_symbol} in {function.c_file}")
        return
    if function.c_line not in symbol:
        yield problem(f"line {function.c_line} is outside {span(symbol)}: cite {symbol.line}")
    if not function.anchors:
        yield problem(f"{function.name} cites {symbol.name} and anchors no statement")
    yield from check_anchors(function, symbol, index)


def check_anchors(function: MirrorFunction, symbol: Symbol, index: Index) -> Iterator[Problem]:
    """Each anchor is inside the C function, and starts no earlier than the one before it."""
    file = index.files[symbol.file]
    order = {line: n for n, line in enumerate(chain.from_iterable(file.extent(symbol)))}
    is_part = function.c_line != symbol.line and function.c_line in symbol
    previous = function.c_line if is_part else next(iter(order))
    for anchor in function.anchors:
        first, last = anchor.c_lines[0], anchor.c_lines[-1]
        if not order.keys() >= set(anchor.c_lines):
            fault = f"is outside {span(symbol)}"
        elif BLANK in (file.fingerprints[first - 1], file.fingerprints[last - 1]):
            fault = "starts or ends on a blank line"
        else:
            is_early = order[first] < order[previous]
            fault = f"is out of order: it comes after line {previous}" if is_early else ""
            previous = first
        if fault:
            message = f"anchor C:{format_lines(anchor.c_lines)} {fault}"
            yield Problem(function.path, anchor.line, message)


def check_symbols(table: Table) -> Iterator[Problem]:
    """Each function and generator opcode has one mirror, or an excuse."""
    for entry in table.entries:
        symbol = entry.symbol
        whole = [function for function in entry.functions if function.c_line == symbol.line]
        for extra in whole[1:]:
            message = f"{symbol.name} is already mirrored by {whole[0].dotted}"
            yield Problem(extra.path, extra.start, message)
        if entry.functions and not whole:
            part = entry.functions[0]
            message = f"no function cites {symbol.name} at line {symbol.line}, where its name is"
            yield Problem(part.path, part.start, message)
        is_excused = symbol.file == GENOBJECT and symbol.name in table.excuses.functions
        if not entry.functions and not is_excused:
            yield Problem(
                symbol.file, symbol.line, f"{symbol.name} is neither mirrored nor excused"
            )


def check_lines(table: Table) -> Iterator[Problem]:
    for line in table.index.logic_lines.difference(anchored_lines(table), table.excuses.lines):
        symbol = table.index.files[GENOBJECT].symbol_at(line)
        where = f" of {symbol.name}" if symbol else ""
        yield Problem(GENOBJECT, line, f"this logic line{where} is neither anchored nor excused")


def check_excuses(table: Table) -> Iterator[Problem]:
    """No excuse outlives its need, and there are few."""
    excuses, anchored = table.excuses, anchored_lines(table)
    faults = []
    for name in excuses.functions:
        if table.index.symbol(GENOBJECT, name) not in table.index.functions:
            faults.append(f"{name} is excused, but is no function of {GENOBJECT}")
        elif table.mirror.of(GENOBJECT, name):
            faults.append(f"{name} is excused, but is mirrored")
    for line in excuses.lines:
        if line not in table.index.logic_lines:
            faults.append(f"line {line} is excused, but is not a logic line")
        elif line in anchored:
            faults.append(f"line {line} is excused, but is anchored")
    if len(excuses.lines) > MOST_EXCUSED_LINES:
        faults.append(f"{len(excuses.lines)} lines are excused; the limit is {MOST_EXCUSED_LINES}")
    return (Problem(EXCUSES_PATH, 1, fault) for fault in faults)


def anchored_lines(table: Table) -> set[int]:
    return {line for f in table.mirror.functions if f.c_file == GENOBJECT for line in f.c_lines}


def span(symbol: Symbol) -> str:
    return f"{symbol.name} ({symbol.start}-{symbol.end})"


def summarize(table: Table) -> str:
    """The counts that the check stands behind."""
    index = table.index
    functions, opcodes = (
        sum(bool(table.mirror.of(symbol.file, symbol.name)) for symbol in symbols)
        for symbols in (index.functions, index.opcodes)
    )
    return (
        f"{functions} of {len(index.functions)} functions mirrored "
        f"({len(table.excuses.functions)} excused), {opcodes} of {len(index.opcodes)} opcodes, "
        f"{len(index.logic_lines & anchored_lines(table))} of {len(index.logic_lines)} "
        f"logic lines anchored ({len(table.excuses.lines)} excused)"
    )
