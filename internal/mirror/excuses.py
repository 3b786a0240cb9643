"""Reads `data/excuses.toml`: the C that the mirror leaves out, and the reason for each piece."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from attrs import frozen

from internal.cpython.lines import parse_lines
from internal.errors import UsageError

EXCUSES_PATH = "internal/mirror/data/excuses.toml"
GROUNDS = {"c-api-only": "C API only", "empty": "empty"}
SECTIONS = (*GROUNDS, "statements")


@frozen
class Excuse:
    """Why a whole definition has no mirror."""

    ground: str
    """Which kind of reason it is: one of the values of `GROUNDS`."""
    detail: str

    def __str__(self) -> str:
        return f"{self.ground}: {self.detail}"


@frozen
class Excused:
    """Some lines of a C file, whose statements the mirror leaves out for one reason."""

    file: str
    lines: tuple[int, ...]
    reason: str


@frozen
class Excuses:
    functions: Mapping[str, Excuse]
    """The definitions of genobject.c that have no mirror."""
    statements: tuple[Excused, ...]

    def reason(self, file: str, line: int) -> str | None:
        """Why the statement that starts on a line is left out, if it is."""
        reasons = (e.reason for e in self.statements if e.file == file and line in e.lines)
        return next(reasons, None)


def load_excuses(root: Path) -> Excuses:
    try:
        return parse_excuses((root / EXCUSES_PATH).read_text(encoding="utf-8-sig"))
    except (OSError, TypeError, ValueError) as error:
        raise UsageError(f"{EXCUSES_PATH}: {error}") from None


def parse_excuses(text: str) -> Excuses:
    sections = tomllib.loads(text)
    if unknown := [heading for heading in sections if heading not in SECTIONS]:
        raise ValueError(f"[{unknown[0]}] is not one of [{'], ['.join(SECTIONS)}]")
    functions = {
        name: Excuse(ground, reason(name, detail))
        for heading, ground in GROUNDS.items()
        for name, detail in table(sections, heading).items()
    }
    statements = (
        Excused(file, parse_lines(lines), reason(lines, detail))
        for file in table(sections, "statements")
        for lines, detail in table(sections["statements"], file).items()
    )
    return Excuses(functions, tuple(statements))


def table(parent: Mapping[str, object], key: str) -> dict[str, Any]:  # Any: TOML
    if not isinstance(found := parent.get(key, {}), dict):
        raise ValueError(f"{key} must be a table")
    return found


def reason(key: str, text: object) -> str:
    if not isinstance(text, str) or not text.strip():
        raise ValueError(f"the excuse for {key} gives no reason")
    return text
