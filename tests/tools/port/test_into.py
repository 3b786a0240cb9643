"""`genmirror port --into`. That the Go builds is tested in tests/slow/go/test_into.py."""

import json
import shutil
import subprocess

import pytest

from genmirror.main import main
from internal.port.into import library, writing
from internal.port.into.merging import merge
from tests.support.trees import GO_MOD, contents, edit, next_release, write

GENERATOR = "objects/generator.go"
CLEARING = "genClearFrame(gen)              // C:393"
REWORDED = ("# No `try` has been entered yet", "# No `try` has begun yet")
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="there is no git on PATH")


@pytest.fixture
def into(capfd):
    return lambda root, *options: (
        main(["port", "--into", str(root), *options]),
        *capfd.readouterr(),
    )


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    root = write(tmp_path_factory.mktemp("into"), {"go.mod": GO_MOD})
    assert main(["port", "--into", str(root)]) == 0
    return root


@pytest.fixture
def tree(installed, tmp_path):
    return shutil.copytree(installed, tmp_path / "tree")


@pytest.fixture
def release(monkeypatch):
    def install(*changes):
        monkeypatch.setattr(library, "load_translation", lambda own_frames: next_release(*changes))

    return install


def test_the_smaller_layer_asks_only_for_what_it_uses(installed):
    files = contents(installed)
    runtime = (files["objects/runtime.go"] + files["vm/runtime.go"]).decode()
    assert "func FrameSetPrevious(" in runtime and "func EvalFrame(" in runtime
    for absent in ("FrameStackPop", "TakeOwnership(", "ErrFormatFromCause", "Host", "Memory"):
        assert absent not in runtime
    assert "objects/frame.go" not in files and "vm/bytecodes.go" not in files
    assert b'import "example.com/port/objects"' in files["vm/eval_gen.go"]
    assert files["go.mod"] == GO_MOD.encode()


def test_all_collisions_are_listed_and_the_options_resolve_them(into, tmp_path):
    files = {
        "go.mod": GO_MOD,
        "objects/Generator.go": "\ufeffpackage core\r\n\r\nvar a, None T\r\ntype Object any\r\n",
        "objects/a_windows.go": "//go:build windows\n\npackage core\n\nfunc genSendEx() {}\n",
        "objects/a_test.go": "package core\n\nconst (\n\tKind = iota\n)\n",
        "objects/b_test.go": "package core_test\n\nfunc GenYf() {}\n",
        "objects/0.go": "//go:build ignore\n\npackage main\n\nfunc GenCast() {}\n",
        "objects/inner/c.go": "package inner\n\nfunc Clear() {}\n",
        "vm/vm.go": "package vm\n\nfunc (*T) GenSendEx() {}\nfunc GenClose() {}\n",
    }
    before = contents(write(tmp_path, files))
    status, _, error = into(tmp_path)
    assert status == 1 and contents(tmp_path) == before
    assert [" ".join(row.split()) for row in error.splitlines()[1:]] == [
        "In objects (--objects objects/genobjects would avoid them all):",
        "objects/Generator.go exists --prefix gen_",
        "None is declared in objects/Generator.go --rename None=PyNone,"
        " or --use None if yours will serve",
        "Object is declared in objects/Generator.go --rename Object=PyObject,"
        " or --use Object if yours will serve",
        "Kind is declared in objects/a_test.go --rename Kind=PyKind",
        "genSendEx is declared in objects/a_windows.go --rename genSendEx=pyGenSendEx,"
        " or --use genSendEx if yours will serve",
        "In vm (--vm vm/genvm would avoid them all):",
        "GenClose is declared in vm/vm.go --rename GenClose=PyGenClose,"
        " or --use GenClose if yours will serve",
    ]
    renames = "None=PyNone Kind=PyKind genSendEx=pyGenSendEx GenClose=PyGenClose".split()
    options = ["--prefix=gen_", "--use=Object", *(f"--rename={pair}" for pair in renames)]
    assert into(tmp_path, *options)[0] == 0
    after = contents(tmp_path)
    assert after.items() > before.items() and b"core.PyNone()" in after["vm/gen_eval_gen.go"]
    assert into(tmp_path)[:2] == (0, f"{tmp_path} is up to date.\n") and contents(tmp_path) == after


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ({"go.mod": "go 1.22\n"}, "", "has no module line"),
        ({"go.mod": "module a\ngo 1.17\n"}, "", "go mod edit -go=1.18"),
        ({"vm/go.mod": "module b\n"}, "--vm=vm/inner", "is another module"),
        ({"vm": ""}, "", "is not a plain folder"),
        ({"main.go": "package main\n"}, "--objects=.", "package main in"),
        ({}, "--objects=../outside", "is not a folder within the tree"),
        ({}, "--objects=/outside", "is not a folder within the tree"),
        ({}, "--objects=a/testdata", "Go does not build"),
        ({}, "--objects=./vm/", "each need a folder of their own"),
        ({}, "--prefix=_", "cannot start a Go file's name"),
        ({}, "--rename=None=func", "is not a Go name"),
        ({}, "--rename=None=none", "must start with a capital"),
        ({}, "--rename=None=True", "the translated code has that name"),
        ({}, "--rename=isResume=err", "the translated code has that name"),
        ({}, "--rename=Frame=Other", "this layer declares no Frame"),
        ({}, "--use=Object", "nothing in objects declares Object"),
        ({".genmirror/port.json": '{"format": 2}'}, "", "a later genmirror wrote"),
        ({".genmirror/port.json": "<<<<<<<"}, "", "port.json is missing or damaged"),
        ({".genmirror/pending.json": '[["../outside", null, "", ""]]'}, "", "leads out of"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(into, tmp_path, files, options, message):
    root = write(tmp_path / "tree", {"go.mod": GO_MOD} | files)
    before = contents(tmp_path)
    status, _, error = into(root, *options.split())
    assert status == 2 and message in error and contents(tmp_path) == before


@pytest.mark.parametrize("link", ["objects", ".genmirror"])
def test_no_link_is_followed_out_of_the_tree(into, tmp_path, link):
    root = write(tmp_path / "tree", {"go.mod": GO_MOD})
    (tmp_path / "outside").mkdir()
    (root / link).symlink_to(tmp_path / "outside")
    assert into(root)[0] == 2 and list(contents(tmp_path)) == ["tree/go.mod"]


def test_edits_survive_when_the_c_moves_and_need_no_git(into, tree, release, monkeypatch):
    edit(tree / GENERATOR, CLEARING, "genClearFrame(gen) // C:393\n\t\tcountClosed(gen) // C:395")
    edit(tree / GENERATOR, "= FrameExecuting // C:404", "= executingInDelegate // C:404")
    edit(tree / "objects/runtime.go", "type Object any", "type Object interface{ Mine() }")
    (tree / GENERATOR).write_bytes((tree / GENERATOR).read_bytes().replace(b"\n", b"\r\n"))
    (tree / "objects/frameobject.go").unlink()
    runtime = (tree / "objects/runtime.go").read_bytes()
    release()
    monkeypatch.setenv("PATH", "")
    assert into(tree)[::2] == (0, "")
    merged = (tree / GENERATOR).read_bytes().decode()
    assert merged.count("\n") == merged.count("\r\n")
    assert "\t\tcountClosed(gen)                // C:398\r\n" in merged
    assert "= executingInDelegate // C:1107\r\n" in merged and "c:390 gen_close\r\n" in merged
    assert "\t\tgen.FrameState = state               // C:1109\r\n" in merged
    assert (tree / "objects/runtime.go").read_bytes() == runtime
    assert not (tree / "objects/frameobject.go").exists()


@needs_git
def test_a_diff_is_what_the_run_then_does(into, tree, release, tmp_path):
    edit(tree / GENERATOR, CLEARING, "mine(gen) // C:393")
    (tree / "vm/eval_gen.go").write_bytes(
        (tree / "vm/eval_gen.go").read_bytes().replace(b"\n", b"\r\n")
    )
    patched = shutil.copytree(tree, tmp_path / "patched")
    release(REWORDED)
    status, patch, _ = into(tree, "--diff", "--prefix=gen_")
    assert status == 0 and contents(tree) == contents(patched)
    subprocess.run(["git", "apply"], input=patch.encode(), cwd=patched, check=True)
    assert into(tree, "--prefix=gen_")[0] == 0
    merged = (tree / "objects/gen_generator.go").read_text()
    assert "has begun yet" in merged and "mine(gen)                       // C:396" in merged
    assert not (tree / GENERATOR).exists() and (tree / "objects/gen_runtime.go").exists()
    assert b"\r\n" in (tree / "vm/gen_eval_gen.go").read_bytes()
    assert contents(tree) == contents(patched)


def test_a_runtime_that_is_not_filled_in_yet_follows_every_choice(into, tree, tmp_path):
    options = "--layer=opcodes", "--objects=core", "--rename=None=PyNone"
    fresh = write(tmp_path / "fresh", {"go.mod": GO_MOD})
    assert into(tree, *options)[::2] == into(fresh, *options)[::2] == (0, "")
    assert contents(tree) == contents(fresh)


def test_a_runtime_that_is_filled_in_moves_with_its_package(into, tree):
    for package in ("objects", "vm"):
        edit(tree / package / "runtime.go", 'panic("not implemented")', "return mine()")
    before = contents(tree)
    assert "delete yours, which the runtime" in into(tree, "--layer=opcodes")[2]
    write(tree, {"core/runtime.go": "package core\n"})
    status, _, error = into(tree, "--objects=core")
    assert status == 1 and "core/runtime.go exists" in error

    assert into(tree, "--objects=internal/gen")[::2] == (0, "")
    after = contents(tree)
    assert contents(tree / "objects") == {}
    renamed = before["objects/runtime.go"].replace(b"\npackage objects", b"\npackage gen")
    imports = b'"example.com/port/objects"', b'objects "example.com/port/internal/gen"'
    assert after["internal/gen/runtime.go"] == renamed
    assert after["vm/runtime.go"] == before["vm/runtime.go"].replace(*imports)
    assert into(tree, "--objects=objects")[0] == 0 and contents(tree).items() > before.items()


def test_a_file_or_a_folder_that_the_port_has_renamed_is_still_upgraded(into, tree, release):
    edit(tree / GENERATOR, CLEARING, "mine(gen) // C:393")
    (tree / GENERATOR).rename(tree / "objects/gen.go")
    release()
    assert into(tree)[::2] == (0, "") and not (tree / GENERATOR).exists()
    assert "mine(gen)                       // C:396" in (tree / "objects/gen.go").read_text()
    before = contents((tree / "vm").rename(tree / "eval"))
    assert into(tree, "--vm=eval")[::2] == (0, "") and contents(tree / "eval") == before


def test_a_file_that_only_has_the_same_names_is_not_taken_for_a_renamed_one(into, tree, release):
    (tree / "objects/abstract.go").unlink()
    mine = "package objects\n\nfunc IterSend() {\n}\n"
    write(tree, {"objects/mine.go": mine})
    release()
    assert into(tree, "--force")[0] == 0 and (tree / "objects/mine.go").read_text() == mine


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda tree: shutil.rmtree(tree / ".genmirror"), ".genmirror is missing, so there is no"),
        (lambda tree: (tree / "vm").rename(tree / "eval"), "say where with --vm"),
        (lambda tree: (tree / "vm/eval_gen.go").chmod(0o444), "eval_gen.go is read-only"),
        (lambda tree: edit(tree / GENERATOR, "// GenYf", "// Mine"), "needs git"),
    ],
)
def test_an_upgrade_that_cannot_be_made_changes_nothing(
    into, tree, release, monkeypatch, spoil, message
):
    spoil(tree)
    before = contents(tree)
    release(REWORDED)
    monkeypatch.setenv("PATH", "")
    status, _, error = into(tree)
    assert status == 2 and message in error and contents(tree) == before


def test_a_module_is_not_written_over_a_tree(tree, capfd):
    before = contents(tree)
    assert main(["port", "-o", str(tree)]) == 2 and contents(tree) == before
    assert "--into has written to" in capfd.readouterr().err


@needs_git
def test_a_real_conflict_is_marked_and_reported_until_it_is_resolved(into, tree, release):
    edit(tree / GENERATOR, "No `try` has been entered yet", "No `try` is open")
    release(REWORDED)
    for _ in range(2):
        status, _, error = into(tree)
        lines = (tree / GENERATOR).read_text().split("\n")
        marked = [number for number, line in enumerate(lines, 1) if line == "<<<<<<< yours"]
        assert (status, error) == (1, f"genmirror: {GENERATOR}:{marked[0]}: conflict\n")
        assert len(marked) == 1 and "is open" in lines[marked[0]]
    release()
    status, _, error = into(tree)
    assert status == 2 and "still has a conflict" in error
    assert into(tree, "--force")[0] == 0 and "<<<" not in (tree / GENERATOR).read_text()


def test_new_and_changed_contracts_are_listed(into, tree, release):
    runtime = (tree / "objects/runtime.go").read_bytes()
    release(("PyTuple_Pack", "PyTuple_FromArray"), ("The value on top of", "What is on top of"))
    status, output, _ = into(tree)
    assert status == 1 and (tree / "objects/runtime.go").read_bytes() == runtime
    assert "New in objects:\n\n// TupleFromArray returns a tuple" in output
    assert "it steals items" in output and "func TupleFromArray(items ...Object) Object {" in output
    assert "Changed in objects:\n\n// FrameStackPeek returns what is on top of" in output
    assert "No longer needed in objects: TuplePack\n" in output
    assert "Missing in objects:\n\n// TupleFromArray" in into(tree)[1]
    write(tree, {"objects/mine.go": "package objects\n\nfunc TupleFromArray() {}\n"})
    assert into(tree)[:2] == (0, f"{tree} is up to date.\n")


def test_an_upgrade_stops_at_a_name_that_the_port_has_taken(into, tree, release):
    edit(tree / GENERATOR, "// GenYf returns", "func atResume() {}\n\n// GenYf returns")
    before = contents(tree)
    release(("is_resume(", "at_resume("))
    status, _, error = into(tree)
    assert status == 1 and "--rename atResume=pyAtResume" in error and contents(tree) == before


def test_an_edited_file_that_leaves_the_library_is_set_aside(into, tree):
    assert into(tree, "--kit=kit")[0] == 0
    edit(tree / "kit/errors.go", "package kit", "package kit // mine")
    status, _, error = into(tree, "--kit=")
    assert status == 1 and "your changes are in kit/errors.go.orig" in error
    assert list(contents(tree / "kit")) == ["errors.go.orig"]


@needs_git
@pytest.mark.parametrize("stop", [0, 5, -1])
def test_an_interrupted_run_is_finished_by_the_next(
    into, tree, release, monkeypatch, tmp_path, stop
):
    edit(tree / GENERATOR, "No `try` has been entered yet", "No `try` is open")
    whole = shutil.copytree(tree, tmp_path / "whole")
    release(REWORDED)
    replace_file, written = writing.replace_file, []

    def interrupted(path, content):
        if len(written) == stop or (stop < 0 and path.name == "base.json"):
            raise KeyboardInterrupt
        written.append(replace_file(path, content))

    with monkeypatch.context() as patch:
        patch.setattr(writing, "replace_file", interrupted)
        assert into(tree)[0] == 130
    for root in (tree, whole):
        assert into(root)[0] == 1
    assert contents(tree) == contents(whole)


def test_what_a_release_has_saved_keeps_its_form(installed):
    settings = json.loads((installed / ".genmirror/port.json").read_text())
    assert settings.pop("version").startswith("genmirror 0.") and settings.pop("format") == 1
    assert list(settings) == ["layer", "objects", "vm", "kit", "prefix", "renames", "uses"]
    base = json.loads((installed / ".genmirror/base.json").read_text())[GENERATOR]
    assert base == {"path": GENERATOR, "lines": (installed / GENERATOR).read_text().split("\n")}


def function(line, body):
    return f"package p\n\n// CPython: Objects/a.c:{line} f\nfunc f() {{\n\t{body}\n}}\n"


@pytest.mark.parametrize(
    ("yours", "merged"),
    [
        (function(10, "mine() // C:11-12"), function(13, "mine() // C:14-16")),
        (function(13, "mine() // C:14-16"), function(13, "mine() // C:14-16")),  # `audit --fix`
        (function(10, "mine() // C:11, as b.c:7"), function(13, "mine() // C:14, as b.c:7")),
        (function(10, "mine()"), function(13, "mine()")),
        (function(10, 'f("a.c:10") // C:11-12'), function(13, 'f("a.c:10") // C:14-16')),
        (function(10, "f(`\n\ta  // ours\n`)"), function(13, "f(`\n\ta  // ours\n`)")),
    ],
)
def test_only_the_cs_numbers_are_moved(yours, merged):
    assert merge(function(10, "g() // C:11-12"), yours, function(13, "g() // C:14-16")) == merged


def test_a_number_that_has_moved_already_is_not_moved_again():
    yours = function(10, "g() // C:14\n\tmine()")
    assert merge(function(10, "g() // C:11"), yours, function(10, "g() // C:14")) == yours
