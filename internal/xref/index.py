"""Facts about the pinned C, with none of its text. `genmirror xref index DIR` writes the file."""

import hashlib
import json
from collections.abc import Mapping
from enum import StrEnum
from functools import cache
from itertools import batched
from pathlib import Path

from attrs import frozen

from internal import pin

DATA = Path(__file__).with_name("data")
INDEX_PATH = DATA / "index.json"
FORMAT = 1

GENOBJECT = "Objects/genobject.c"
BYTECODES = "Python/bytecodes.c"
CEVAL = "Python/ceval.c"
FILES = (GENOBJECT, BYTECODES, CEVAL)

GENERATOR_OPCODES = (
    "RESUME",
    "RETURN_GENERATOR",
    "YIELD_VALUE",
    "SEND",
    "END_SEND",
    "CLEANUP_THROW",
    "GET_YIELD_FROM_ITER",
    "GET_AWAITABLE",
    "GET_AITER",
    "GET_ANEXT",
    "END_ASYNC_FOR",
)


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

    def __contains__(self, line: int) -> bool:
        return self.start <= line <= self.end

    @property
    def lines(self) -> range:
        return range(self.start, self.end + 1)

    @property
    def location(self) -> str:
        return f"{self.file}:{self.start}" + (f"-{self.end}" if self.end > self.start else "")

    @property
    def permalink(self) -> str:
        return permalink(self.file, self.start, self.end)


@frozen
class CFile:
    path: str
    sha256: str
    symbols: Mapping[str, Symbol]
    """By name, in the file's order."""
    fingerprints: tuple[str, ...]
    """One for each line: `fingerprints[0]` is line 1's."""
    logic_lines: frozenset[int]
    """The lines that branch, return, raise, change state or call a sibling. genobject.c only."""
    mentions: frozenset[str]
    """Names that the file uses and does not define at the top level. genobject.c only."""

    def fingerprints_of(self, symbol: Symbol) -> tuple[str, ...]:
        return self.fingerprints[symbol.start - 1 : symbol.end]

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

    @property
    def opcodes(self) -> list[Symbol]:
        """The opcodes that drive generators."""
        return [s for name in GENERATOR_OPCODES if (s := self.symbol(BYTECODES, name))]

    @property
    def logic_lines(self) -> frozenset[int]:
        return self.files[GENOBJECT].logic_lines


def permalink(file: str, start: int, end: int | None = None) -> str:
    """The address of a line, or of a run of lines, at the pinned tag."""
    lines = f"L{start}" if end in (None, start) else f"L{start}-L{end}"
    return f"{pin.REPOSITORY}/blob/{pin.TAG}/{file}#{lines}"


def fingerprint(line: str) -> str:
    """A hash of a line that ignores its indentation and spacing."""
    return hashlib.blake2s(" ".join(line.split()).encode(), digest_size=3).hexdigest()


@cache
def load_index() -> Index:
    return loads(INDEX_PATH.read_text(encoding="utf-8"))


def loads(text: str) -> Index:
    document = json.loads(text)
    files = {
        path: CFile(
            path,
            facts["sha256"],
            {name: _parse_symbol(path, name, row) for name, row in facts["symbols"].items()},
            tuple(_words(facts["fingerprints"])),
            frozenset(map(int, _words(facts["logic_lines"]))),
            frozenset(_words(facts["mentions"])),
        )
        for path, facts in document["files"].items()
    }
    return Index(document["cpython"], files)


def dumps(index: Index) -> str:
    """The index as JSON. Long lists are packed into rows of words, to keep the file short."""
    files = {
        file.path: {
            "sha256": file.sha256,
            "symbols": {
                s.name: f"{s.kind} {s.start} {s.line} {s.end}" for s in file.symbols.values()
            },
            "logic_lines": _rows([str(line) for line in sorted(file.logic_lines)], 20),
            "mentions": _rows(sorted(file.mentions), 5),
            "fingerprints": _rows(list(file.fingerprints), 20),
        }
        for file in index.files.values()
    }
    return json.dumps({"format": FORMAT, "cpython": index.version, "files": files}, indent=1) + "\n"


def _parse_symbol(file: str, name: str, row: str) -> Symbol:
    kind, start, line, end = row.split()
    return Symbol(file, name, Kind(kind), int(start), int(line), int(end))


def _words(rows: list[str]) -> list[str]:
    return " ".join(rows).split()


def _rows(words: list[str], width: int) -> list[str]:
    return [" ".join(row) for row in batched(words, width, strict=False)]
