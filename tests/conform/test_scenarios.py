"""The suite itself: its expected output, its reach, its tags, and the blame that it supports."""

import ast
import json
import re

import pytest

from internal.conform.report.findings import assess
from internal.conform.running.implementation import Implementation
from internal.conform.suite.catalog import EXPECTED, all_scenarios, read_table
from internal.xref.anchors import load_mirror
from internal.xref.index import GENOBJECT, load_index
from tests.conform import seeded_faults
from tests.conform.ports import CPYTHON

SCENARIOS = all_scenarios()

# Every anchored line that no scenario reaches, and why no program can.
UNREACHED = {
    (GENOBJECT, 294): "the am_send slot: the host calls the mirror's objects by their methods",
}


def test_names_are_unique_and_fit_for_files():
    names = [scenario.name for scenario in SCENARIOS]
    assert len(set(names)) == len(names) >= 500
    assert all(re.fullmatch(r"[a-z_]+(-[a-z_]+)+", name) for name in names)
    assert names == list(read_table(EXPECTED))


def test_no_two_are_the_same_program():
    first = {}
    twins = [(s.name, t) for s in SCENARIOS if (t := first.setdefault(s.program, s.name)) != s.name]
    assert twins == []


def test_expected_output_is_what_cpython_prints(conform):
    ran = conform("--against", CPYTHON, "--format", "json", "--timeout", 60)
    entries = json.loads(ran.stdout)["scenarios"]
    assert [entry["name"] for entry in entries if entry["status"] != "pass"] == []
    assert (len(entries), ran.returncode, ran.stderr) == (len(SCENARIOS), 0, "")


def test_expected_output_shows_no_accident():
    accident = re.compile(r"NameError|0x[0-9a-f]|\.py\b")
    assert [s.name for s in SCENARIOS if not s.expected or accident.search(s.expected)] == []


def test_the_mirror_prints_what_cpython_does():
    ran = seeded_faults.run_on_mirror(SCENARIOS)
    assert {s.name: ran[s.name] for s in SCENARIOS if ran[s.name] != [s.expected, ""]} == {}


def test_so_does_the_traced_mirror_with_a_step_for_each_line(coverage):
    for scenario in SCENARIOS:
        covered = coverage[scenario.name]
        assert covered.output == scenario.expected, scenario.name
        assert len(covered.steps) == scenario.expected.count("\n") + 1, scenario.name


def test_every_anchored_line_is_reached(coverage):
    reached = {(file, line) for covered in coverage.values() for file, _, line in covered.lines()}
    anchored = {(f.c_file, line) for f in load_mirror().functions for line in f.c_lines}
    logic = {(GENOBJECT, line) for line in load_index().logic_lines}
    assert (anchored | logic) - reached == set(UNREACHED)


def test_syntax_is_plain_and_imports_are_tagged():
    fancy = (ast.JoinedStr, ast.NamedExpr, ast.Match, ast.AnnAssign, ast.ImportFrom)
    for scenario in SCENARIOS:
        nodes = list(ast.walk(ast.parse(scenario.program, feature_version=(3, 7))))
        assert not any(isinstance(node, fancy) for node in nodes), scenario.name
        imported = {f"module:{n.names[0].name}" for n in nodes if isinstance(n, ast.Import)}
        assert imported == {tag for tag in scenario.main_tags if "module:" in tag}, scenario.name


def test_only_tagged_scenarios_need_a_generator_to_be_finalized(coverage):
    (never_finalizes,) = seeded_faults.faults({169}, taken=True)
    results = seeded_faults.results_with(never_finalizes, coverage)
    failing = [result.scenario for result in results if result.status != "pass"]
    assert len(failing) > 30
    assert [s.name for s in failing if not {"refcount", "collector"} & set(s.main_tags)] == []


@pytest.mark.parametrize(
    ("c_line", "c_symbol"),
    [
        (449, "gen_close"),  # does not return the value
        (487, "_gen_throw"),  # loses the error of a delegate's close()
        (1507, "async_gen_init_hooks"),  # calls firstiter every time
        (2271, "async_gen_athrow_throw"),  # a wrong state, which shows only a step later
    ],
)
def test_a_seeded_fault_is_blamed_on_its_function(coverage, c_line, c_symbol):
    (fault,) = seeded_faults.faults({c_line})
    run = assess(
        Implementation.parse("port"), seeded_faults.results_with(fault, coverage), coverage
    )
    assert run.causes[0].place.symbol == c_symbol
    assert sorted(f.name for cause in run.causes for f in cause.failures) == sorted(run.failures)
