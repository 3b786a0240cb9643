"""Some lines of a C function, with where to find them in the mirror and in a port's Go."""

from collections.abc import Iterable

from attrs import frozen

from internal.conform.running.implementation import Implementation
from internal.cpython.index import load_index, permalink
from internal.cpython.lines import format_lines
from internal.gotree.port import Port
from internal.mirror import Cited, load_mirror
from internal.mirror.gopy import go_name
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


@frozen
class GoCode:
    name: str
    location: str
    """Its file and, if the tree was read, its line."""

    def __str__(self) -> str:
        return f"{self.name} ({self.location})"


@frozen
class GoSource:
    """The Go that a report points at."""

    port: Port | None
    """The tree that `--port` names. Without one, the names on record for gopy are used."""

    @property
    def title(self) -> str:
        return "port" if self.port else "gopy"

    def find(self, place: Place) -> GoCode | None:
        """A port's statement if one is anchored to these lines, and otherwise the function."""
        if self.port is None:
            go = go_name(place.symbol)
            return GoCode(go.actual, go.file) if go.actual and go.file else None
        symbol = load_index().symbol(place.file, place.symbol)
        if not (symbol and (found := self.port.place(symbol, place.lines))):
            return None
        counterpart, line = found
        return GoCode(counterpart.name, counterpart.file.location(line))


def go_source(implementation: Implementation, port: Port | None) -> GoSource | None:
    """gopy's names would only mislead in a report on something else."""
    return GoSource(port) if port or implementation.is_gopy else None
