"""All the scenarios, each as a program that stands alone."""

import inspect
import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path

from attrs import frozen

from internal.scenarios import helpers
from internal.scenarios.kinds import KINDS
from internal.scenarios.needs import is_need, needs_of
from internal.scenarios.steps import expand_steps
from internal.scenarios.topic import Topic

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
USED_NAME = re.compile(r"(?<![\w.])(?<!def )(\w+)(?=[.()])")


@frozen
class Scenario:
    name: str
    kind: str
    topic: str
    main_tags: tuple[str, ...]
    """Its kind, its topics, its modules, and any need that its text does not show."""
    program: str

    @property
    def expected(self) -> str:
        """What CPython prints."""
        return expected_outputs()[self.name]

    @property
    def needs(self) -> frozenset[str]:
        """The tags of what it needs besides the behaviour under test."""
        return needs_of(self.program, self.expected).union(filter(is_need, self.main_tags))

    @property
    def tags(self) -> tuple[str, ...]:
        return (*self.main_tags, *sorted(self.needs.difference(self.main_tags)))


@cache
def expected_outputs() -> Mapping[str, str]:
    return tomllib.loads(EXPECTED.read_text(encoding="utf-8"))


@cache
def helper_sources() -> Mapping[str, str]:
    defined = vars(helpers).items()
    return {name: inspect.getsource(helper) for name, helper in defined if callable(helper)}


def with_helpers(source: str) -> str:
    """The source, after the helpers that it uses and those that they use."""
    sources = helper_sources()
    used: set[str] = set()
    text = source
    while more := (sources.keys() & USED_NAME.findall(text)) - used:
        used |= more
        text = "\n".join([*(sources[name] for name in sources if name in used), source])
    return text


def scenarios_of(module_name: str) -> Iterator[Scenario]:
    module = import_module(f"internal.scenarios.topics.{module_name}")
    topic: Topic = module.topic
    in_scope = vars(module) | vars(helpers)
    importable = {name for name, value in in_scope.items() if inspect.ismodule(value)}
    for draft in topic.drafts:
        program = with_helpers(expand_steps(KINDS[draft.kind](draft.source)))
        if modules := sorted(importable.intersection(USED_NAME.findall(program))):
            program = "".join(f"import {name}\n" for name in modules) + "\n" + program
        tags = {draft.kind, topic.name, *draft.tags, *(f"module:{name}" for name in modules)}
        yield Scenario(draft.name, draft.kind, topic.name, tuple(sorted(tags)), program)


@cache
def all_scenarios() -> tuple[Scenario, ...]:
    return tuple(scenario for topic in TOPICS for scenario in scenarios_of(topic))
