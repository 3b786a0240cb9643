"""What a program needs besides the behaviour under test. `needs.toml` has the table.

A *need* is a feature of Python that a scenario uses but does not test, such as `async def`, a
module or reference counting. Its *probe* is a program that tries that feature alone. A failure for
want of one says nothing about the C.
"""

import re
import tomllib
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path

from attrs import Factory, frozen

from internal.scenarios.features import BUILTINS, features_of
from internal.scenarios.steps import without_labels

GENERATORS = "syntax:yield"
FAMILIES = ("syntax", "module", "builtin", "attribute", "repr", "refcount", "collector")
"""The first word of a need's tag, in the order in which a program comes up against them."""
SAMPLES = {KeyError: 'KeyError("text")', str: '"text"', list: "[]", dict: "{}"}


@frozen
class Need:
    tag: str
    probe: str
    """A program that tries this need alone."""
    prints: str = "ok"
    name: str = Factory(lambda need: f"`{need.tag.partition(':')[2]}`", takes_self=True)
    """To follow "no", as in "no reference counting"."""
    uses: Collection[str] = ()
    shows: str | None = None

    @property
    def order(self) -> tuple[bool, int, str]:
        return self.tag != GENERATORS, FAMILIES.index(self.tag.partition(":")[0]), self.tag

    @property
    def prerequisites(self) -> frozenset[str]:
        """The tags of what its probe needs. Without those, the probe proves nothing."""
        return needs_of(self.probe, self.prints) - {self.tag}


@frozen
class Table:
    needs: Mapping[str, Need]
    tags: Mapping[str, str | None]
    """By feature. None is for one that gets no probe."""


@cache
def load_table() -> Table:
    entries = tomllib.loads(Path(__file__).with_name("needs.toml").read_text(encoding="utf-8"))
    unprobed = dict.fromkeys(entries.pop("unprobed"))
    needs = {tag: Need(tag, **entry) for tag, entry in entries.items()}
    return Table(needs, unprobed | {used: n.tag for n in needs.values() for used in n.uses})


def owner_of(attribute: str) -> str | None:
    """An expression for a built-in object that has this attribute."""
    return next((sample for kind, sample in SAMPLES.items() if hasattr(kind, attribute)), None)


def tag_for(feature: str) -> str | None:
    if feature in load_table().tags:
        return load_table().tags[feature]
    if feature in BUILTINS:
        return f"builtin:{feature}"
    if feature.startswith("import "):
        return f"module:{feature.removeprefix('import ')}"
    tag = f"attribute:{feature.removeprefix('.')}"
    if feature.find(".") > 0 or tag in load_table().needs or owner_of(feature[1:]):
        return tag
    raise LookupError(f"needs.toml does not say how to probe {feature!r}")


@cache
def needs_of(program: str, output: str) -> frozenset[str]:
    """The tags of all that it takes for a program to print this output."""
    values = without_labels(output)
    shown = (n.tag for n in load_table().needs.values() if n.shows and re.search(n.shows, values))
    return frozenset(filter(None, (*map(tag_for, features_of(program)), *shown)))


def is_need(tag: str) -> bool:
    return tag.partition(":")[0] in FAMILIES


def need_for(tag: str) -> Need:
    if tag in load_table().needs:
        return load_table().needs[tag]
    family, _, name = tag.partition(":")
    if family == "module":
        return Need(tag, f'import {name}\nprint("ok")\n', name=f"{name} module")
    if family == "attribute" and (owner := owner_of(name)):
        return Need(tag, f'{owner}.{name}\nprint("ok")\n')
    setup = f"import {name.partition('.')[0]}\n" if family == "attribute" else ""
    return Need(tag, f'{setup}{name}\nprint("ok")\n')
