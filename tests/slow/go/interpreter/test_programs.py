"""Programs do on the Go interpreter what they do on CPython, or are refused."""

import json
import re
from pathlib import Path

from internal.gogen.translation import load_translation
from internal.port.interpreter import AT_THE_LIMIT
from internal.scenarios.catalog import all_scenarios
from internal.scenarios.needs import need_for
from tests.slow.go.interpreter.campaign import generated
from tests.slow.go.interpreter.deletions import try_deletions
from tests.slow.go.interpreter.harness import on_cpython, on_go

CASES = Path(__file__).parents[3] / "testdata" / "cases"
VALUES = Path(__file__).with_name("values.txt")
MAY_BE_REFUSED = {
    *("sys.settrace", "sys.setprofile", "sys.monitoring", "eval", "exec", "compile"),
    *(f"the module {name}" for name in ("threading", "_thread", "signal", "contextvars")),
    *(f"the module {name}" for name in ("ast", "asyncio", "contextlib", "copy", "pickle")),
}
"""Tracing, the compiler, threads, signals and the library. A scenario may lack nothing else."""


def test_each_scenario_passes_or_has_a_need_that_is_refused(either_build):
    scenarios = {s.name: s for s in all_scenarios()}
    outcomes = on_go(either_build, [(s.name, s.program, s.expected) for s in scenarios.values()])
    assert not outcomes.failed and len(outcomes.passed) >= 1450
    assert set(outcomes.refused.values()) <= MAY_BE_REFUSED

    needs = [need_for(tag) for tag in sorted(set().union(*(s.needs for s in scenarios.values())))]
    probes = on_go(either_build, [(need.tag, need.probe, f"{need.prints}\n") for need in needs])
    assert not probes.failed and {"refcount", "collector"} <= set(probes.passed)
    unexplained = {
        name: lacking
        for name, lacking in outcomes.refused.items()
        if scenarios[name].needs.isdisjoint(probes.refused)
    }
    assert not unexplained


def test_generated_programs(either_build):
    outcomes = on_go(either_build, generated(range(300)))
    assert len(outcomes.passed) == 300, (outcomes.refused, outcomes.failed)


def test_cases_from_bug_reports(either_build):
    cases = [(p.stem, p.read_text(), p.with_suffix(".out").read_text()) for p in CASES.glob("*.py")]
    outcomes = on_go(either_build, cases)
    assert not outcomes.failed and len(outcomes.passed) >= 20


def test_values(either_build):
    """Each line is a program. One that ends in a comment must be refused with those words."""
    lines = [line for line in VALUES.read_text(encoding="utf-8").splitlines() if line]
    sources = {f"line-{number}": shown(line) for number, line in enumerate(lines)}
    outcomes = on_go(
        either_build, [(name, text, on_cpython(name, text)) for name, text in sources.items()]
    )
    assert not outcomes.failed
    refusals = {f"line-{number}": line.partition("  # ")[2] for number, line in enumerate(lines)}
    assert outcomes.refused == {name: words for name, words in refusals.items() if words}


def shown(line):
    """A program that prints the last of a line's statements, or its error."""
    *statements, last = line.partition("  # ")[0].replace("\\n", "\n").split(" ;; ")
    attempt = f"try:\n    print(repr(({last})))\nexcept Exception as error:\n    print(repr(error))"
    return "\n".join([*statements, attempt])


def test_cpython_agrees_about_the_last_frame():
    name, source, output = AT_THE_LIMIT
    assert on_cpython(name, source) == output


def test_go_test_covers_the_translated_code(go, written, tmp_path):
    profile = tmp_path / "coverage"
    options = "-coverpkg=./objects,./vm", f"-coverprofile={profile}"
    ran = go(written, "go", "test", *options, "./interpreter")
    assert ran.returncode == 0, ran.stdout
    translated = {f"genmirror/{file.path}" for file in load_translation().files}
    blocks = [re.split("[: ]", line) for line in profile.read_text().splitlines()[1:]]
    counted = [(int(size), runs != "0") for path, _, size, runs in blocks if path in translated]
    assert sum(size for size, is_run in counted if is_run) >= 0.95 * sum(s for s, _ in counted) > 0


def test_go_test_notices_95_percent_of_deleted_increfs_and_decrefs(go, module):
    own = json.loads((module / "interpreter/testdata/programs.json").read_text())
    catchers = try_deletions(module, [(p["name"], p["source"], p["output"]) for p in own])
    missed = [place for place in catchers if not catchers[place]]
    assert len(catchers) > 100 and len(missed) <= 0.05 * len(catchers), missed
