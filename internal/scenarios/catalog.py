"""All the scenarios, each as a program that stands alone."""

import inspect
import sys
import tomllib
from collections.abc import Mapping
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from symtable import symtable

from attrs import frozen

from internal.scenarios import helpers
from internal.scenarios.kinds import KINDS
from internal.scenarios.needs import is_need, needs_of
from internal.scenarios.source import edited
from internal.scenarios.steps import with_labels

EXPECTED = Path(__file__).with_name("expected.toml")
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
    "grammar",
    "syntax_errors",
    "managers",
    "comprehensions",
    "recursion",
    "threads",
    "runtime",
)
"""The modules of `topics/`, in the order in which they run."""


@frozen
class Scenario:
    name: str
    kind: str
    topic: str
    given_tags: tuple[str, ...]
    """Its other topics, and any need that its text does not show."""
    parts: tuple[str, ...]
    """Its source as its topic has it, such as a body and then a state."""

    @cached_property
    def program(self) -> str:
        """Its source for its kind, after the imports and the helpers that it needs."""
        source = "\n\n".join(written_out(part, self.kind) for part in self.parts)
        used = names_needed(source)
        if used & {"step", "repeat"}:
            raise ValueError(f"{self.name}: write each step as a statement, `step(lambda: ...)`")
        imports = "".join(f"import {name}\n" for name in sorted(used & sys.stdlib_module_names))
        copies = [text for name, text in helper_sources().items() if name in used]
        return "\n".join(filter(None, [imports, *copies, f"{source}\n"]))

    @property
    def expected(self) -> str:
        """What CPython prints."""
        return expected_outputs()[self.name]

    @property
    def main_tags(self) -> tuple[str, ...]:
        """Its kind, its topic, its given tags and its modules."""
        imports = (line for line in self.program.split("\n") if line.startswith("import "))
        modules = (f"module:{line.removeprefix('import ')}" for line in imports)
        return tuple(sorted({self.kind, self.topic, *self.given_tags, *modules}))

    @cached_property
    def needs(self) -> frozenset[str]:
        """The tags of what it needs besides the behaviour under test."""
        return needs_of(self.program, self.expected).union(filter(is_need, self.main_tags))

    @cached_property
    def tags(self) -> tuple[str, ...]:
        return (*self.main_tags, *sorted(self.needs.difference(self.main_tags)))


@cache
def expected_outputs() -> Mapping[str, str]:
    return tomllib.loads(EXPECTED.read_text(encoding="utf-8"))


@cache
def written_out(source: str, kind: str) -> str:
    return with_labels(source if kind == "gen" else edited(source, KINDS[kind]))


@cache
def helper_sources() -> Mapping[str, str]:
    defined = vars(helpers).items()
    return {name: inspect.getsource(helper) for name, helper in defined if callable(helper)}


@cache
def names_needed(source: str) -> frozenset[str]:
    """The global names that some source uses but does not define, with those of its helpers."""
    scopes, used = [module := symtable(source, "<scenario>", "exec")], set[str]()
    for scope in scopes:
        scopes += scope.get_children()
        used.update(s.get_name() for s in scope.get_symbols() if s.is_global())
    used -= {symbol.get_name() for symbol in module.get_symbols() if symbol.is_local()}
    sources = helper_sources()
    return frozenset(used).union(*(names_needed(sources[name]) for name in used & sources.keys()))


@cache
def all_scenarios() -> tuple[Scenario, ...]:
    topics = (import_module(f"internal.scenarios.topics.{name}").topic for name in TOPICS)
    return tuple(scenario for topic in topics for scenario in topic.scenarios)
