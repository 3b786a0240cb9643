"""What a tree keeps in `.genmirror/`: its choices, and the base of the next merge."""

import json
from collections.abc import Mapping
from pathlib import Path

from attrs import asdict, field, frozen

from internal.errors import UsageError
from internal.port.into.choices import Choices
from internal.port.into.tree import read_text

FOLDER = ".genmirror"
SETTINGS, BASES = f"{FOLDER}/port.json", f"{FOLDER}/base.json"
FORMAT = 1


@frozen
class Base:
    """A file as genmirror last made it, before any edit of the port's."""

    path: str
    text: str


@frozen
class Saved:
    version: str = ""
    """Of the genmirror that wrote the tree, and of the CPython that it mirrored."""
    choices: Choices = field(factory=Choices)
    bases: Mapping[str, Base] = field(factory=dict)
    """By the path that `-o` gives each file."""

    def files(self) -> dict[str, str]:
        settings = {"format": FORMAT, "version": self.version, **asdict(self.choices)}
        bases = {
            file: {"path": base.path, "lines": base.text.split("\n")}
            for file, base in sorted(self.bases.items())
        }
        return {
            SETTINGS: json.dumps(settings, indent=2) + "\n",
            BASES: json.dumps(bases, indent=0) + "\n",
        }


def read_saved(root: Path) -> Saved:
    texts = read_text(root, SETTINGS), read_text(root, BASES)
    if texts == (None, None):
        return Saved()
    path = SETTINGS
    try:
        settings = json.loads(texts[0] or "")
        if settings.pop("format") != FORMAT:
            raise UsageError(f"a later genmirror wrote {root / path}; upgrade this one")
        version, choices = settings.pop("version"), Choices(**settings)
        path = BASES
        files = json.loads(texts[1] or "").items()
        bases = {file: Base(base["path"] + "", "\n".join(base["lines"])) for file, base in files}
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        message = f"{root / path} is missing or damaged ({error}); restore it from version control"
        raise UsageError(message) from None
    return Saved(version, choices, bases)
