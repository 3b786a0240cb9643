"""Some lines of a C function, with where to find them in the mirror."""

from collections.abc import Iterable

from attrs import frozen

from internal.cpython.index import permalink
from internal.cpython.lines import format_lines
from internal.mirror import Cited, load_mirror
from internal.recorder.passages import CLine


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
    def mirror(self) -> Cited:
        """The mirror's function that has the first of these lines. It may mirror only a label."""
        function, _ = load_mirror().at(self.file, self.lines[0])[0]
        return function

    @property
    def mirror_name(self) -> str:
        """The name of the function that mirrors the C function as a whole."""
        return load_mirror().of(self.file, self.symbol)[0].name


def places(lines: Iterable[CLine]) -> tuple[Place, ...]:
    """Gather lines by function, keeping the order in which the functions come."""
    gathered: dict[tuple[str, str], set[int]] = {}
    for file, symbol, line in lines:
        gathered.setdefault((file, symbol), set()).add(line)
    return tuple(Place(*key, tuple(sorted(numbers))) for key, numbers in gathered.items())
