"""Reads `rules.toml`, whose comments explain each table."""

import ast
import hashlib
import textwrap
import tomllib
from collections.abc import Mapping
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


class Rules:
    def __init__(self, text: str) -> None:
        data = tomllib.loads(text)
        self.assumptions = {key: " ".join(why.split()) for key, why in data["assumptions"].items()}
        self.departures = [
            Departure(row["function"], row["when"], " ".join(row["why"].split()))
            for row in data["departures"]
        ]
        self.names = "|".join(data["names"].split())
        self.calls = by_word(data["calls"])
        """By function, its kind."""
        self.ignored = by_word(data["ignored"])
        """By function, field or slot, the assumption under which it does not matter."""
        self.same = by_word(data["same"])
        self.text: Mapping[str, str] = data["text"]
        self.macros = {
            (node := define(head, body)).name: ([a.arg for a in node.args.args], body.strip())
            for head, body in data["macros"].items()
        }
        """By name, the parameters and the body."""
        self.inside = data["inside"].split()
        self.arguments = {key: define("f(o)", body) for key, body in data["arguments"].items()}
        self.fields, self.stores = functions(data["fields"]), functions(data["stores"])
        self.c, self.runtime = functions(data["c"]), functions(data["runtime"])
        self.structs = {name: slots.split() for name, slots in data["structs"].items()}
        branches = [(departure.function, departure.when) for departure in self.departures]
        essence = data | {"assumptions": [*self.assumptions], "departures": branches}
        self.digest = hashlib.sha256(" ".join(repr(essence).split()).encode()).hexdigest()
        """Of all but the prose."""


@cache
def load_rules() -> Rules:
    return Rules(RULES_PATH.read_text(encoding="utf-8"))


def by_word(table: Mapping[str, str]) -> dict[str, str]:
    return {word: key for key, words in table.items() for word in words.split()}


def functions(table: Mapping[str, str]) -> dict[str, ast.FunctionDef]:
    return {(node := define(head, body)).name: node for head, body in table.items()}


def define(head: str, body: str) -> ast.FunctionDef:
    (node,) = ast.parse(f"def {head}:\n{textwrap.indent(body, ' ')}").body
    assert isinstance(node, ast.FunctionDef)
    return node
