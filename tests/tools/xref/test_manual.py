import re
import shlex

from internal.mirror import ROOT

MANUAL = (ROOT / "docs/xref.md").read_text()


def test_each_lookup_in_the_manual_runs(xref, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands = set(re.findall(r"`genmirror xref ([^`]+)`", MANUAL))
    others = ("fetch", "tables", "index", "drift", "prove")
    lookups = [c for c in commands if c.split()[0] not in others]
    assert len(lookups) >= 10
    for command in lookups:
        status, output, errors = xref(*shlex.split(command))
        assert status == 0 and output, f"{command}: {errors}"


def test_the_sample_output_is_what_is_printed(xref):
    command, *shown = MANUAL.split("```console\n")[1].split("```")[0].splitlines()
    printed = iter(xref(*shlex.split(command)[3:])[1].splitlines())
    assert all(line in printed for line in shown if line != "...")
