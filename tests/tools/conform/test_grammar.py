"""No place in the grammar is left without a scenario that suspends there, or is refused for it."""

import ast
from contextlib import suppress
from typing import get_args

import pytest

from internal.scenarios.catalog import all_scenarios
from internal.scenarios.topics.syntax_errors import SOURCES, no_suspending, no_yielding

SUSPENSIONS = ast.Yield, ast.YieldFrom, ast.Await
SCOPES = ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef

# The parser takes no expression here, so there is no tree to look at.
ONLY_NAMES = {"NamedExpr.target", "TypeAlias.name", "Import.names", "ImportFrom.names"}
ONLY_PATTERNS = {"match_case.pattern"}
# `yield from` is refused anywhere in an `async def`, which is the only place for these.
ONLY_ASYNC = "AsyncFor.", "AsyncWith."


def descendants(node_type):
    for subclass in node_type.__subclasses__():
        if subclass.__module__ in ("ast", "_ast"):
            yield from (subclass, *descendants(subclass))


def held_types(field_type):
    """`expr`, from `list[expr]` or from `expr | None`."""
    return [held for held in get_args(field_type) or [field_type] if issubclass(held, ast.AST)]


def places_under(node_type, seen):
    """Each field of these nodes, and of those beneath them, that can hold an expression."""
    for concrete in {node_type, *descendants(node_type)} - seen:
        seen.add(concrete)
        for field, field_type in getattr(concrete, "_field_types", {}).items():
            for held in held_types(field_type):
                if any(each._fields for each in (held, *descendants(held))):
                    yield f"{concrete.__name__}.{field}"
                    yield from () if held is ast.pattern else places_under(held, seen)


def places_used(node, path=()):
    """Each sort of suspension, with each field that lies between it and its scope."""
    if isinstance(node, SUSPENSIONS):
        yield from ((type(node), place) for place in path)
    for field, value in ast.iter_fields(node):
        outer = () if isinstance(node, SCOPES) and field == "body" else path
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST):
                yield from places_used(child, (*outer, f"{type(node).__name__}.{field}"))


@pytest.fixture(scope="module")
def covered():
    programs = [s.program for s in all_scenarios() if s.topic == "grammar"]
    found = set()
    for source in (*programs, *(source for sources in SOURCES.values() for source in sources)):
        with suppress(SyntaxError):  # which the parser raises for a few of those that are refused
            found.update(places_used(ast.parse(source)))
    return found


@pytest.mark.parametrize("suspension", SUSPENSIONS)
def test_every_field_of_every_node_has_a_scenario(covered, suspension):
    places = set(places_under(ast.stmt, set()))
    assert {"Slice.step", "arg.annotation", "TypeVar.bound", "withitem.optional_vars"} < places
    impossible = ONLY_NAMES | ONLY_PATTERNS
    if suspension is ast.YieldFrom:
        impossible |= {place for place in places if place.startswith(ONLY_ASYNC)}
    assert {place for place in places if (suspension, place) not in covered} == impossible


def test_each_source_is_refused_and_only_for_its_suspension():
    refusals = [s for s in all_scenarios() if s.topic == "syntax_errors"]
    assert {line for s in refusals for line in s.expected.splitlines()} == {
        "is_refused(source) -> True"
    }
    for statement in (no_suspending("x.y") | no_yielding("x.y")).values():
        compile(f"def f():\n    {statement}", "<source>", "exec")


def test_each_place_is_run_to_its_end_and_alike_in_every_spelling():
    outputs = {s.name: s.expected for s in all_scenarios() if s.topic == "grammar"}
    places = [name.removeprefix("gen-yield-") for name in outputs if name.startswith("gen-yield-")]
    assert len(places) > 50
    for place in places:
        *before, last = outputs[f"gen-yield-{place}"].splitlines()
        assert " raises " in last and not any(" raises " in line for line in before), place
        others = {outputs[f"gen-yield_from-{place}"], outputs[f"coro-await-{place}"]}
        assert others == {outputs[f"gen-yield-{place}"]}, place
