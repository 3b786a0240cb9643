"""The example of a Go test that runs the exported scenarios."""

import json
import os
import re
from pathlib import Path

import pytest

from tests.support.manual import page
from tests.tools.conform.ports import genmirror, port
from tests.tools.conform.test_manual import CLOSE, install

NEXT, LATER = "gen-returns-suspended-next", "gen-plain-suspended-copy"


@pytest.mark.parametrize(
    ("known", "verdicts"),
    [
        ({CLOSE: "fail"}, {CLOSE: "SKIP", NEXT: "PASS", LATER: "SKIP"}),
        (
            {CLOSE: "pass", NEXT: "crash", LATER: "pass"},
            {CLOSE: "FAIL", NEXT: "FAIL", LATER: "FAIL"},
        ),
    ],
)
def test_the_go_test_honours_a_baseline(go, tmp_path, monkeypatch, known, verdicts):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    install("gopy", port(tmp_path, {"*-close|*-copy": "echo wrong"}))
    genmirror("conform", "--export=testdata/conform", *(f"--name={name}" for name in verdicts))
    entries = [{"name": name, "status": status} for name, status in known.items()]
    Path("testdata/known.json").write_text(json.dumps({"version": 1, "scenarios": entries}))
    Path("conform_test.go").write_text(page("examples/conform_test.go"))
    ran = go(tmp_path, "go", "test", "-v", "conform_test.go")
    found = re.findall(r"--- (\w+): TestConform/(\S+)", ran.stdout)
    assert {name: verdict for verdict, name in found} == verdicts, ran.stdout
