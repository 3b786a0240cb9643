"""Reads `rules.toml`, whose comments explain each table."""

import ast
import hashlib
import textwrap
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from attrs import frozen

RULES_PATH = Path(__file__).with_name("rules.toml")
LOOP_BOUND = 3


@frozen
class Departure:
    """A branch where the mirror differs from the C on purpose."""

    function: str
    when: str
    """The condition of an `if` in the mirror. Nothing after it is compared, if it holds."""
    why: str


@frozen
class Rules:
    assumptions: Mapping[str, str]
    departures: Sequence[Departure]
    names: str
    calls: Mapping[str, str]
    """By function, its kind."""
    ignored: Mapping[str, str]
    """By function, field or slot, the assumption under which it does not matter."""
    same: Mapping[str, str]
    text: Mapping[str, str]
    macros: Mapping[str, tuple[Sequence[str], str]]
    """By name, the parameters and the body."""
    inside: Sequence[str]
    arguments: Mapping[str, ast.FunctionDef]
    fields: Mapping[str, ast.FunctionDef]
    stores: Mapping[str, ast.FunctionDef]
    c: Mapping[str, ast.FunctionDef]
    runtime: Mapping[str, ast.FunctionDef]
    structs: Mapping[str, Sequence[str]]
    digest: str
    """Of all but the prose."""


@cache
def load_rules() -> Rules:
    return parse_rules(RULES_PATH.read_text(encoding="utf-8"))


def parse_rules(text: str) -> Rules:
    data = tomllib.loads(text)
    branches = [(row["function"], row["when"]) for row in data["departures"]]
    essence = data | {"assumptions": [*data["assumptions"]], "departures": branches}
    return Rules(
        assumptions={key: " ".join(why.split()) for key, why in data["assumptions"].items()},
        departures=[
            Departure(row["function"], row["when"], " ".join(row["why"].split()))
            for row in data["departures"]
        ],
        names="|".join(data["names"].split()),
        calls=by_word(data["calls"]),
        ignored=by_word(data["ignored"]),
        same=by_word(data["same"]),
        text=data["text"],
        macros={
            (node := define(head, body)).name: ([a.arg for a in node.args.args], body.strip())
            for head, body in data["macros"].items()
        },
        inside=data["inside"].split(),
        arguments={key: define("convert(o)", body) for key, body in data["arguments"].items()},
        fields=functions(data["fields"]),
        stores=functions(data["stores"]),
        c=functions(data["c"]),
        runtime=functions(data["runtime"]),
        structs={name: slots.split() for name, slots in data["structs"].items()},
        digest=hashlib.sha256(" ".join(repr(essence).split()).encode()).hexdigest(),
    )


def by_word(table: Mapping[str, str]) -> dict[str, str]:
    return {word: key for key, words in table.items() for word in words.split()}


def functions(table: Mapping[str, str]) -> dict[str, ast.FunctionDef]:
    return {(node := define(head, body)).name: node for head, body in table.items()}


def define(head: str, body: str) -> ast.FunctionDef:
    (node,) = ast.parse(f"def {head}:\n{textwrap.indent(body, ' ')}").body
    assert isinstance(node, ast.FunctionDef)
    return node
