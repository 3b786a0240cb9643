"""Writing the module's files: the user's edits, interruptions, full disks and symbolic links."""

from itertools import count

import pytest

from internal.errors import UsageError
from internal.files import replace_file
from internal.port import output
from internal.port.output import Outdated, write_module


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != "genmirror.sum")
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_a_file_that_was_there_first_is_kept(tmp_path):
    (tmp_path / "go.mod").write_text("module mine\n")
    assert write_module(tmp_path, {"go.mod": "ours", "a.go": "a"}, force=False).kept == ["go.mod"]
    assert (tmp_path / "go.mod").read_text() == "module mine\n"


def test_nothing_is_written_if_an_edited_file_would_no_longer_fit(tmp_path):
    write_module(tmp_path, {"a.go": "1", "b.go": "1"}, force=False)
    (tmp_path / "a.go").write_text("mine")
    with pytest.raises(Outdated, match=r"^a\.go$"):
        write_module(tmp_path, {"a.go": "2", "b.go": "2"}, force=False)
    assert contents(tmp_path) == {"a.go": "mine", "b.go": "1"}
    assert write_module(tmp_path, {"a.go": "1", "b.go": "2"}, force=False).kept == ["a.go"]


def test_a_change_of_line_endings_is_no_edit(tmp_path):
    write_module(tmp_path, {"a.go": "old\n"}, force=False)
    (tmp_path / "a.go").write_bytes(b"old\r\n")
    assert write_module(tmp_path, {"a.go": "new\n"}, force=False).kept == []


def test_a_file_that_is_no_longer_written_goes_unless_it_is_the_users(tmp_path):
    recording = "replay/testdata/recorded-mine.txt"
    write_module(tmp_path, dict.fromkeys(["gone.go", "changed.go", recording], "text"), force=False)
    (tmp_path / "changed.go").write_text("mine")
    (tmp_path / "changed.go.orig").write_text("older")
    assert write_module(tmp_path, {}, force=True).set_aside == {
        "changed.go": "changed.go.orig.orig"
    }
    expected = {"changed.go.orig.orig": "mine", "changed.go.orig": "older", recording: "text"}
    assert contents(tmp_path) == expected


def test_the_interpreter_stays_as_it_is_beside_a_changed_runtime_of_its_own_version(tmp_path):
    write_module(tmp_path, {"vm/runtime.go": "old", "interpreter/gone.go": "old"}, force=False)
    (tmp_path / "vm/runtime.go").write_text("mine")
    files = {"vm/runtime.go": "new", "interpreter/main.go": "new"}
    assert write_module(tmp_path, files, force=False).lacks_interpreter
    assert contents(tmp_path) == {"vm/runtime.go": "mine", "interpreter/gone.go": "old"}
    files["vm/runtime.go"] = "old"
    assert not write_module(tmp_path, files, force=False).lacks_interpreter
    assert contents(tmp_path) == {"vm/runtime.go": "mine", "interpreter/main.go": "new"}


def test_the_interpreter_is_not_added_beside_a_changed_runtime(tmp_path):
    write_module(tmp_path, {"vm/runtime.go": "old"}, force=False)
    (tmp_path / "vm/runtime.go").write_text("mine")
    files = {"vm/runtime.go": "new", "interpreter/main.go": "new"}
    assert write_module(tmp_path, files, force=False).lacks_interpreter
    assert contents(tmp_path) == {"vm/runtime.go": "mine"}
    assert not write_module(tmp_path, files, force=True).lacks_interpreter
    assert contents(tmp_path) == files


@pytest.mark.parametrize("writes", range(4))
def test_a_run_that_is_stopped_anywhere_can_be_repeated(tmp_path, monkeypatch, writes):
    write_module(tmp_path, {"a.go": "1", "b.go": "1", "gone.go": "1"}, force=False)
    done = count()

    def write_until_killed(path, content):
        if next(done) >= writes:  # Nothing more is written, not even by a `finally`.
            (tmp_path / ".genmirror-0123456789ab.tmp").write_text("half")
            raise KeyboardInterrupt
        replace_file(path, content)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(output, "replace_file", write_until_killed)
        write_module(tmp_path, {"a.go": "2", "b.go": "2"}, force=False)
    files = {"a.go": "3", "b.go": "3"}
    assert write_module(tmp_path, files, force=False).kept == []
    assert contents(tmp_path) == files
    assert len((tmp_path / "genmirror.sum").read_text().splitlines()) == 2


@pytest.mark.parametrize(
    ("link", "target"),
    [("go.mod", "absent"), ("genmirror.sum", "absent"), ("go.mod", "theirs"), ("vm", ".")],
)
def test_nothing_is_written_outside_through_a_link(tmp_path, link, target):
    root, outside = tmp_path / "module", tmp_path / "outside"
    root.mkdir(), outside.mkdir()
    (outside / "theirs").write_text("theirs")
    (root / link).symlink_to(outside / target)
    with pytest.raises(UsageError, match="a symbolic link leads out of"):
        write_module(root, {"a.go": "a", "go.mod": "ours", "vm/a.go": "a"}, force=True)
    assert contents(outside) == {"theirs": "theirs"}
    assert [path.name for path in root.iterdir()] == [link]


def test_the_directory_itself_may_be_a_link(tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "real")
    write_module(tmp_path / "link", {"vm/a.go": "a"}, force=False)
    assert contents(tmp_path / "real") == {"vm/a.go": "a"}
