"""`genmirror port` over the module that the last release wrote."""

import shutil
from pathlib import Path

import pytest

from tests.support.commands import GENMIRROR, outcome

RELEASED = Path(__file__).with_name("module-0.2.0.tar.xz")


@pytest.fixture
def old(tmp_path):
    shutil.unpack_archive(RELEASED, tmp_path / "old")
    return tmp_path / "old"


def append(path, text):
    path.write_text(path.read_text(encoding="utf-8") + text, encoding="utf-8")


def test_it_becomes_the_new_module_and_a_stored_recording_replays(go, old, written):
    # The release's own recording takes every branch that it had.
    recording = old / "replay/testdata/recorded-mine.txt"
    shutil.copy(old / "replay/testdata/scenarios.txt", recording)
    stored = recording.read_bytes()
    assert outcome(GENMIRROR, "port", "-o", old).status == 0
    assert recording.read_bytes() == stored
    (old / "replay/testdata/scenarios.txt").unlink()
    ran = go(old, "go", "test", "-v", "./replay")
    assert ran.returncode == 0 and "PASS: TestReplay/rare_paths" in ran.stdout, ran.stdout[-3000:]
    sources = [{p.relative_to(top) for p in top.rglob("*.go")} for top in (old, written)]
    assert sources[0] == sources[1]


def test_an_edited_runtime_is_kept_and_still_builds(go, old):
    for package in ("objects", "vm"):
        append(old / package / "runtime.go", "\n// Mine is an edit.\nconst Mine = 1\n")
    append(old / "objects/close.go", "\n// An edit to a file that has gone.\n")
    ran = outcome(GENMIRROR, "port", "-o", old)
    assert ran.status == 1 and ran.stderr.count("runtime.go, which you have changed") == 2
    assert "close.go.orig" in ran.stderr
    assert (old / "objects/close.go.orig").read_text().endswith("has gone.\n")
    assert go(old, "go", "vet", "./...").stdout == ""
    ran = go(old, "go", "test", "./example", "./replay")
    assert ran.returncode == 0, ran.stdout[-3000:]


def test_a_runtime_with_its_own_object_and_no_host_still_builds(go, old):
    for package in ("objects", "vm"):
        runtime = old / package / "runtime.go"
        text = runtime.read_text(encoding="utf-8").replace("Host", "interpreter")
        text = text.replace("type Object any", "type Object interface{ Type() string }")
        runtime.write_text(text, encoding="utf-8")
    append(old / "objects/runtime.go", 'func (*ObjectHead) Type() string { return "" }\n')
    append(old / "objects/runtime.go", 'func (Constant) Type() string { return "" }\n')
    assert outcome(GENMIRROR, "port", "-o", old).status == 1
    assert go(old, "go", "vet", "./objects", "./vm").stdout == ""
