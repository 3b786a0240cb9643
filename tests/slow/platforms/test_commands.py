"""A short test of each command, as it is installed. On Windows its output is a cp1252 pipe."""

import json
import subprocess
import sys

import pytest

from tests.support.commands import GENMIRROR, ROOT

pytestmark = pytest.mark.windows

PROGRAM = """\
def names():
    yield "門"

print(ascii(*names()))
"""
GO = "package p\n// CPython: Objects/genobject.c:{} gen_close\nfunc Close() {{}}\n"
# On other platforms, tests/tools/run has these.
CASES = sorted(ROOT.glob("tests/testdata/cases/*.py")) if sys.platform == "win32" else []


@pytest.fixture
def folder(tmp_path):
    """With a space and a letter that ASCII lacks in its name, and CRLF in its files."""
    folder = tmp_path / "my café"
    (folder / "go").mkdir(parents=True)
    (folder / "program.py").write_text(PROGRAM, "utf-8", newline="\r\n")
    (folder / "go/門.go").write_text(GO.format(300), newline="\r\n")
    return folder


@pytest.fixture
def genmirror(folder):
    def genmirror(*arguments, status=0):
        done = subprocess.run([GENMIRROR, *arguments], cwd=folder, input=b"", capture_output=True)
        assert done.returncode == status, done.stderr.decode(errors="replace")
        return done.stdout.decode().replace("\r\n", "\n")

    return genmirror


def test_run(genmirror):
    assert genmirror("run", "program.py") == "'\\u9580'\n"


def test_trace(genmirror):
    lines = genmirror("trace", "--format", "jsonl", "program.py").splitlines()
    assert [event["value"] for event in map(json.loads, lines) if event["event"] == "yield"] == [
        "'門'"
    ]


def test_trace_as_a_page(genmirror, folder):
    genmirror("trace", "--format", "html", "-o", "trace.html", "program.py")
    assert "names#1" in (folder / "trace.html").read_text("utf-8")


def test_xref(genmirror):
    assert "def GeneratorClose(" in genmirror("xref", "gen_close")


def test_xref_as_a_site(genmirror, folder):
    genmirror("xref", "--all", "--format", "html", "-o", "site")
    assert "gen_close_iter" in (folder / "site/index.html").read_text("utf-8")


def test_port(genmirror, folder):
    assert "program.py: recorded" in genmirror("port", "-o", "mirror", "--record", "program.py")
    assert b"\nfunc GeneratorClose(" in (folder / "mirror/objects/generator.go").read_bytes()


def test_port_into(genmirror, folder):
    (folder / "go/go.mod").write_text("module example.com/port\n\ngo 1.26\n", newline="\r\n")
    genmirror("port", "--into", "go")
    assert b"\nfunc GeneratorClose(" in (folder / "go/objects/generator.go").read_bytes()
    assert "+++" not in genmirror("port", "--into", "go", "--diff")


def test_conform(genmirror):
    name = genmirror("conform", "--list").split()[0]
    assert "1 pass" in genmirror("conform", "--against", sys.executable, "--name", name)


def test_diff(genmirror):
    assert "same" in genmirror("diff", "--against", sys.executable, "program.py")


def test_audit(genmirror, folder):
    assert "門.go:2: line 300 is outside gen_close" in genmirror("audit", "go", status=1)
    genmirror("audit", "--fix", "go")
    assert (folder / "go/門.go").read_bytes() == GO.format(387).replace("\n", "\r\n").encode()


def test_port_writes_a_module_that_audit_finds_complete(genmirror, folder):
    genmirror("port", "-o", "module")
    assert b"\r" not in (folder / "module/objects/generator.go").read_bytes()
    report = json.loads(genmirror("audit", "--format", "json", "module"))
    assert report["citations"] and not any(row["message"] for row in report["citations"])
    assert [row for row in report["unanchored"] if row["c_lines"]] == []
    assert [row for row in report["uncited"] if row["python"]] == []


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.stem)
def test_a_case_prints_what_cpython_printed(case):
    def outcome(*command):
        done = subprocess.run([*command, case], input="", capture_output=True, text=True)
        return done.returncode, done.stdout, done.stderr

    expected = 0, case.with_suffix(".out").read_text("utf-8"), ""
    found = outcome(sys.executable, "-m", "genmirror", "run")
    if found != expected and outcome(sys.executable) != expected:
        pytest.skip("CPython for Windows does not print this either")
    assert found == expected
