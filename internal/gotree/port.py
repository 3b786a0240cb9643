"""A port's Go tree, and which of it stands for each C symbol."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from attrs import frozen

from internal.errors import UsageError
from internal.gotree.citations import Citation
from internal.gotree.files import go_files
from internal.gotree.source import Anchor, GoFile, named_symbols, read_go
from internal.gotree.syntax import Declaration
from internal.xref.index import Index, Kind, Symbol
from internal.xref.spelling import bare, likeness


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
        """Otherwise it is a statement, a case or a field of the declaration."""
        return (self.start, self.end) == (self.declaration.start, self.declaration.end)

    @property
    def line(self) -> int:
        """The line to point at: that of `func`, or for a part that of its citation."""
        return self.declaration.line if self.is_whole else self.citations[0].line

    @property
    def location(self) -> str:
        return self.file.location(self.line)

    @property
    def source(self) -> list[str]:
        """Its text, without line ends: `source[0]` is line `start`."""
        lines = self.file.source.split(b"\n")[self.start - 1 : self.end]
        return [line.removesuffix(b"\r").decode("utf-8-sig", "replace") for line in lines]

    @property
    def anchors(self) -> list[Anchor]:
        """Those in it that are about the symbol's file."""
        return [
            anchor
            for anchor in self.file.anchors
            if self.start <= anchor.line <= self.end and anchor.c_file == self.symbol.file
        ]


@frozen
class Place:
    """A line of Go to point at."""

    counterpart: Counterpart
    line: int
    is_anchor: bool
    """It is the very statement, and not just the code that holds it."""

    @property
    def location(self) -> str:
        return self.counterpart.file.location(self.line)


@frozen
class Port:
    root: Path
    files: tuple[GoFile, ...]
    """Those that mention a pinned C file."""
    files_read: int
    unreadable: tuple[str, ...]
    """A message for each file or directory that could not be read."""
    counterparts: Mapping[Symbol, list[Counterpart]]

    def of(self, symbol: Symbol) -> list[Counterpart]:
        """The Go that stands for a symbol: its port first, then copies, helpers and parts."""
        return self.counterparts.get(symbol, [])

    def place(self, symbol: Symbol, c_line: int | None = None) -> Place | None:
        """Where to look: at the statement anchored to `c_line`, or else at the symbol's port."""
        found = self.of(symbol)
        for counterpart in found:
            for anchor in counterpart.anchors:
                if c_line in anchor.c_lines:
                    return Place(counterpart, anchor.line, is_anchor=True)
        return Place(found[0], found[0].line, is_anchor=False) if found else None


def read_port(root: Path, index: Index) -> Port:
    """`root` is a directory or one Go file. Raises `UsageError` if it has no Go to read."""
    errors: list[OSError] = []
    paths = go_files(root, errors.append)
    pinned = [Path(c_file).name.encode() for c_file in index.files]
    files, files_read = [], 0
    for path in paths:
        try:
            source = path.read_bytes()
        except OSError as error:
            errors.append(error)
            continue
        files_read += 1
        if any(name in source for name in pinned):
            name = path.name if path == root else path.relative_to(root).as_posix()
            files.append(read_go(path, name, source, index))
    unreadable = tuple(f"cannot read {error.filename}: {error.strerror}" for error in errors)
    if not files_read:
        no_go = f"{root} has no Go files" if root.is_dir() else f"{root} is not a Go file"
        raise UsageError(unreadable[0] if unreadable else no_go)
    counterparts = defaultdict(list)
    for found in sorted((c for file in files for c in counterparts_in(file, index)), key=rank):
        counterparts[found.symbol].append(found)
    return Port(root, tuple(files), files_read, unreadable, dict(counterparts))


def counterparts_in(file: GoFile, index: Index) -> Iterator[Counterpart]:
    """A citation goes by its name, since its line is often stale.

    One in a doc comment is about the whole declaration. So are those in the body of a function that
    cites nothing else. Any other is about the statement or field beneath it.
    """
    for declaration in file.declarations:
        cited = defaultdict(list)
        for citation in file.citations:
            if declaration.start <= citation.line <= declaration.end:
                for symbol in named_symbols(citation, index):
                    cited[symbol].append(citation)
        is_only_subject = len(cited) == 1 and declaration.is_function and declaration.name != "init"
        for symbol, citations in cited.items():
            if citations[0].line <= declaration.line or is_only_subject:
                start, end = declaration.start, declaration.end
                yield Counterpart(symbol, file, declaration, start, end, tuple(citations))
                continue
            for part in dict.fromkeys(citation.comment.subject for citation in citations):
                within = tuple(found for found in citations if found.comment.subject == part)
                yield Counterpart(symbol, file, declaration, part[0], part[-1], within)


def rank(found: Counterpart) -> tuple[float, ...]:
    """Lowest for the likeliest to be the symbol's port. A citation with a hint is of a part."""
    first = found.citations[0]
    is_code = found.symbol.kind in (Kind.FUNCTION, Kind.OPCODE, Kind.OP)
    return (
        found.file.is_test,
        not found.is_whole,
        found.declaration.is_function != is_code,
        first.line > found.declaration.line,
        bool(first.hint),
        -len(found.anchors),
        -likeness(bare(found.name), bare(found.symbol.name)),
    )
