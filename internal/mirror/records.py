"""The mirror as records: its definitions, their statements, and the C that each stands for."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

from attrs import frozen

from internal.mirror.source import Source


@frozen
class Anchor:
    """A statement of the mirror, and the C lines that it stands for."""

    line: int
    end_line: int
    """Its last line. For a compound statement, the last line of its header."""
    c_lines: tuple[int, ...]
    name: str | None = None
    """What it is called, if it is a field, a member or a row."""


@frozen(kw_only=True)
class Invariant(Anchor):
    """One of the C's asserts, restated on a comment line."""

    expression: str


@frozen
class Ours:
    """A statement or a definition that is marked as having no counterpart in the C."""

    path: str
    lines: range
    reason: str | None
    name: str | None = None
    """Its name, if it is a whole definition."""


@frozen(eq=False)
class Cited:
    """A function, a class or an assignment of the mirror that cites a definition in the C."""

    source: Source
    node: ast.stmt
    """All the tools share it. To change it, take `source.copy_of(node)`."""
    name: str
    """Its qualified name within its module."""
    start: int
    """The line of its citation."""
    line: int
    """The line of its name."""
    intro_end: int
    """The last line of its docstring, or else of its signature."""
    end: int
    summary: str
    """The first paragraph of its docstring."""
    c_file: str
    c_line: int
    c_symbol: str
    anchors: tuple[Anchor, ...]
    invariants: tuple[Invariant, ...]

    @property
    def path(self) -> str:
        return self.source.path

    @property
    def module(self) -> str:
        return self.source.module

    @property
    def text(self) -> Mapping[int, str]:
        """Its source by line, from its citation to its end."""
        return dict(enumerate(self.source.lines[self.start - 1 : self.end], self.start))

    @property
    def dotted(self) -> str:
        return f"{self.module}.{self.name}"

    @property
    def c_lines(self) -> frozenset[int]:
        return frozenset(line for anchor in self.anchors for line in anchor.c_lines)

    @property
    def ties(self) -> tuple[Anchor, ...]:
        """Every line that stands for some C, in order: the anchors and the invariants."""
        return tuple(sorted((*self.anchors, *self.invariants), key=lambda anchor: anchor.line))


@frozen(eq=False)
class MirrorFunction(Cited):
    """A function that cites a C function, a part of one, a macro, an opcode, an op or a label."""

    node: ast.FunctionDef


@frozen(order=True)
class Problem:
    path: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


@frozen
class Mirror:
    cited: tuple[Cited, ...]
    """By file, and within a file in the order of its text."""
    sources: Mapping[str, Source]
    """By path."""
    problems: tuple[Problem, ...]
    """Comments that were meant as citations or anchors, and could not be used."""
    unmarked: tuple[Problem, ...]
    """Code that is neither tied to the C nor marked as ours."""
    ours: tuple[Ours, ...]

    @cached_property
    def functions(self) -> tuple[MirrorFunction, ...]:
        return tuple(cited for cited in self.cited if isinstance(cited, MirrorFunction))

    @cached_property
    def citing(self) -> Mapping[tuple[str, str], list[Cited]]:
        """By C file and symbol, the definitions that cite it, in the order of the C."""
        found = defaultdict(list)
        for cited in sorted(self.cited, key=lambda cited: cited.c_line):
            found[cited.c_file, cited.c_symbol].append(cited)
        return dict(found)

    @cached_property
    def tied(self) -> Mapping[tuple[str, int], list[tuple[Cited, Anchor]]]:
        """By C file and line, the statements and the invariants that stand for it."""
        found = defaultdict(list)
        for cited in self.cited:
            for tie in cited.ties:
                for c_line in tie.c_lines:
                    found[cited.c_file, c_line].append((cited, tie))
        return dict(found)

    def of(self, c_file: str, c_symbol: str) -> list[MirrorFunction]:
        """The functions that cite a C symbol."""
        return [f for f in self.citing.get((c_file, c_symbol), ()) if isinstance(f, MirrorFunction)]

    def at(self, c_file: str, c_line: int) -> list[tuple[Cited, Anchor]]:
        """The statements, fields or rows that stand for a C line."""
        ties = self.tied.get((c_file, c_line), ())
        return [(cited, tie) for cited, tie in ties if not isinstance(tie, Invariant)]

    def places(self, c_file: str, c_lines: Iterable[int]) -> list[str]:
        """As `path:line`, the statements and invariants that stand for some C lines."""
        ties = (found for line in c_lines for found in self.tied.get((c_file, line), ()))
        return list(dict.fromkeys(f"{cited.path}:{tie.line}" for cited, tie in ties))
