"""The suite itself: its names, its expected output and its tags."""

import ast
import importlib
import re
from pathlib import Path

import pytest

from internal.scenarios.catalog import Scenario, all_scenarios, expected_outputs
from internal.scenarios.kinds import KINDS
from internal.scenarios.source import body_of, edited, inlined

SCENARIOS = all_scenarios()


def test_names_are_unique_and_fit_for_files():
    names = [scenario.name for scenario in SCENARIOS]
    assert len(set(names)) == len(names) >= 500
    assert all(re.fullmatch(r"[a-z_]+(-[a-z_]+)+", name) for name in names)
    assert names == list(expected_outputs())


def test_every_released_name_is_still_there():
    """Users' baselines hold them."""
    released = Path(__file__).with_name("released_names.txt").read_text().split()
    assert set(released) - {scenario.name for scenario in SCENARIOS} == set()


def test_no_two_are_the_same_program():
    first = {}
    twins = [(s.name, t) for s in SCENARIOS if (t := first.setdefault(s.program, s.name)) != s.name]
    assert twins == []


def test_expected_output_shows_no_accident():
    accident = re.compile(r"NameError|0x[0-9a-f]|\.py\b")
    assert [s.name for s in SCENARIOS if not s.expected or accident.search(s.expected)] == []


def test_syntax_is_plain_unless_it_is_the_subject():
    newer = {"f-string", "t-string", "named-expression", "match", "annotation", "except-star"}
    for scenario in SCENARIOS:
        if scenario.topic not in ("grammar", "comprehensions"):
            ast.parse(scenario.program, feature_version=(3, 7))
            assert scenario.needs.isdisjoint(f"syntax:{name}" for name in newer), scenario.name


def test_imports_are_tagged():
    for scenario in SCENARIOS:
        imported = {f"module:{name}" for name in re.findall(r"\bimport (\w+)", scenario.program)}
        assert imported == {tag for tag in scenario.main_tags if "module:" in tag}, scenario.name


@pytest.mark.parametrize("topic", ["protocol", "comprehensions", "scopes", "contextvars"])
def test_calling_a_scenario_prints_what_its_program_does(topic, capsys):
    functions = vars(importlib.import_module(f"internal.scenarios.topics.{topic}"))
    names = [name for name in functions if f"gen-{name}" in expected_outputs()]
    assert names
    for name in names:
        functions[name]()
        assert capsys.readouterr().out == expected_outputs()[f"gen-{name}"], name


@pytest.mark.parametrize(
    ("kind", "written", "derived"),
    [
        ("coro", "yield Noisy()", "await Pause(Noisy())"),
        ("coro", 'print("yield 1", (yield "é"))', 'print("yield 1", (await Pause("é")))'),
        ("coro", "return lambda: (yield 1)", "return lambda: (yield 1)"),
        ("agen", "g.close() is None", "run(g.aclose()) is None"),
        ("agen", 'return "kept"', "return"),
    ],
)
def test_a_kind_is_derived_from_the_syntax_and_not_the_text(kind, written, derived):
    assert edited(f"def subject(): {written}", KINDS[kind]) == f"async def subject(): {derived}"


@pytest.mark.parametrize(
    ("kind", "statement", "message"),
    [
        ("coro", "yield", "takes one value"),
        ("coro", "yield 1, 2", "takes one value"),
        ("coro", "yield from a or b", "only a part of a or b"),
        ("coro", "yield(1)", "expected 'yield '"),
        ("agen", "return print(1)", "cannot return print"),
    ],
)
def test_what_cannot_be_derived_is_refused(kind, statement, message):
    with pytest.raises(ValueError, match=message):
        edited(f"def subject(): {statement}", KINDS[kind])


@pytest.mark.parametrize("source", ["step(print())", "done = repeat(lambda: 1)"])
def test_a_step_that_cannot_be_written_out_is_refused(source):
    with pytest.raises(ValueError, match="gen-odd: write each step as a statement"):
        print(Scenario("gen-odd", "gen", "protocol", (), (source,)).program)


def test_an_operation_must_name_its_parameters_as_its_state_does():
    def state(g, operation):
        operation(g)

    assert inlined(state, operation=lambda g: g.close()) == "g.close()"
    with pytest.raises(ValueError, match="do not match"):
        inlined(state, operation=lambda other: other.close())


def test_a_lambda_that_cannot_be_told_from_its_neighbour_is_refused():
    _, second = lambda: 1, lambda: 2
    with pytest.raises(ValueError, match="a line of its own"):
        body_of(second)
