"""The scenarios: small programs put together from the files in `topics/`.

Each file is a topic, and gives its scenarios that tag. It may hold:

- `[[matrix]]`: a scenario for each of `kinds` by `bodies` by `states` by `operations`, named
  `KIND-BODY-STATE-OPERATION`. The program is the body and then the state, with the operation in
  place of `$operation`.
- `[scenarios.NAME]`: a `program` written out, named `KIND-NAME` for each of its `kinds`.

Either may add `tags`. Programs are written for a generator, in the shorthand of `kinds.py`, and use
whatever they like from `parts.toml`.
"""

import itertools
import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from attrs import frozen

from internal.conform.suite.kinds import translate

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
)
USE_OF_A_PART = re.compile(r"(?<![\w.])(?<!def )(\w+)(?=[.(]|\):)")


@frozen
class Scenario:
    name: str
    tags: tuple[str, ...]
    program: str

    @property
    def expected(self) -> str:
        """What CPython prints."""
        return str(read_table(EXPECTED)[self.name])


@cache
def read_table(path: Path) -> dict[str, Any]:  # Any: TOML, in the shape described above
    return tomllib.loads(path.read_text(encoding="utf-8"))


def parts_used(source: str, parts: Mapping[str, str]) -> set[str]:
    direct = parts.keys() & USE_OF_A_PART.findall(source)
    others = {name: text for name, text in parts.items() if name not in direct}
    return direct.union(*(parts_used(parts[name], others) for name in direct))


def build(name: str, kind: str, tags: list[str], shorthand: str) -> Scenario:
    parts = read_table(SUITE / "parts.toml")
    source = translate(shorthand, kind)
    used = sorted(parts_used(source, parts), key=list(parts).index)
    modules = [part for part in used if parts[part].startswith("import ")]
    imports = "".join(f"{parts[module]}\n" for module in modules)
    blocks = [imports, *(parts[part] for part in used if part not in modules), source]
    return Scenario(
        name=f"{kind}-{name}",
        tags=tuple(sorted({kind, *tags, *(f"module:{module}" for module in modules)})),
        program="\n".join(block for block in blocks if block),
    )


def read_topic(topic: str) -> Iterator[Scenario]:
    table = read_table(SUITE / "topics" / f"{topic}.toml")
    for matrix in table.get("matrix", []):
        axes = (matrix[axis] for axis in ("kinds", "bodies", "states", "operations"))
        for kind, body, state, operation in itertools.product(*axes):
            steps = table["states"][state].replace("$operation", table["operations"][operation])
            tags = [topic, *matrix.get("tags", [])]
            source = f"{table['bodies'][body]}\n{steps}"
            yield build(f"{body}-{state}-{operation}", kind, tags, source)
    for name, written in table.get("scenarios", {}).items():
        for kind in written["kinds"]:
            yield build(name, kind, [topic, *written.get("tags", [])], written["program"])


@cache
def all_scenarios() -> tuple[Scenario, ...]:
    return tuple(scenario for topic in TOPICS for scenario in read_topic(topic))
