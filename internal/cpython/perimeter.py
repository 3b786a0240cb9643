"""The perimeter: which of CPython's C genmirror mirrors or describes, in `data/perimeter.toml`."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from attrs import frozen

DATA = Path(__file__).with_name("data")
PERIMETER_PATH = "internal/cpython/data/perimeter.toml"
GENOBJECT = "Objects/genobject.c"


@frozen
class Perimeter:
    """All of genobject.c is inside it. Each mapping is by C file."""

    mirrored: Mapping[str, Sequence[str]]
    """The symbols that must have a mirror."""
    host: Mapping[str, Mapping[str, str]]
    """The symbols that stay the host's, each with what it does."""

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((GENOBJECT, *self.mirrored, *self.host)))

    def holds(self, file: str, name: str) -> bool:
        listed = (*self.mirrored.get(file, ()), *self.host.get(file, ()))
        return file == GENOBJECT or name in listed


@cache
def load_perimeter() -> Perimeter:
    return Perimeter(**tomllib.loads((DATA / "perimeter.toml").read_text(encoding="utf-8")))
