"""The manual on porting, `conform` and `diff`. A wrapper stands in for each implementation."""

import json
import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

from internal.conform import selection
from internal.conform.report.baseline import read_baseline
from internal.mirror import ROOT
from internal.scenarios.catalog import all_scenarios
from tests.support.manual import blocks, commands, is_excerpt, page, sessions
from tests.support.trees import GO_MOD
from tests.tools.conform.ports import dropping_close_value, genmirror, rewriting

pytestmark = pytest.mark.usefixtures("without_probes")

CONFORM = page("docs/commands.md", "conform") + page("docs/commands.md", "diff")
FORMATS = page("docs/formats.md", "conform")
PAGES = pytest.mark.parametrize(
    "text", [CONFORM, page("docs/porting.md")], ids=["conform", "porting"]
)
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


def last_column(text):
    cells = (line.split("|")[-2] for line in text.splitlines() if line.startswith("|"))
    return {word for cell in cells for word in re.findall("`(.+?)`", cell)}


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
    for name in ("gopy", "pypy3", "python3.11"):
        install(tmp_path / name, dropping_close_value(tmp_path))
    shutil.copytree(ROOT / "examples", tmp_path / "tree/examples")
    monkeypatch.chdir(tmp_path / "tree")
    Path("go.mod").write_text(GO_MOD)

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
def test_each_command_runs(shell, text):
    assert len(commands(text)) >= 3
    for line in commands(text):
        shell(line)
    baseline = read_baseline(Path("known.json"))
    assert [name for name, status in baseline.items() if status != "pass"] == [CLOSE]
    written = Path("known.json").read_text().replace(",\n", "\n")
    assert set(blocks("json", FORMATS)[0].replace(",\n", "\n").splitlines()) <= {
        *written.splitlines()
    }


@PAGES
def test_the_sample_output_is_what_is_printed(shell, text):
    assert sessions(text)
    for line, shown in sessions(text):
        assert is_excerpt(shown, shell(line)), line


def test_the_scenarios_and_queries_in_the_tables_exist(command):
    names = last_column(page("docs/porting.md", "If each generator has a goroutine"))
    queries = last_column(
        page("docs/porting.md", "Where gopy's documentation disagrees with the C")
    )
    assert len(names) > 10 and len(queries) >= 10
    assert all(selection.matching_names([name]) for name in names)
    assert [query for query in queries if command("xref", query).returncode] == []


def test_the_scenarios_and_tags_that_are_named_exist():
    assert f"There are {len(all_scenarios()):,} scenarios" in page("docs/measurements.md")
    tags = {tag for scenario in all_scenarios() for tag in scenario.tags}
    named = re.findall(r"`([a-z][\w:-]+)`", CONFORM.split("Its tags")[1].split("\n\n")[0])
    assert len(named) >= 10 and set(named) <= tags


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
    described = set(re.findall("`(.+?)`", FORMATS))
    assert len(keys) > 25
    assert keys - described == set()
