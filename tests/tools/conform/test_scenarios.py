"""The suite itself: its expected output, its reach, its tags, and the blame that it supports."""

import ast
import json
import re

import pytest

from internal.conform.report.findings import assess
from internal.conform.running.implementation import Implementation
from internal.conform.running.process import Finished
from internal.conform.running.results import Result
from internal.cpython.index import GENOBJECT, load_index
from internal.mirror import load_mirror
from internal.scenarios.catalog import all_scenarios, expected_outputs
from tests.tools.conform import faults
from tests.tools.conform.ports import CPYTHON
from tests.tools.conform.seeded_faults import diagnose, names_in, run_on_mirror

SCENARIOS = all_scenarios()

# Every anchored line that no scenario reaches on the mirror, and why.
UNREACHED_FUNCTIONS = {
    "PyGen_am_send": "only C calls the am_send slot, and the host sees none on the mirror's types",
    "PyIter_Send": "the same",
    "FRAME_STATE_SUSPENDED": "a macro's line is not traced",
    "FRAME_STATE_FINISHED": "the same",
}
UNREACHED_LINES = {
    (GENOBJECT, 1767): "an awaitable's finalizer hands it to no code that could resurrect it",
    (GENOBJECT, 2081): "the same",
    ("Python/ceval.c", 1213): "at the recursion limit, the call of the mirror's method fails first",
    ("Python/bytecodes.c", 5512): "the same",
}


def test_names_are_unique_and_fit_for_files():
    names = [scenario.name for scenario in SCENARIOS]
    assert len(set(names)) == len(names) >= 500
    assert all(re.fullmatch(r"[a-z_]+(-[a-z_]+)+", name) for name in names)
    assert names == list(expected_outputs())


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
    ran = run_on_mirror({scenario.name: scenario.program for scenario in SCENARIOS})
    results = [Result(scenario, ran[scenario.name]) for scenario in SCENARIOS]
    assert {r.scenario.name: r.finished for r in results if r.status != "pass"} == {}


def test_so_does_the_traced_mirror_with_a_step_for_each_line(coverage):
    for scenario in SCENARIOS:
        covered = coverage[scenario.name]
        assert covered.output == scenario.expected, scenario.name
        assert len(covered.steps) == scenario.expected.count("\n") + 1, scenario.name


def test_every_anchored_line_is_reached(coverage):
    reached = {(file, line) for covered in coverage.values() for file, _, line in covered.lines()}
    anchored = {(f.c_file, line) for f in load_mirror().functions for line in f.c_lines}
    logic = {(GENOBJECT, line) for line in load_index().logic_lines}
    functions = (f for f in load_mirror().functions if f.c_symbol in UNREACHED_FUNCTIONS)
    excused = {(f.c_file, line) for f in functions for line in f.c_lines} | UNREACHED_LINES.keys()
    assert (anchored | logic) - reached == excused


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


def seeded(c_file, c_line, kind):
    return next(fault for fault in faults.slips(c_file, c_line) if fault.kind == kind)


def test_only_tagged_scenarios_need_a_generator_to_be_finalized(coverage):
    run = diagnose(seeded(GENOBJECT, 91, "branch always taken"), coverage)
    failing = [failure.result.scenario for failure in run.failures.values()]
    assert len(failing) > 30
    dropped = [s for s in failing if "frame.clear()" not in s.program]  # which finalizes too
    assert [s.name for s in dropped if not {"refcount", "collector"} & s.needs] == []


@pytest.mark.parametrize(
    ("c_file", "c_line", "kind"),
    [
        (GENOBJECT, 449, "branch never taken"),  # close() does not return the value
        (GENOBJECT, 487, "branch never taken"),  # throw() loses the error of a delegate's close()
        (GENOBJECT, 1507, "field not set"),  # firstiter is called every time
        (GENOBJECT, 2271, "field not set"),  # a wrong state, which shows only a step later
        ("Python/intrinsics.c", 166, "branch never taken"),  # there is no PEP 479
    ],
)
def test_a_seeded_fault_is_the_one_cause(coverage, c_file, c_line, kind):
    fault = seeded(c_file, c_line, kind)
    (cause,) = (run := diagnose(fault, coverage)).causes
    assert (cause.title, len(cause.failures)) == (fault.cause, len(run.failures))


def test_a_few_unrelated_failures_do_not_hide_a_good_lead(coverage):
    wrong = {"gen-close_returns_value", "gen-returns-suspended-close", "gen-reraise_keeps_its_line"}

    def result(s):
        lost = re.sub(r"(close\(\) -> |lineno -> ).*", r"\1None", s.expected)
        printed = lost if s.name in wrong else s.expected
        return Result(s, Finished(printed.encode(), b"", 0, None, 0))

    results = [result(s) for s in SCENARIOS if s.kind == "gen" and "module:sys" not in s.main_tags]
    run = assess(Implementation.parse("port"), results, coverage)
    assert len(run.failures) == 3
    assert "gen_close" in names_in(run.causes[0])
