import difflib
import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from genmirror.main import main
from internal.audit import fixing
from internal.gotree.findings import examine
from internal.gotree.port import read_port
from internal.mirror.table import load_table
from tests.support.manual import blocks, is_excerpt, page, sessions

GOOD = b"package p\n// CPython: Objects/genobject.c:387 gen_close\n"
STALE = GOOD.replace(b"387", b"300")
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
        "line 300 is outside gen_close (386-453), in gen_send_ex; cite 387"
    )
    assert output.endswith("against CPython 3.14.7: 1 wrong, of which --fix corrects 1.\n")


def section(output, heading):
    """The rows beneath a heading, by their first word."""
    (rows,) = (part.splitlines()[1:] for part in output.split("\n\n") if part.startswith(heading))
    return {first: " ".join(rest) for first, *rest in map(str.split, rows)}


def test_what_is_left_to_port_is_no_failure(tree, audit):
    tree("a.go", GOOD + b"func Close() {}\n// genobject.c:200\nvar a int\n")
    tree("b.go", b"package p\n// CPython: genobject.c:405 gen_close_iter\nfunc call() {}\n")
    status, output, _ = audit("gopy")
    left = section(output, "Left to port")
    assert status == 0 and "gen_close" not in left
    assert left["gen_close_iter"] == "Objects/genobject.c:335-360 14 statements"
    assert left["PyGen_New"].endswith("C API only")
    assert {"gen_send_ex2", "SEND", "_PyEval_GetANext"} <= left.keys()


def test_a_function_that_is_there_but_uncited_is_not_left_to_port(tree, audit):
    tree(
        "objects/generator.go",
        b"""package objects
func genIterNext() {}
func (c *Coroutine) Repr() {}
func genSendMethod() {}
func (f *File) Finalize() {}
func (f *Frame) clearExceptCode() {}
func init() { describe("gi_running") }
// CPython: Objects/genobject.c:599 gen_throw
func genThrow() {}
""",
    )
    tree("vm/a.go", b"package vm\nfunc (e *state) execEndSend() {}\nfunc GenSendEx() {}\n")
    tree("vm/a_test.go", b"package vm\nfunc genClose() {}\n")
    report = json.loads(audit("--format", "json", "gopy")[1])
    present = {row["c_symbol"]: row["go"]["name"] for row in report["uncited"] if row["go"]}
    assert present == {
        "gen_iternext": "genIterNext",
        "coro_repr": "(*Coroutine).Repr",
        "gen_send": "genSendMethod",
        "gen_getrunning": "init",
        "_PyFrame_ClearExceptCode": "(*Frame).clearExceptCode",
        "END_SEND": "(*state).execEndSend",
        "gen_send_ex2": "GenSendEx",
        "gen_send_ex": "GenSendEx",
    }
    output = audit("gopy")[1]
    assert section(output, "Left to port").keys().isdisjoint(present)
    assert section(output, "Present")["gopy/objects/generator.go:2:"] == (
        "genIterNext // CPython: Objects/genobject.c:630 gen_iternext"
    )


ANCHORED = b"""package p
// CPython: Objects/genobject.c:336 gen_close_iter
func closeIter() {
	var retval Object // C:338
	if isGen(yf) { // C:340
		retval = close(yf) // C:341-343
	}
	lookUp() // C:347, 349
}
// CPython: Objects/genobject.c:387 gen_close
func withNoAnchors() {}
"""


def test_statements_with_no_anchor_are_listed_and_are_no_failure(tree, audit):
    tree("a.go", ANCHORED)
    tree("b.go", b"package p\n// genobject.c gen_close_iter\nfunc end() {\nreturn // C:359\n}\n")
    tree("a_test.go", b"package p\n// genobject.c gen_close_iter\nfunc t() {\nf() // C:351\n}\n")
    status, output, _ = audit("gopy")
    assert status == 0 and section(output, "No anchor") == {
        "gen_close_iter": "gopy/a.go:3 Objects/genobject.c:351-355, 358"
    }
    (gap,) = json.loads(audit("--format", "json", "gopy")[1])["unanchored"]
    assert (gap["c_symbol"], gap["c_lines"]) == ("gen_close_iter", [351, 352, 353, 354, 355, 358])


def test_a_statement_that_the_mirror_leaves_out_too_is_only_counted(tree, audit):
    tree("a.go", b"package p\n// genobject.c coro_wrapper_traverse\nfunc f() {\nf() // C:1316\n}\n")
    output = audit("gopy")[1]
    assert output.startswith("The Go and the mirror both leave out 1 statement;")
    (gap,) = json.loads(audit("--format", "json", "gopy")[1])["unanchored"]
    reason = load_table().excuses.reason("Objects/genobject.c", 1317)
    assert (gap["c_lines"], gap["excused"]) == ([], [{"c_line": 1317, "reason": reason}])


def test_an_anchor_outside_what_is_cited_is_wrong(tree, audit):
    tree("a.go", ANCHORED.replace(b"C:340", b"C:440"))
    status, output, _ = audit("gopy")
    assert status == 1
    assert output.startswith("gopy/a.go:5: the anchor C:440 is outside gen_close_iter (335-360)\n")
    assert output.endswith(" and 4 anchors in 1 file, against CPython 3.14.7: 1 wrong.\n")


def test_a_name_that_cannot_be_checked_is_shown_and_is_no_failure(tree, audit):
    tree("a.go", b"package p\n// CPython: Objects/frameobject.c:1138 take_ownership\n")
    status, output, _ = audit("gopy")
    assert status == 0 and output.endswith(": none wrong; 1 unchecked.\n")
    assert output.splitlines()[0] == (
        "gopy/a.go:2: unchecked: take_ownership is not defined in 3.14.7's frameobject.c; "
        "it is at Python/frame.c:48"
    )


def test_json(tree, audit):
    tree("a.go", STALE + b"// CPython: Objects/genobject.c:322 gen_sned\n")
    status, output, _ = audit("--format", "json", "gopy")
    report = json.loads(output)
    stale, unknown = report["citations"]
    uncited = [row for row in report["uncited"] if row["c_file"] == "Objects/genobject.c"]
    assert (status, report["format"], report["wrong"], len(uncited)) == (1, 1, 2, 84)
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


def test_fix_goes_on_past_a_file_that_it_must_leave_and_says_what_it_did(tree, audit, monkeypatch):
    def read_bytes(path, read=Path.read_bytes):
        if path.name == "c.go":
            raise PermissionError(13, "Permission denied", str(path))
        return read(path)

    paths = [tree(f"{name}.go", STALE) for name in "abcd"]
    paths[1].chmod(0o444)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "read_bytes", read_bytes)
        status, output, errors = audit("--fix", "gopy")
    assert status == 2 and [path.read_bytes() for path in paths] == [GOOD, STALE, STALE, GOOD]
    assert [line.split()[:2] for line in output.splitlines()[:3]] == [
        ["gopy/a.go:2:", "fixed"],
        ["gopy/b.go:2:", "line"],
        ["gopy/d.go:2:", "fixed"],
    ]
    assert output.endswith("2 fixed, 1 wrong.\n")
    assert errors.splitlines() == [
        "genmirror: cannot read gopy/c.go: Permission denied",
        "genmirror: cannot write gopy/b.go: it is read-only",
    ]


@pytest.mark.parametrize("option", ["--fix", "--diff"])
def test_a_link_out_of_the_tree_is_checked_and_not_fixed(tree, audit, option):
    outside = Path("outside.go")
    outside.write_bytes(STALE)
    Path("gopy/link.go").symlink_to(outside.resolve())
    status, output, errors = audit(option, "gopy")
    assert status == 2 and outside.read_bytes() == STALE and "+++" not in output
    assert errors.endswith(f"gopy/link.go was not fixed: it is a link to {outside.resolve()}\n")


def test_two_names_of_one_file_are_fixed_once_and_stay_one_file(tree, audit):
    path = tree("a.go", STALE)
    Path("gopy/b.go").hardlink_to(path)
    status, output, _ = audit("--fix", "gopy")
    assert status == 0 and output.endswith("1 fixed, none wrong.\n")
    assert path.samefile("gopy/b.go") and path.read_bytes() == GOOD


def test_a_file_edited_meanwhile_is_not_overwritten(tree):
    path = tree("a.go", STALE)
    found = examine(read_port(path, load_table().index), load_table())
    path.write_bytes(STALE + b"// new work\n")
    outcome = fixing.apply_fixes(found)
    assert outcome.wrong == 1
    assert outcome.failures == ("gopy/a.go was not fixed: it changed during the audit",)
    assert path.read_bytes().endswith(b"// new work\n")


@pytest.mark.parametrize("options", [["--diff"], ["--fix", "--diff"]])
def test_diff_previews(tree, audit, options):
    path = tree("a.go", STALE + AMBIGUOUS)
    status, output, errors = audit(*options, "gopy")
    assert status == 1 and path.read_bytes() == STALE + AMBIGUOUS
    assert [line for line in output.splitlines() if line[0] in "+-"] == [
        "--- a/a.go",
        "+++ b/a.go",
        "-// CPython: Objects/genobject.c:300 gen_close",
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


def test_the_patch_has_the_hunks_that_difflib_would_give():
    before = [b"%d\n" % n for n in range(40)]
    after = [b"x" + line if n in (0, 1, 8, 16, 39) else line for n, line in enumerate(before)]
    expected = list(difflib.diff_bytes(difflib.unified_diff, before, after))[2:]
    assert list(fixing.hunks(before, after)) == expected


def test_the_tree_is_walked_as_go_does_and_links_stay_links(tree, audit):
    for name in (".git/a.go", "vendor/a.go", "vm/testdata/a.go", "_old/a.go", "._a.go", "notes.md"):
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
    assert status == 0 and output.endswith("No citation of the pinned C in 1 Go file.\n")


@pytest.mark.parametrize(
    ("path", "expected"),
    [("absent", "does not exist"), ("gopy", "has no Go files"), ("gopy/a.md", "is not a Go file")],
)
def test_a_path_that_cannot_be_audited(tree, audit, path, expected):
    tree("a.md", STALE)
    assert audit(path) == (2, "", f"genmirror: {path} {expected}\n")


def test_the_manuals_example_is_what_the_command_prints(tree, audit):
    manual = page("docs/commands.md", "audit")
    tree("objects/generator.go", blocks("go", manual)[0].encode())
    assert len(sessions(manual)) == 3
    for command, shown in sessions(manual):
        _, output, errors = audit(*shlex.split(command)[2:])
        assert is_excerpt(shown, output + errors), command
