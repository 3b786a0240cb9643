"""Reads `programs.toml`: the small programs that the site offers as examples."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from attrs import frozen


@frozen
class Program:
    name: str
    title: str
    reaches: Sequence[str]
    """The C functions and opcodes that it is the example for."""
    source: str


@cache
def load_programs() -> tuple[Program, ...]:
    tables = tomllib.loads(Path(__file__).with_name("programs.toml").read_text(encoding="utf-8"))
    return tuple(Program(name, **fields) for name, fields in tables.items())
