"""The test kit covers the runtime, and names the function that a mistake is in."""

import os
import re
import shutil
import subprocess
from collections import defaultdict

import pytest

from genmirror.main import main
from internal.scenarios.catalog import all_scenarios
from tests.slow.go.interpreter.deletions import SUPPORT
from tests.slow.go.interpreter.harness import build_tests, run_tests

SEEN_BY = {
    "ObjectCallFinalizerFromDealloc runs a finalizer twice": "agen-finalizer_runs_once",
    "EvalFrame leaks depth": "gen-depth_is_given_back",
    "EnterRecursivePy has no limit": "gen-depth_has_a_limit",
    "ErrSetString sets no context": "gen-refusal_has_a_context",
    "ErrSetObject leaves a cycle": "gen-throw_cuts_a_context_cycle",
    "FrameClearLocals clears from the first": "gen-variables_are_dropped_from_the_last",
    "TpName ignores its limit": "coro-long_type_name_is_cut",
}


@pytest.fixture(scope="module")
def findings(tests):
    """By mistake, and then by what found it."""
    chosen = [
        (s.name, s.program, s.expected) for s in all_scenarios() if s.name in SEEN_BY.values()
    ]
    printed = run_tests(tests, "TestMistakes", chosen)
    assert printed.endswith("PASS\n"), printed[-2000:]
    found = defaultdict(lambda: defaultdict(list))
    for mistake, finder, text in re.findall(r"^(.+?) \| (\w+) \| (.*)$", printed, re.MULTILINE):
        found[mistake][finder].append(text)
    return found


def test_each_mistake_is_blamed_on_its_function(findings):
    assert len(findings) > len(SEEN_BY)
    for mistake, found in findings.items():
        blame = f"{mistake.split()[0]} breaks the rule that it "
        assert any(text.startswith(blame) for text in found["kit"]), (mistake, found)


def test_a_failure_gives_the_rule_and_the_values(findings):
    assert findings["ErrSetObject leaves a cycle"]["kit"] == [
        "ErrSetObject breaks the rule that it cuts a chain that would become a cycle: "
        "got KeyError('thrown'), want None"
    ]


@pytest.mark.parametrize("mistake", SEEN_BY)
def test_a_scenario_sees_it_too(findings, mistake):
    assert SEEN_BY[mistake] in findings[mistake]["scenario"]


def test_every_function_of_the_runtime_has_a_rule(written):
    runtime = "".join(path.read_text() for path in written.glob("*/runtime.go"))
    kit = "".join(path.read_text() for path in written.glob("runtimetest/*.go"))
    functions = set(re.findall(r"Host\.(\w+)\(", runtime))
    assert len(functions) > 40
    assert functions <= set(re.findall(r'^\t\{"(\w+)", ', kit, re.MULTILINE))


def test_the_smaller_layer_has_rules_for_its_own_functions(go, module, tmp_path):
    tree = tmp_path / "tree"
    tree.mkdir()
    shutil.copy(module / "go.mod", tree)
    assert main(["port", "--into", str(tree), "--kit", "runtimetest"]) == 0
    runtime = "".join(path.read_text() for path in tree.glob("*/runtime.go"))
    kit = "".join(path.read_text() for path in tree.glob("runtimetest/*.go"))
    functions = set(re.findall(r"^func (\w+)", runtime, re.MULTILINE))
    blamed = set(re.findall(r'^\t\{"(\w+)", ', kit, re.MULTILINE))
    assert blamed <= functions and [name for name in functions if name not in kit] == []

    # The rules are tried on the interpreter, through accessors that can each be made wrong.
    shutil.copy(tree / "runtimetest/accessors.go", module / "runtimetest")
    shutil.copy(SUPPORT / "accessors.go", module / "objects")
    command = [build_tests(module), "-test.v", "-test.run=TestRuntime"]
    for wrong in ["", *re.findall(r'unless\("(\w+)"', (SUPPORT / "accessors.go").read_text())]:
        options = {"cwd": module / "interpreter", "env": os.environ | {"WRONG": wrong}}
        printed = subprocess.run(command, **options, capture_output=True, text=True).stdout
        assert (f"{wrong} breaks the rule" in printed) == bool(wrong) and "skipped" not in printed


def test_only_one_file_needs_the_opcodes(go, module):
    (module / "runtimetest/opcodes.go").unlink()
    assert go(module, "go", "vet", "./runtimetest").stdout == ""
    assert "genmirror/vm" not in go(module, "go", "list", "-deps", "./runtimetest").stdout
