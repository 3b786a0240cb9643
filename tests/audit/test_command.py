import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from genmirror.main import main
from internal.audit import fixing
from internal.audit.tree import audit as audit_tree
from internal.errors import UsageError
from internal.xref.index import load_index

GOOD = b"package p\n// CPython: Objects/genobject.c:387 gen_close\n"
STALE = GOOD.replace(b"387", b"131")
AMBIGUOUS = b"// CPython: Objects/genobject.c:9 gen_get_name / gen_set_name\n"
AWKWARD = (
    b"\xef\xbb\xbfpackage p\r\n"
    b"// caf\xc3\xa9 \xff\x0c CPython: genobject.c:L%d gen_close, genobject.c:%d make_gen\r\n"
    b'var s = "Objects/genobject.c:1 gen_close"\n'
    b"/* \xe2\x86\x92\r\n CPython: Objects/genobject.c:%d PyGen_Type.tp_iter */"
)
BEFORE, AFTER = AWKWARD % (1, 12345, 7), AWKWARD % (387, 916, 862)


@pytest.fixture
def tree(tmp_path, monkeypatch):
    (tmp_path / "gopy").mkdir()
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = Path("gopy", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    return write


@pytest.fixture
def audit(capsysbinary):
    def run(*arguments):
        status = main(["audit", *arguments])
        output, errors = capsysbinary.readouterr()
        return status, output.decode(errors="surrogateescape"), errors.decode()

    return run


def test_a_wrong_citation_is_reported_by_file_and_line(tree, audit):
    path = tree("objects/generator.go", STALE)
    status, output, _ = audit("gopy")
    assert status == 1 and path.read_bytes() == STALE
    assert output.splitlines()[0] == (
        "gopy/objects/generator.go:2: "
        "line 131 is outside gen_close (386-453), in _PyGen_Finalize; cite 387"
    )
    assert output.endswith("against CPython 3.14.7: 1 wrong, of which --fix mends 1.\n")


def test_what_is_left_to_port_is_no_failure(tree, audit):
    tree("a.go", GOOD + b"// CPython: Objects/genobject.c:200\n")
    status, output, _ = audit("gopy")
    listed = {line.split()[0]: line for line in output.splitlines() if line.startswith("  ")}
    assert status == 0 and len(listed) == 84 and "gen_close" not in listed
    assert listed["gen_send_ex2"].split()[1:] == ["191-288", "24", "logic", "lines"]
    assert listed["gen_traverse"].endswith("memory management")


def test_json(tree, audit):
    tree("a.go", STALE + b"// CPython: Objects/genobject.c:322 gen_sned\n")
    status, output, _ = audit("--format", "json", "gopy")
    report = json.loads(output)
    stale, unknown = report["citations"]
    assert (status, report["format"], report["wrong"], len(report["uncited"])) == (1, 1, 2, 84)
    assert (stale["file"], stale["line"], stale["verdict"]) == ("a.go", 2, "outside")
    assert (stale["fix"], stale["fixed"], unknown["suggestion"]) == (387, False, "gen_send")


def test_fix_changes_the_numbers_and_no_other_byte(tree, audit):
    path, untouched = tree("é dir/a b.go", BEFORE), tree("good.go", GOOD)
    path.chmod(0o750)
    inode = untouched.stat().st_ino
    status, output, _ = audit("--fix", "gopy")
    assert status == 0 and path.read_bytes() == AFTER
    assert "a b.go:2: fixed make_gen: 12345 -> 916" in output
    assert path.stat().st_mode & 0o777 == 0o750 and untouched.stat().st_ino == inode
    assert os.listdir(path.parent) == [path.name]
    assert audit("gopy")[0] == 0


def test_an_ambiguous_citation_is_reported_and_left_alone(tree, audit):
    path = tree("a.go", STALE + AMBIGUOUS)
    status, output, _ = audit("--fix", "gopy")
    assert status == 1 and path.read_bytes() == GOOD + AMBIGUOUS
    assert "a.go:3: line 9 is outside" in output and "ambiguous" in output
    assert output.endswith("1 fixed, 1 wrong.\n")


def test_a_failed_write_leaves_the_file_whole(tree, audit, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    path = tree("a.go", STALE)
    monkeypatch.setattr(os, "fsync", disk_full)
    status, _, errors = audit("--fix", "gopy")
    assert status == 2 and "cannot write gopy/a.go: No space left" in errors
    assert path.read_bytes() == STALE and os.listdir("gopy") == ["a.go"]


def test_a_file_edited_meanwhile_is_not_overwritten(tree):
    path = tree("a.go", STALE)
    outcome = audit_tree(path, load_index())
    path.write_bytes(STALE + b"// new work\n")
    with pytest.raises(UsageError, match="changed during the audit"):
        fixing.apply_fixes(outcome)
    assert path.read_bytes().endswith(b"// new work\n")


@pytest.mark.parametrize("options", [["--diff"], ["--fix", "--diff"]])
def test_diff_previews(tree, audit, options):
    path = tree("a.go", STALE + AMBIGUOUS)
    status, output, errors = audit(*options, "gopy")
    assert status == 1 and path.read_bytes() == STALE + AMBIGUOUS
    assert [line for line in output.splitlines() if line[0] in "+-"] == [
        "--- a/a.go",
        "+++ b/a.go",
        "-// CPython: Objects/genobject.c:131 gen_close",
        "+// CPython: Objects/genobject.c:387 gen_close",
    ]
    assert "ambiguous" in errors


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_diff_applies_to_give_what_fix_writes(tree, audit):
    path = tree("é dir/a b.go", BEFORE)
    patch = audit("--diff", "gopy")[1].encode(errors="surrogateescape")
    subprocess.run(["git", "init", "-q"], cwd="gopy", check=True)
    subprocess.run(
        ["git", "-c", "core.autocrlf=false", "apply"], input=patch, cwd="gopy", check=True
    )
    assert path.read_bytes() == AFTER


def test_the_tree_is_walked_as_go_does_and_links_stay_links(tree, audit):
    for name in (".git/a.go", "vendor/a.go", "vm/testdata/a.go", "_old/a.go", "notes.md"):
        tree(name, STALE)
    path = tree("vm/real_test.go", STALE)
    Path("gopy/link.go").symlink_to("vm/real_test.go")
    Path("gopy/loop").symlink_to(".")
    Path("gopy/dangling.go").symlink_to("absent")
    report = json.loads(audit("--format", "json", "gopy")[1])
    assert [citation["file"] for citation in report["citations"]] == ["vm/real_test.go"]
    assert audit("--fix", "gopy/link.go")[0] == 0
    assert Path("gopy/link.go").is_symlink() and path.read_bytes() == GOOD


def test_a_tree_with_no_citations(tree, audit):
    tree("a.go", b"package p\n")
    status, output, _ = audit("gopy")
    assert status == 0 and output.endswith("No citation of genobject.c in 1 Go file.\n")


@pytest.mark.parametrize(
    ("path", "expected"),
    [("absent", "does not exist"), ("gopy", "has no Go files"), ("gopy/a.md", "is not a Go file")],
)
def test_a_path_that_cannot_be_audited(tree, audit, path, expected):
    tree("a.md", STALE)
    assert audit(path) == (2, "", f"genmirror: {path} {expected}\n")


def test_the_manuals_example_is_what_the_command_prints(tree, audit):
    manual = (Path(__file__).parents[2] / "docs/audit.md").read_text()
    tree("objects/generator.go", manual.split("```go\n")[1].split("```")[0].encode())
    sessions = [block.split("```")[0] for block in manual.split("```console\n")[1:]]
    assert len(sessions) == 3
    for session in sessions:
        command, *shown = session.splitlines()
        _, output, errors = audit(*shlex.split(command)[3:])
        printed = iter((output + errors).splitlines())
        assert all(line in printed for line in shown if line.strip() != "..."), session
