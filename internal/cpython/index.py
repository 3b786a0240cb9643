"""Facts about the pinned C, with none of its text. `genmirror xref index DIR` writes the file.

Inside the perimeter, the index knows each statement and each name. Outside it, the index knows only
where a file's definitions are, and which lines name them.
"""

import hashlib
import json
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from enum import StrEnum
from functools import cache, cached_property, partial
from operator import attrgetter
from typing import Any

from attrs import astuple, frozen

from internal import pin
from internal.cpython.perimeter import DATA, load_perimeter
from internal.cpython.perimeter import GENOBJECT as GENOBJECT

INDEX_PATH = DATA / "index.json"

BYTECODES = "Python/bytecodes.c"
CEVAL = "Python/ceval.c"
FILES = load_perimeter().files


class Kind(StrEnum):
    FUNCTION = "function"
    OPCODE = "opcode"
    OP = "op"
    """A piece of an opcode, or a label of the eval loop."""
    DATA = "data"
    """A type object, a table, a docstring or a constant."""
    TYPE = "type"
    MACRO = "macro"
    USE = "use"
    """Defined elsewhere in CPython, and placed where genobject.c first uses it."""

    @property
    def is_code(self) -> bool:
        return self in (Kind.FUNCTION, Kind.OPCODE, Kind.OP)


class Role(StrEnum):
    """What a C statement does, which decides what the mirror must have for it.

    The first four need an anchor, an assert needs an invariant, and the others need nothing.
    """

    ACTION = "action"
    BRANCH = "branch"
    MEMBER = "member"
    """A field of a struct, a value of an enum, or a row of a table."""
    REFERENCE_COUNT = "reference count"
    ASSERT = "assert"
    CAST = "cast"
    DECLARATION = "declaration"
    """Of a variable, with no value."""
    ALLOCATION_FAILURE = "allocation failure"
    ALLOCATOR = "allocator call"
    """It frees an object's memory, or tells the collector about it."""
    STACK_POINTER = "stack pointer"
    """It keeps the eval loop's copy of the stack pointer, or of a stack item, up to date."""
    OTHER_BUILD = "other build"
    """It does nothing in the default build: it is for debugging, free threading or the JIT."""
    EMPTY_SLOT = "empty slot"
    """An unused slot of a type, or the row that ends a table."""

    @property
    def needs_anchor(self) -> bool:
        return self in (Role.ACTION, Role.BRANCH, Role.MEMBER, Role.REFERENCE_COUNT)


@frozen(order=True)
class Statement:
    """A statement of the C, from `line` to `end`. For a branch, that is its heading."""

    line: int
    end: int
    role: Role

    @property
    def lines(self) -> range:
        return range(self.line, self.end + 1)


@frozen
class Symbol:
    """Something that a C file defines, over the lines `start` to `end` inclusive."""

    file: str
    name: str
    kind: Kind
    start: int
    line: int
    """The line to cite: that of its name, or for a type its first."""
    end: int
    made_of: tuple[str, ...] = ()
    """The ops that an opcode runs, in order, or the macro that holds a struct's fields."""

    def __contains__(self, line: int) -> bool:
        return self.start <= line <= self.end

    @property
    def lines(self) -> range:
        return range(self.start, self.end + 1)

    @property
    def location(self) -> str:
        return f"{self.file}:{self.start}" + (f"-{self.end}" if self.end > self.start else "")

    @property
    def with_span(self) -> str:
        """As in `gen_close (386-453)`."""
        return f"{self.name} ({self.start}-{self.end})"

    @property
    def permalink(self) -> str:
        return permalink(self.file, self.start, self.end)


@frozen(eq=False)
class CFile:
    path: str
    sha256: str
    line_count: int
    symbols: Mapping[str, Symbol]
    """By name, in the file's order."""
    fingerprints: Mapping[int, str]
    """A short hash of each line that is inside the perimeter."""
    statements: Sequence[Statement]
    """Those inside the perimeter, in the file's order."""
    logic_lines: frozenset[int]
    """The lines that branch, return, raise, change state or call a sibling. genobject.c only."""
    mentions: Mapping[str, Sequence[int]]
    """The lines of code that hold each name. One that is only in comments or strings has none.

    Inside the perimeter that is every name, and outside it those that the file defines.
    """

    @cached_property
    def idle_lines(self) -> frozenset[int]:
        """The lines inside the perimeter that are blank, or hold only a brace or a comment."""
        code = {line for statement in self.statements for line in statement.lines}
        code.update(*self.mentions.values())
        return frozenset(n for n, kept in self.fingerprints.items() if kept not in ELSE) - code

    def extent(self, symbol: Symbol) -> list[range]:
        """Where a symbol's code is, in the order that it runs, with what it is made of."""
        ops = [self.symbols[name].lines for name in symbol.made_of]
        if inside := [lines for lines in ops if lines.start in symbol]:
            return [symbol.lines if op is inside[0] else op for op in ops if op not in inside[1:]]
        return [symbol.lines, *ops]

    def statements_of(self, symbol: Symbol) -> list[Statement]:
        position = partial(bisect_left, self.statements, key=attrgetter("line"))
        runs = (self.statements[position(r.start) : position(r.stop)] for r in self.extent(symbol))
        return [statement for run in runs for statement in run]

    def symbol_at(self, line: int) -> Symbol | None:
        """The definition that holds a line. An opcode is preferred to a piece of it."""
        holders = [symbol for symbol in self.symbols.values() if line in symbol]
        return min(holders, key=lambda symbol: symbol.kind is Kind.OP, default=None)


@frozen
class Index:
    version: str
    files: Mapping[str, CFile]

    def symbol(self, file: str, name: str) -> Symbol | None:
        return self.files[file].symbols.get(name) if file in self.files else None

    @property
    def functions(self) -> list[Symbol]:
        """Every function of genobject.c."""
        return [s for s in self.files[GENOBJECT].symbols.values() if s.kind is Kind.FUNCTION]


def permalink(file: str, start: int, end: int | None = None) -> str:
    """The address of a line, or of a run of lines, at the pinned tag."""
    lines = f"L{start}" if end in (None, start) else f"L{start}-L{end}"
    return f"{pin.REPOSITORY}/blob/{pin.TAG}/{file}#{lines}"


def fingerprint(line: str) -> str:
    """A hash of a line that ignores its indentation and spacing."""
    return hashlib.blake2s(" ".join(line.split()).encode(), digest_size=3).hexdigest()


ELSE = frozenset(map(fingerprint, ("else {", "} else {", "else")))


@cache
def load_index() -> Index:
    return loads(INDEX_PATH.read_text(encoding="utf-8"))


def loads(text: str) -> Index:
    document = json.loads(text)
    files = {path: load_file(path, facts) for path, facts in document["files"].items()}
    return Index(document["cpython"], files)


def load_file(path: str, facts: Mapping[str, Any]) -> CFile:
    symbols = {
        name: Symbol(path, name, Kind(kind), start, line, end, tuple(made_of))
        for name, kind, start, line, end, *made_of in facts["symbols"]
    }
    return CFile(
        path,
        facts["sha256"],
        facts["lines"],
        symbols,
        dict(facts["fingerprints"]),
        [Statement(line, end, Role(role)) for line, end, role in facts["statements"]],
        frozenset(facts["logic_lines"]),
        facts["mentions"],
    )


def dumps(index: Index) -> str:
    """The index as JSON, with a line for each record."""
    files = {
        file.path: {
            "sha256": file.sha256,
            "lines": file.line_count,
            "symbols": [
                (s.name, s.kind, s.start, s.line, s.end, *s.made_of) for s in file.symbols.values()
            ],
            "fingerprints": list(file.fingerprints.items()),
            "statements": list(map(astuple, file.statements)),
            "logic_lines": sorted(file.logic_lines),
            "mentions": dict(sorted(file.mentions.items())),
        }
        for file in index.files.values()
    }
    return json.dumps({"cpython": index.version, "files": files}).replace("], ", "],\n") + "\n"
