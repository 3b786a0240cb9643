"""What has no mirror, and why: `data/excuses.toml`."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

from attrs import frozen

from internal.errors import UsageError

EXCUSES_PATH = "internal/xref/data/excuses.toml"
GROUNDS = {"memory-management": "memory management", "c-api-only": "C API only"}


@frozen
class Excuse:
    ground: str
    """A value of `GROUNDS`."""
    detail: str

    def __str__(self) -> str:
        return f"{self.ground}: {self.detail}"


@frozen
class Excuses:
    functions: Mapping[str, Excuse]
    lines: Mapping[int, str]


def load_excuses(root: Path) -> Excuses:
    try:
        return parse_excuses((root / EXCUSES_PATH).read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UsageError(f"{EXCUSES_PATH}: {error}") from None


def parse_excuses(text: str) -> Excuses:
    sections = tomllib.loads(text)
    for heading, section in sections.items():
        if heading not in (*GROUNDS, "lines") or not isinstance(section, dict):
            raise ValueError(f"[{heading}] is not one of [{'], ['.join(GROUNDS)}] or [lines]")
        for key, reason in section.items():
            if not isinstance(reason, str) or not reason.strip():
                raise ValueError(f"the excuse for {key} gives no reason")
    return Excuses(
        {
            name: Excuse(ground, detail)
            for heading, ground in GROUNDS.items()
            for name, detail in sections.get(heading, {}).items()
        },
        {int(line): reason for line, reason in sections.get("lines", {}).items()},
    )
