"""The scenarios: small programs put together from the files in `topics/`.

Each file is a topic, and gives its scenarios that tag. It may hold:

- `[[matrix]]`: a scenario for each of `kinds` by `bodies` by `states` by `operations`, named
  `KIND-BODY-STATE-OPERATION`. The program is the body and then the state, with the operation in
  place of `$operation`.
- `[scenarios.NAME]`: a `program` written out, named `KIND-NAME` for each of its `kinds`.

Either may add `tags`. Programs are written for a generator (see `kinds.py`), with the shorthand of
`steps.py`, and use whatever they like from `parts.toml`.

Baselines hold scenarios' names, so a name never changes. A scenario that is added after a release
says `since = N`, on itself or at the top of its file, where N is the next edition of the suite.
"""

import itertools
import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from attrs import frozen

from internal.scenarios.kinds import KINDS
from internal.scenarios.needs import is_need, needs_of
from internal.scenarios.steps import expand_steps

SUITE = Path(__file__).parent
EXPECTED = SUITE / "expected.toml"
TOPICS = (
    "protocol",
    "arguments",
    "delegation",
    "awaitables",
    "exceptions",
    "finalization",
    "hooks",
    "warnings",
    "introspection",
    "frames",
    "scopes",
    "contextvars",
    "copying",
    "signals",
    "tracing",
)
USE_OF_A_PART = re.compile(r"(?<![\w.])(?<!def )(\w+)(?=[.()])")

type Table = dict[str, Any]  # Any: TOML, in the shape described above


@frozen
class Scenario:
    name: str
    kind: str
    topic: str
    main_tags: tuple[str, ...]
    """Its kind, its topics, its modules, and any need that its text does not show."""
    program: str
    since: int
    """The edition of the suite that first had it."""

    @property
    def expected(self) -> str:
        """What CPython prints."""
        return str(read_table(EXPECTED)[self.name])

    @property
    def needs(self) -> frozenset[str]:
        """The tags of what it needs besides the behaviour under test."""
        return needs_of(self.program, self.expected).union(filter(is_need, self.main_tags))

    @property
    def tags(self) -> tuple[str, ...]:
        return (*self.main_tags, *sorted(self.needs.difference(self.main_tags)))


@cache
def read_table(path: Path) -> Table:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def parts_used(source: str, parts: Mapping[str, str]) -> set[str]:
    direct = parts.keys() & USE_OF_A_PART.findall(source)
    others = {name: text for name, text in parts.items() if name not in direct}
    return direct.union(*(parts_used(parts[name], others) for name in direct))


def assemble(source: str) -> tuple[str, list[str]]:
    """The source after the parts that it uses, and which of those are modules."""
    parts = read_table(SUITE / "parts.toml")
    used = sorted(parts_used(source, parts), key=list(parts).index)
    modules = [part for part in used if parts[part].startswith("import ")]
    imports = "".join(f"{parts[module]}\n" for module in modules)
    blocks = [imports, *(parts[part] for part in used if part not in modules), source]
    return "\n".join(block for block in blocks if block), modules


def written_out(table: Table) -> Iterator[tuple[Table, str, str, str]]:
    """Each scenario of a topic's file: its entry there, its kind, its name and its shorthand."""
    for matrix in table.get("matrix", []):
        axes = (matrix[axis] for axis in ("kinds", "bodies", "states", "operations"))
        for kind, body, state, operation in itertools.product(*axes):
            steps = table["states"][state].replace("$operation", table["operations"][operation])
            yield matrix, kind, f"{body}-{state}-{operation}", f"{table['bodies'][body]}\n{steps}"
    for name, entry in table.get("scenarios", {}).items():
        for kind in entry["kinds"]:
            yield entry, kind, name, entry["program"]


def read_topic(topic: str) -> Iterator[Scenario]:
    table = read_table(SUITE / "topics" / f"{topic}.toml")
    for entry, kind, name, shorthand in written_out(table):
        program, modules = assemble(expand_steps(KINDS[kind](shorthand)))
        tags = {kind, topic, *entry.get("tags", []), *(f"module:{module}" for module in modules)}
        since = entry.get("since") or table.get("since") or 1
        yield Scenario(f"{kind}-{name}", kind, topic, tuple(sorted(tags)), program, since)


@cache
def all_scenarios() -> tuple[Scenario, ...]:
    return tuple(scenario for topic in TOPICS for scenario in read_topic(topic))


def edition() -> int:
    return max(scenario.since for scenario in all_scenarios())
