"""Where to look in an implementation's own Go, for a place in the C."""

from attrs import frozen

from internal.conform.diagnosis.places import Place
from internal.conform.running.implementation import Implementation
from internal.cpython.index import load_index
from internal.gotree.port import Port
from internal.mirror.gopy import go_name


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
        found = [at for line in place.lines if symbol and (at := self.port.place(symbol, line))]
        best = max(found, key=lambda at: at.is_anchor, default=None)
        return GoCode(best.counterpart.name, best.location) if best else None


def go_source(implementation: Implementation, port: Port | None) -> GoSource | None:
    """gopy's names would only mislead in a report on something else."""
    return GoSource(port) if port or implementation.is_gopy else None
