"""How a port stands, as the site shows it."""

import re
from collections.abc import Iterator

from attrs import frozen

from internal.gotree.findings import Findings, State
from internal.gotree.source import GoFile
from internal.mirror.table import Entry
from internal.xref.columns import Column
from internal.xref.views.align import Row, Section


@frozen
class Note:
    """A remark in the port's column."""

    kind: str
    """A `State`, or "moved"."""
    text: str
    target: str | None = None
    """The name of the line that it links to."""


def line_name(file: str, line: int) -> str:
    return re.sub(r"\s", "_", f"{file}:{line}")


def without_card(findings: Findings) -> list[str]:
    """What `audit` finds wrong about C that the site does not show."""
    marks = (mark for entry in findings.table.entries for mark in findings.marks(entry.symbol))
    on_cards = {(mark.file, mark.line) for mark in marks}
    wrong: list[tuple[GoFile, int, str | None]] = [
        *((f.file, f.citation.line, f.judgement.message) for f in findings.flagged),
        *((wrong.file, wrong.anchor.line, wrong.message) for wrong in findings.anchors),
    ]
    return [f"{go.name}:{line}: {text}" for go, line, text in wrong if (go, line) not in on_cards]


def notes_on(findings: Findings, entry: Entry, section: Section, row: Row) -> Iterator[Note]:
    """What is wrong with a row's Go, or where the Go for its C is if it is not in the row."""
    marks, ported = findings.marks(entry.symbol), section.code.get(Column.PORT)
    here = (ported.tree_path, row.get(Column.PORT)) if ported else None
    for mark in marks:
        if mark.state is State.STALE and mark.file and (mark.file.name, mark.line) == here:
            yield Note(mark.state, mark.message)
    if (c_line := row.get(Column.C)) is None:
        return
    if any(c_line in mark.c_lines for mark in marks):
        yield Note(State.INCOMPLETE, f"No Go is anchored to C:{c_line}")
    elif has_anchor(section, row, Column.PYTHON) and not has_anchor(section, row, Column.PORT):
        if found := findings.port.anchored.get((entry.symbol.file, c_line)):
            name = line_name(found[0].name, found[1].line)
            yield Note("moved", f"C:{c_line} is at {name}", name)


def has_anchor(section: Section, row: Row, column: Column) -> bool:
    """Whether a column's line in this row is part of a statement that stands for the row's C."""
    anchor = section.code[column].anchor_at(row[column]) if column in row else None
    return anchor is not None and row[Column.C] in anchor.c_lines
