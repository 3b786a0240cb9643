"""Small programs that between them reach every mirrored function: `data/programs.toml`."""

import tomllib
from collections.abc import Sequence
from functools import cache

from attrs import frozen

from internal.xref.perimeter import DATA


@frozen
class Program:
    name: str
    title: str
    reaches: Sequence[str]
    """The C functions and opcodes that it is the example for."""
    source: str


@cache
def load_programs() -> tuple[Program, ...]:
    tables = tomllib.loads((DATA / "programs.toml").read_text(encoding="utf-8"))
    return tuple(Program(name, **fields) for name, fields in tables.items())
