"""The whole suite: on CPython, on the mirror, and the lines of the C that it reaches."""

import json
import os
import subprocess

from internal.conform.diagnosis.probing import with_prerequisites
from internal.conform.running.implementation import Implementation
from internal.conform.running.process import Limits
from internal.conform.running.results import Result
from internal.cpython.index import GENOBJECT, load_index
from internal.mirror import load_mirror
from internal.scenarios.catalog import all_scenarios
from tests.slow.conform.seeded_faults import run_on_mirror
from tests.tools.conform.ports import CPYTHON, GENMIRROR

SCENARIOS = all_scenarios()

# Every anchored line that no scenario reaches on the mirror, and why.
UNREACHED_FUNCTIONS = {
    "PyGen_am_send": "only C calls the am_send slot, and the host sees none on the mirror's types",
    "PyIter_Send": "the same",
    "FRAME_STATE_SUSPENDED": "a macro's line is not traced",
    "FRAME_STATE_FINISHED": "the same",
    "gen_traverse": "the host's collector finds what an object holds without calling this",
    "async_gen_traverse": "the same",
    "async_gen_asend_traverse": "the same",
    "async_gen_athrow_traverse": "the same",
    "async_gen_wrapped_val_traverse": "the same",
    "coro_wrapper_traverse": "the same",
    "coro_wrapper_dealloc": "it only drops a reference, which the host does for itself",
    "async_gen_wrapped_val_dealloc": "the same",
    "clear_thread_frame": "it is for an ordinary function's frame, and the host runs those",
}


UNREACHED_LINES = {
    (GENOBJECT, 1767): "an awaitable's finalizer hands it to no code that could resurrect it",
    (GENOBJECT, 2081): "the same",
    ("Python/ceval.c", 1962): "the call of clear_thread_frame",
    ("Python/ceval.c", 1213): "at the recursion limit, the call of the mirror's method fails first",
    ("Python/bytecodes.c", 5512): "the same",
    **dict.fromkeys(
        [("Python/ceval.c", line) for line in (1365, 1368, 1369, 1370, 1371, 1374, 1375)],
        "early_exit, which only line 1213 calls",
    ),
}


def test_expected_output_is_what_cpython_prints(conform):
    ran = conform("--against", CPYTHON, "--format", "json", "--timeout", 60)
    entries = json.loads(ran.stdout)["scenarios"]
    assert [entry["name"] for entry in entries if entry["status"] != "pass"] == []
    assert (len(entries), ran.returncode, ran.stderr) == (len(SCENARIOS), 0, "")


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
    logic = {(GENOBJECT, line) for line in load_index().files[GENOBJECT].logic_lines}
    functions = (f for f in load_mirror().functions if f.c_symbol in UNREACHED_FUNCTIONS)
    excused = {(f.c_file, line) for f in functions for line in f.c_lines} | UNREACHED_LINES.keys()
    assert (anchored | logic) - reached == excused


def test_cpython_passes_every_probe():
    needs = with_prerequisites(tag for scenario in SCENARIOS for tag in scenario.needs)
    probes = {f"probe-{number}": need.probe for number, need in enumerate(needs)}
    runs = Implementation.parse(CPYTHON).run_all(probes, Limits(60), jobs=2).values()
    printed = {need.tag: run.stdout.decode() for need, run in zip(needs, runs, strict=True)}
    assert printed == {need.tag: f"{need.prints}\n" for need in needs}


def test_export_gives_programs_that_stand_alone(conform, tmp_path):
    folder = tmp_path / "test däta" / "conform"
    assert conform("--export", folder).returncode == 0
    index = json.loads((folder / "scenarios.json").read_text())["scenarios"]
    assert len(index) == len(all_scenarios()) == (len(os.listdir(folder)) - 1) / 2
    for entry in index[::100]:
        program = folder / f"{entry['name']}.py"
        printed = subprocess.run([GENMIRROR[0], "-IS", program], capture_output=True).stdout
        assert printed == program.with_suffix(".out").read_bytes()
        assert entry["tags"] and (entry["c_symbols"] or "syntax_errors" in entry["tags"])
