"""The code that stands for an entry in each language, in one shape for the views and the search."""

import re
from collections.abc import Mapping
from enum import StrEnum

from attrs import Factory, field, frozen

from internal.gogen.translation import GoFile, load_translation
from internal.gotree.port import Counterpart, Port
from internal.mirror import Anchor, Cited
from internal.mirror.table import Entry, Table
from internal.pages.highlight import Language

CONTINUED = re.compile(r"\s*(?!}|//)\S")
UNFINISHED = re.compile(r"(?:(?!//).)*(?:&&|\|\||[(+])\s*(?://.*)?")
"""A line of Go whose statement goes on below."""


class Column(StrEnum):
    C = "c"
    PYTHON = "python"
    GO = "go"
    """The mirror, as `genmirror port` translates it."""
    PORT = "port"
    """The user's own Go."""

    @property
    def heading(self) -> str:
        return self.capitalize()

    @property
    def language(self) -> Language:
        return "c" if self is Column.C else "python" if self is Column.PYTHON else "go"


@frozen
class Code:
    """One definition in Python or in Go."""

    column: Column
    name: str
    path: str
    line: int
    """The line of its name."""
    text: Mapping[int, str]
    """By line, with its citation and its doc comment."""
    c_line: int
    """The line that it cites."""
    anchors: tuple[Anchor, ...]
    python_lines: Mapping[int, int] = field(factory=dict)
    """For the translation: the line of Python that each of its statements and comments is from."""
    tree_path: str = Factory(lambda self: self.path, takes_self=True)
    """For a port, `path` without the tree's own folder, which a pasted path may spell otherwise."""

    @property
    def lines(self) -> range:
        return range(min(self.text), max(self.text) + 1)

    @property
    def location(self) -> str:
        return f"{self.path}:{self.line}"

    def anchor_at(self, line: int) -> Anchor | None:
        return next((a for a in self.anchors if a.line <= line <= a.end_line), None)


@frozen
class Sources:
    table: Table
    port: Port | None = None

    @property
    def columns(self) -> list[Column]:
        return [column for column in Column if self.port or column is not Column.PORT]

    def code(self, entry: Entry, column: Column) -> list[Code]:
        """An entry's main definition in a column, then its parts or copies. Empty for the C."""
        match column:
            case Column.PYTHON:
                return [self.python(entry, cited) for cited in entry.mirrors]
            case Column.GO:
                return list(filter(None, map(self.go, entry.mirrors)))
            case Column.PORT if self.port:
                return list(map(port_code, self.port.of(entry.symbol)))
        return []

    def all_code(self, entry: Entry) -> list[Code]:
        """The user's own comes first, since its files may have the names of the translation's."""
        return [code for column in reversed(Column) for code in self.code(entry, column)]

    def as_json(self, entry: Entry) -> dict[str, object]:
        go = next(iter(self.code(entry, Column.GO)), None)
        found = entry.as_json() | {
            "go_mirror": go and go.name,
            "go_mirror_file": go and go.path,
            "go_mirror_line": go and go.line,
        }
        if self.port:
            ported = self.code(entry, Column.PORT)
            found["port"] = [{"name": c.name, "file": c.path, "line": c.line} for c in ported]
        return found

    def python(self, entry: Entry, cited: Cited) -> Code:
        name = entry.python if entry.python and cited is entry.mirrors[0] else cited.dotted
        return Code(
            Column.PYTHON, name, cited.path, cited.line, cited.text, cited.c_line, cited.ties
        )

    def go(self, cited: Cited) -> Code | None:
        translation = load_translation()
        if cited.path not in translation.sources:
            return None
        file = translation.file(cited.path)
        definition = file.definitions[cited.name]
        lines = range(definition.start, definition.end + 1)
        origins = {line: origin for line in lines if (origin := file.origins[line - 1])}
        # One Go struct has the fields of several classes, so any anchor of the file may apply.
        in_file = (other for other in self.table.mirror.cited if other.path == cited.path)
        anchored = {anchor.line: anchor.c_lines for other in in_file for anchor in other.ties}
        anchors = (
            Anchor(line, statement_end(file, line), anchored[origin])
            for line, origin in origins.items()
            if origin in anchored
        )
        return Code(
            column=Column.GO,
            name=definition.qualified,
            path=file.path,
            line=definition.line,
            text={line: file.lines[line - 1] for line in lines},
            c_line=cited.c_line,
            anchors=tuple(anchors),
            python_lines=origins,
        )


def statement_end(file: GoFile, line: int) -> int:
    """The last line of the Go statement that starts on `line`."""
    while line < len(file.lines) and not file.origins[line] and CONTINUED.match(file.lines[line]):
        line += 1
    return line


def port_code(found: Counterpart) -> Code:
    text = dict(enumerate(found.source, found.start))

    def last_line(line: int) -> int:
        rest = range(line, found.end)
        return next((n for n in rest if not UNFINISHED.fullmatch(text[n])), found.end)

    return Code(
        Column.PORT,
        found.name,
        found.location.rpartition(":")[0].replace("\\", "/"),
        found.line,
        text,
        found.c_line,
        tuple(Anchor(a.line, last_line(a.line), a.c_lines) for a in found.anchors),
        tree_path=found.file.name,
    )
