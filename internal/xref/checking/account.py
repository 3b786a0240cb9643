"""What the mirror has for each statement of the C, or why it has nothing."""

from collections import Counter
from collections.abc import Iterator, Mapping
from enum import StrEnum

from attrs import frozen

from internal.cpython.index import Kind, Role, Statement, Symbol
from internal.mirror import Anchor, Cited, Invariant
from internal.mirror.table import Table
from internal.wording import count


class Fate(StrEnum):
    ANCHORED = "anchored"
    """A statement of the mirror names its line."""
    RESTATED = "restated"
    """An assert that the mirror has as an invariant."""
    CLASSED = "classed"
    """It is of a class, such as casts, that needs no statement in Python or in Go."""
    EXCUSED = "excused"
    """It is left out, and excuses.toml gives the reason."""
    MISSING = "missing"


@frozen
class Item:
    """A statement of a C definition that has a mirror."""

    symbol: Symbol
    statement: Statement
    anchors: tuple[tuple[Cited, Anchor], ...]
    fate: Fate


def items(table: Table) -> list[Item]:
    """Each statement of the mirrored C. One that several opcodes share is listed once."""
    found: dict[tuple[str, Statement], Item] = {}
    for symbol in (entry.symbol for entry in table.entries if entry.mirrors):
        file = symbol.file
        for statement in table.index.files[file].statements_of(symbol):
            anchors = {a: None for line in statement.lines for a in table.mirror.at(file, line)}
            ties = table.mirror.tied.get((file, statement.line), ())
            if statement.role is Role.ASSERT and any(isinstance(t, Invariant) for _, t in ties):
                fate = Fate.RESTATED
            elif statement.role is not Role.ASSERT and anchors:
                fate = Fate.ANCHORED
            elif statement.role is not Role.ASSERT and not statement.role.needs_anchor:
                fate = Fate.CLASSED
            else:
                fate = Fate.EXCUSED if table.excuses.reason(file, statement.line) else Fate.MISSING
            found.setdefault((file, statement), Item(symbol, statement, tuple(anchors), fate))
    return list(found.values())


def disposition(table: Table, file: str, line: int) -> str | None:
    """Why a C line has no anchor, in a few words."""
    for statement in table.index.files[file].statements:
        if line in statement.lines:
            if reason := table.excuses.reason(file, statement.line):
                return reason
            return None if statement.role.needs_anchor else str(statement.role)
    return None


def summarize(table: Table) -> str:
    """The whole account, a paragraph each for the definitions, the C and the mirror."""
    return "\n".join(f"- {line}" for line in account(table))


def account(table: Table) -> Iterator[str]:
    mirrored = Counter(NOUNS[entry.symbol.kind] for entry in table.entries if entry.mirrors)
    hosts = sum(bool(table.host_note(entry.symbol)) for entry in table.entries)
    yield (
        f"Definitions: {mirrored.total()} mirrored ({listed(mirrored)}), "
        f"{len(table.excuses.functions)} left out with a reason, and {hosts} left to the host."
    )
    found = items(table)
    fates = Counter(item.fate for item in found)
    classes = Counter(str(item.statement.role) for item in found if item.fate is Fate.CLASSED)
    yield (
        f"Their {len(found):,} C statements, fields and rows: {fates[Fate.ANCHORED]:,} mirrored, "
        f"{count(fates[Fate.RESTATED], 'assert')} restated as invariants, "
        f"{classes.total()} of a kind that needs no mirror ({listed(classes)}), "
        f"{fates[Fate.EXCUSED]} left out with a reason, and {fates[Fate.MISSING]} unaccounted for."
    )
    anchored = sum(len(cited.anchors) for cited in table.mirror.cited)
    ours, unmarked = len(table.mirror.ours), len(table.mirror.unmarked)
    yield (
        f"The mirror's statements: {anchored:,} that name their C line, "
        f"{ours} marked as having none, and {unmarked} unmarked."
    )


NOUNS = {
    Kind.FUNCTION: "function",
    Kind.OPCODE: "opcode",
    Kind.OP: "op or label",
    Kind.TYPE: "struct or enum",
    Kind.DATA: "type, table or constant",
    Kind.MACRO: "macro",
}


def listed(counts: Mapping[str, int]) -> str:
    return "; ".join(f"{name} {n}" for name, n in Counter(counts).most_common())
