"""Gathers an entry's code from the C, the mirror, the translation and the user's port."""

import re
from functools import cached_property

from attrs import Factory, frozen

from internal.cpython.ctext import CText
from internal.gogen.translation import load_translation
from internal.gotree.port import Counterpart, Port
from internal.mirror import Anchor
from internal.mirror.table import Entry, Table
from internal.xref.columns import Code, Column, go_code, python_code
from internal.xref.proof.record import Record

UNFINISHED = re.compile(r"(?:(?!//).)*(?:&&|\|\||[(+])\s*(?://.*)?")
"""A line of Go whose statement goes on below."""


@frozen
class Sources:
    table: Table
    port: Port | None = None
    c_text: CText = Factory(dict)

    @property
    def columns(self) -> list[Column]:
        return [column for column in Column if self.port or column is not Column.PORT]

    @cached_property
    def proofs(self) -> Record:
        return Record(self.table.index, self.table.mirror)

    def code(self, entry: Entry, column: Column) -> list[Code]:
        """An entry's main definition in a column, then its parts or copies. Empty for the C."""
        match column:
            case Column.PYTHON:
                names = dict.fromkeys(entry.mirrors[:1], entry.python)
                return [python_code(c, names.get(c) or c.dotted) for c in entry.mirrors]
            case Column.GO:
                return [go_code(c) for c in entry.mirrors if c.path in load_translation().sources]
            case Column.PORT if self.port:
                return list(map(port_code, self.port.of(entry.symbol)))
        return []

    def all_code(self, entry: Entry) -> list[Code]:
        """The user's own comes first, since its files may have the names of the translation's."""
        return [code for column in reversed(Column) for code in self.code(entry, column)]

    def as_json(self, entry: Entry) -> dict[str, object]:
        symbol, mirror = entry.symbol, next(iter(entry.mirrors), None)
        go = mirror and go_code(mirror)
        found: dict[str, object] = {
            "c_file": symbol.file,
            "c_symbol": symbol.name,
            "c_kind": symbol.kind,
            "c_start": symbol.start,
            "c_line": symbol.line,
            "c_end": symbol.end,
            "permalink": symbol.permalink,
            "python": entry.python,
            "python_file": mirror and mirror.path,
            "python_line": mirror and mirror.line,
            "python_parts": [part.dotted for part in entry.mirrors[1:]],
            "reason": entry.reason,
            "go_documented": entry.go.documented,
            "go_actual": entry.go.actual,
            "go_file": entry.go.file,
            "go_note": entry.go.note or None,
            "go_mirror": go and go.name,
            "go_mirror_file": go and go.path,
            "go_mirror_line": go and go.line,
        }
        if self.port:
            found["port"] = list(map(place, self.code(entry, Column.PORT)))
        return found


def place(code: Code) -> dict[str, object]:
    return {"name": code.name, "file": code.path, "line": code.line}


def port_code(found: Counterpart) -> Code:
    text = dict(enumerate(found.source, found.start))
    ends = [n for n, line in text.items() if n == found.end or not UNFINISHED.fullmatch(line)]
    anchors = [
        Anchor(a.line, min(n for n in ends if n >= a.line), a.c_lines) for a in found.anchors
    ]
    path = found.location.rpartition(":")[0].replace("\\", "/")
    return Code(
        Column.PORT, found.name, path, found.line, text, found.c_line, anchors, {}, found.file.name
    )
