"""Some lines of a C function, with where to find them in the mirror."""

from collections.abc import Iterable
from functools import cache

from attrs import frozen

from internal.cpython.index import permalink
from internal.cpython.lines import format_lines
from internal.mirror import load_mirror
from internal.recorder.passages import CLine


@frozen
class Statement:
    """A statement of the mirror."""

    function: str
    path: str
    lines: range

    @property
    def name(self) -> str:
        return self.function.rpartition(".")[2]


@frozen
class Place:
    file: str
    symbol: str
    lines: tuple[int, ...]

    @property
    def numbers(self) -> str:
        return format_lines(self.lines)

    @property
    def citation(self) -> str:
        return f"{self.file}:{self.numbers}"

    @property
    def short_citation(self) -> str:
        return self.citation.rpartition("/")[2]

    @property
    def permalink(self) -> str:
        return permalink(self.file, self.lines[0], self.lines[-1])

    @property
    def statements(self) -> list[Statement]:
        return list(dict.fromkeys(statement_at(self.file, line) for line in self.lines))

    @property
    def mirror_name(self) -> str:
        """Of the function that mirrors the symbol, whichever of its parts has these lines."""
        return load_mirror().of(self.file, self.symbol)[0].name

    @property
    def mirror(self) -> Statement:
        return statement_at(self.file, self.lines[0])


@cache
def statement_at(file: str, line: int) -> Statement:
    function, anchor = load_mirror().at(file, line)[0]
    return Statement(function.dotted, function.path, range(anchor.line, anchor.end_line + 1))


def places(lines: Iterable[CLine]) -> tuple[Place, ...]:
    """Gather lines by function, keeping the order in which the functions come."""
    gathered: dict[tuple[str, str], set[int]] = {}
    for file, symbol, line in lines:
        gathered.setdefault((file, symbol), set()).add(line)
    return tuple(Place(*key, tuple(sorted(numbers))) for key, numbers in gathered.items())
