"""Reads `data/perimeter.toml`, which lists the C that genmirror mirrors or describes."""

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
    """The keys of each mapping are C files. genobject.c needs no list, as all of it is inside."""

    mirrored: Mapping[str, Sequence[str]]
    """The symbols that must have a mirror."""
    host: Mapping[str, Mapping[str, str]]
    """The symbols that are left to the CPython that runs genmirror, each with what it does."""

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((GENOBJECT, *self.mirrored, *self.host)))

    def holds(self, file: str, name: str) -> bool:
        listed = (*self.mirrored.get(file, ()), *self.host.get(file, ()))
        return file == GENOBJECT or name in listed


@cache
def load_perimeter() -> Perimeter:
    return Perimeter(**tomllib.loads((DATA / "perimeter.toml").read_text(encoding="utf-8")))
