"""The suite itself: its names, its expected output and its tags."""

import ast
import re
from pathlib import Path

import pytest

from internal.scenarios.catalog import all_scenarios, expected_outputs
from internal.scenarios.kinds import KINDS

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


def test_a_yield_that_cannot_become_an_await_is_refused():
    with pytest.raises(ValueError, match="only from `yield NAME`"):
        KINDS["coro"]('def subject():\n    yield "two"\n')
