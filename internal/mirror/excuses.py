"""Reads `data/excuses.toml`: the C that the mirror leaves out, and the reason for each piece."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import frozen

from internal.cpython.lines import parse_lines
from internal.errors import UsageError

EXCUSES_PATH = "internal/mirror/data/excuses.toml"
GROUNDS = {"c-api-only": "C API only", "empty": "empty"}
SECTIONS = (*GROUNDS, "statements")


@frozen
class Excuses:
    functions: Mapping[str, str]
    """Why a definition of genobject.c has no mirror: one of `GROUNDS`, a colon and the detail."""
    statements: Sequence[tuple[str, tuple[int, ...], str]]
    """A C file, some lines of it, and why the mirror leaves out their statements."""

    def reason(self, file: str, line: int) -> str | None:
        """Why the statement that starts on a line is left out, if it is."""
        return next((why for f, lines, why in self.statements if f == file and line in lines), None)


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
        name: f"{ground}: {why}"
        for heading, ground in GROUNDS.items()
        for name, why in reasons(sections, heading)
    }
    statements = [
        (file, parse_lines(lines), why)
        for file in table(sections, "statements")
        for lines, why in reasons(sections["statements"], file)
    ]
    return Excuses(functions, statements)


def table(parent: Mapping[str, object], key: str) -> dict[str, Any]:  # Any: TOML
    if not isinstance(found := parent.get(key, {}), dict):
        raise ValueError(f"{key} must be a table")
    return found


def reasons(parent: Mapping[str, object], key: str) -> Iterator[tuple[str, str]]:
    for subject, why in table(parent, key).items():
        if not isinstance(why, str) or not why.strip():
            raise ValueError(f"the excuse for {subject} gives no reason")
        yield subject, why
