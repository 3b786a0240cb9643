"""A port's Go tree, and which of it stands for each C symbol."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import groupby, product
from pathlib import Path

from attrs import frozen

from internal.cpython.index import Index, Symbol
from internal.gotree.anchors import Anchor
from internal.gotree.citations import Citation, holds
from internal.gotree.files import read_sources
from internal.gotree.source import GoFile, on_lines, read_go, within
from internal.gotree.syntax import Declaration
from internal.spelling import bare, likeness


@frozen
class Counterpart:
    """Go that stands for a C symbol, over the lines `start` to `end`, comment included."""

    symbol: Symbol
    file: GoFile
    declaration: Declaration
    start: int
    end: int
    citations: tuple[Citation, ...]
    """Those that tie it to the symbol."""

    @property
    def name(self) -> str:
        return self.declaration.name

    @property
    def is_whole(self) -> bool:
        """Whether it is a whole declaration, and not just a statement, a case or a field of one."""
        return (self.start, self.end) == (self.declaration.start, self.declaration.end)

    @property
    def line(self) -> int:
        """The line to point at: that of `func`, or else that of its citation."""
        return self.declaration.line if self.is_whole else self.citations[0].line

    @property
    def location(self) -> str:
        return self.file.location(self.line)

    @property
    def source(self) -> list[str]:
        """Its text, without line ends: `source[0]` is line `start`."""
        return self.file.lines[self.start - 1 : self.end]

    @property
    def c_line(self) -> int:
        """The line that it cites, or should: that of its symbol, or of the part that it ports."""
        first = self.citations[0]
        inside = (line for line in first.c_lines if holds(first.c, self.symbol, line))
        return first.meant or next(inside, self.symbol.line)

    @property
    def anchors(self) -> list[Anchor]:
        """Those in it that are about the symbol's file."""
        anchors = on_lines(self.file.anchors, self.start, self.end)
        return [anchor for anchor in anchors if anchor.c_file == self.symbol.file]


@frozen
class Port:
    root: Path
    files: tuple[GoFile, ...]
    unreadable: tuple[str, ...]
    """A message for each file or directory that could not be read."""
    counterparts: Mapping[Symbol, list[Counterpart]]

    def of(self, symbol: Symbol) -> list[Counterpart]:
        """The Go that stands for a symbol: its port first, then copies, helpers and fragments."""
        return self.counterparts.get(symbol, [])

    @cached_property
    def anchored(self) -> Mapping[tuple[str, int], tuple[GoFile, Anchor]]:
        """By C file and line, the Go that stands for it, wherever that is. Tests do not count."""
        anchors = ((go, a) for go in self.files if not go.is_test for a in go.anchors)
        return {(a.c_file, n): (go, a) for go, a in reversed(list(anchors)) for n in a.c_lines}

    def place(self, symbol: Symbol, c_lines: Iterable[int]) -> tuple[Counterpart, int] | None:
        """The Go statement that is anchored to one of these lines, or else the symbol's port."""
        found = self.of(symbol)
        for c_line, counterpart in product(c_lines, found):
            for anchor in counterpart.anchors:
                if c_line in anchor.c_lines:
                    return counterpart, anchor.line
        return (found[0], found[0].line) if found else None


def read_port(root: Path, index: Index) -> Port:
    """`root` is a directory or one Go file. Raises `UsageError` if it has no Go to read."""
    sources, unreadable = read_sources(root)
    files = tuple(
        read_go(path, path.name if path == root else path.relative_to(root).as_posix(), text, index)
        for path, text in sources.items()
    )
    found = (
        counterpart
        for file in files
        for declaration in file.declarations
        for counterpart in counterparts_in(file, declaration)
    )
    counterparts = defaultdict(list)
    for counterpart in sorted(found, key=rank):
        for symbol in with_opcode(counterpart.symbol, index):
            counterparts[symbol].append(counterpart)
    return Port(root, files, tuple(unreadable), dict(counterparts))


def counterparts_in(file: GoFile, declaration: Declaration) -> Iterator[Counterpart]:
    """A citation in a doc comment is about the whole declaration.

    So are those in the body of a function that cites nothing else. Any other is about the statement
    or field beneath it.
    """
    cited = defaultdict(list)
    for citation in within(file.citations, declaration):
        for symbol in citation.subjects:
            cited[symbol].append(citation)
    is_only_subject = len(cited) == 1 and declaration.is_function and declaration.name != "init"
    for symbol, citations in cited.items():
        if citations[0].line <= declaration.line or is_only_subject:
            start, end = declaration.start, declaration.end
            yield Counterpart(symbol, file, declaration, start, end, tuple(citations))
        else:
            for lines, run in groupby(citations, lambda citation: citation.comment.block.subject):
                yield Counterpart(symbol, file, declaration, lines[0], lines[-1], tuple(run))


def with_opcode(symbol: Symbol, index: Index) -> list[Symbol]:
    """Go that cites the op `_SEND` stands for the opcode `SEND` too."""
    opcode = index.symbol(symbol.file, symbol.name.removeprefix("_"))
    return [symbol, opcode] if opcode and symbol.name in opcode.made_of else [symbol]


def rank(found: Counterpart) -> tuple[float, ...]:
    """A sort key that puts first the Go that is likeliest to be the symbol's port.

    A citation that has a hint is about only some lines of the C, so it counts for less.
    """
    first = found.citations[0]
    is_wrapper = found.end - found.line < 3 and len(found.symbol.lines) > 10
    return (
        found.file.is_test,
        not found.is_whole,
        found.declaration.is_function != found.symbol.kind.is_code,
        first.line > found.declaration.line,
        bool(first.hint),
        first.meant not in (None, found.symbol.line),
        -len(found.anchors),
        is_wrapper,
        -likeness(bare(found.name), bare(found.symbol.name)),
    )
