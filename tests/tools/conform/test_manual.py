"""What docs/conform.md and docs/porting.md show. A wrapper stands in for each implementation."""

import json
import os
import re
import shlex
from pathlib import Path

import pytest

from internal.conform import selection
from internal.conform.report.baseline import read_baseline
from internal.mirror import ROOT
from internal.scenarios.catalog import all_scenarios
from tests.tools.conform.ports import dropping_close_value, genmirror, rewriting

pytestmark = pytest.mark.usefixtures("without_probes")

CONFORM = (ROOT / "docs/conform.md").read_text()
PORTING = (ROOT / "docs/porting.md").read_text()
PAGES = pytest.mark.parametrize("page", [CONFORM, PORTING], ids=["conform", "porting"])
CLOSE = "gen-returns-suspended-close"
UNITTESTS = """\
import unittest

def subject():
    try:
        yield
    except GeneratorExit:
        return 7

class CloseTest(unittest.TestCase):
    def test_value(self):
        g = subject()
        next(g)
        self.assertEqual(g.close(), 7)

    def test_another(self):
        self.assertRaises(KeyError, subject().throw, KeyError)

if __name__ == "__main__":
    unittest.main()
"""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL)


def section(page, heading):
    return page.partition(f"\n## {heading}")[2].partition("\n## ")[0]


def last_column(text):
    cells = (line.split("|")[-2] for line in text.splitlines() if line.startswith("|"))
    return {word for cell in cells for word in re.findall("`(.+?)`", cell)}


def squeezed(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def install(name, command):
    Path(name).write_text(f'#!/bin/sh\n{command} "$@"\n')
    Path(name).chmod(0o755)


@pytest.fixture
def shell(command, conform, tmp_path, monkeypatch):
    """Runs a line of a page, with the suite cut down to a few scenarios."""
    few = selection.select(["gen-returns-suspended", "gen-plain-warns-throw_two"], [], [])
    few.append(selection.named("gen-finally-dropped_suspended-del"))
    monkeypatch.setattr(selection, "all_scenarios", lambda: few)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)
    for name in ("gopy", "pypy3", "python3.11"):
        install(name, dropping_close_value(tmp_path))
    Path("tally.py").write_text(blocks(CONFORM, "python")[0])
    Path("go.mod").write_text("module gopy\n\ngo 1.26\n")
    Path("close.go").write_text(
        "package vm\n\n// CPython: Objects/genobject.c:387 gen_close\nfunc Close() {}\n"
    )

    def run(line):
        line, _, target = line.partition(" > ")
        _, name, *arguments = shlex.split(line)
        ran = (genmirror if name == "trace" else command)(name, *arguments)
        differs = "--against" in line and "--baseline" not in line
        assert ran.returncode == differs, (line, ran.stderr)
        if target:
            Path(target).write_text(ran.stdout)
        return ran.stdout

    return run


@PAGES
def test_each_command_runs(shell, page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    assert len(lines) >= 3
    for line in lines:
        shell(line)
    baseline = read_baseline(Path("known.json"))
    assert [name for name, status in baseline.items() if status != "pass"] == [CLOSE]
    written = {line.rstrip(",") for line in Path("known.json").read_text().splitlines()}
    assert {line.rstrip(",") for line in blocks(CONFORM, "json")[0].splitlines()} <= written


@PAGES
def test_the_sample_output_is_what_is_printed(shell, page):
    sessions = re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]
    assert len(sessions) >= 3
    for session in sessions:
        line, _, shown = session.partition("\n")
        printed = iter(squeezed(shell(line)))
        assert [text for text in squeezed(shown) if text != "..." and text not in printed] == []


def test_the_scenarios_and_queries_in_the_tables_exist(command):
    names = last_column(section(PORTING, "With a goroutine"))
    queries = last_column(section(PORTING, "Where gopy's documentation"))
    assert len(names) > 10 and len(queries) > 10
    assert all(selection.matching_names([name]) for name in names)
    assert [query for query in queries if command("xref", query).returncode] == []


def test_every_scenario_tag_and_option_is_accounted_for(command):
    assert f"There are {len(all_scenarios()):,} scenarios" in CONFORM
    tags = {tag for scenario in all_scenarios() for tag in scenario.main_tags if ":" not in tag}
    usage = command("conform", "--help").stdout + command("diff", "--help").stdout
    options = set(re.findall(r"\[(--?[a-z-]+)", usage)) - {"-h", "--version"}
    assert [word for word in tags | options if f"`{word}" not in CONFORM] == []


def test_one_test_of_a_unittest_file_leads_to_its_c_lines(command, tmp_path):
    """The file is laid out as CPython's are."""
    (script := tmp_path / "test_generators.py").write_text(UNITTESTS)
    drops = rewriting(tmp_path, {"return 7": "return"}, "import sys; del sys.argv[0]")
    ran = command("diff", script, "--against", drops, "--", "CloseTest.test_value")
    assert "AssertionError: None != 7" in ran.stdout and "449-450" in ran.stdout
    assert "gen_throw" not in ran.stdout


def test_every_json_key_is_described(shell):
    shell("genmirror conform --against gopy --baseline known.json --update-baseline")
    report = shell("genmirror conform --against gopy --baseline known.json --format json")
    keys = set()
    json.loads(report, object_hook=keys.update)
    described = set(re.findall("`(.+?)`", section(CONFORM, "JSON") + section(CONFORM, "Statuses")))
    assert len(keys) > 25
    assert keys - described == set()
