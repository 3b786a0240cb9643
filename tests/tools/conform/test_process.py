import os

import pytest

from internal.conform.running.implementation import Implementation, start_up
from internal.conform.running.process import Finished, Limits, Stop, run_process
from internal.conform.running.results import last_error
from internal.errors import UsageError
from tests.tools.conform.ports import CPYTHON, is_gone, port, wait_for


def sh(code, seconds=30, **limits):
    return run_process(["sh", "-c", code], Limits(seconds, **limits))


def test_keeps_both_streams_as_bytes_and_the_status():
    finished = sh(r"printf 'a\377'; printf b >&2; exit 3")
    assert (finished.stdout, finished.stderr, finished.stopped) == (b"a\xff", b"b", None)
    assert finished.ending() == "exited with status 3"


def test_names_a_fatal_signal():
    assert sh("kill -TERM $$").ending().startswith("died of signal 15 (Terminated")


def test_a_hang_is_killed_with_its_children(tmp_path):
    child = tmp_path / "pid"
    finished = sh(f"trap '' TERM; sleep 600 & echo $! > {child}; echo begun; wait", seconds=1)
    assert (finished.stopped, finished.stdout) == (Stop.TIME, b"begun\n")
    assert wait_for(lambda: is_gone(child))


def test_a_hang_with_closed_pipes_is_killed():
    assert sh("exec >&- 2>&-; sleep 600", seconds=0.2).stopped is Stop.TIME


def test_a_child_that_keeps_the_pipe_is_no_hang(tmp_path):
    child = tmp_path / "pid"
    finished = sh(f"sleep 600 & echo $! > {child}; echo done")
    assert (finished.stopped, finished.returncode, finished.stdout) == (None, 0, b"done\n")
    assert wait_for(lambda: is_gone(child))


def test_endless_output_is_cut_off():
    finished = sh("yes", output_bytes=1000)
    assert (finished.stopped, finished.stdout) == (Stop.OUTPUT, b"y\n" * 500)


def test_a_long_log_is_cut_and_the_run_goes_on():
    finished = sh("yes | head -n 200000 >&2; echo done", output_bytes=1000)
    assert (finished.stopped, finished.stdout, len(finished.stderr)) == (None, b"done\n", 1000)


def test_standard_input_is_empty():
    assert sh("cat; echo end").stdout == b"end\n"


@pytest.mark.parametrize(
    ("command", "argv"),
    [
        ("gopy", ["gopy", "a b.py"]),
        ("'my port/gopy' -X y", ["my port/gopy", "-X", "y", "a b.py"]),
        ("gopy --file={} -q", ["gopy", "--file=a b.py", "-q"]),
        ("~/gopy", [os.path.expanduser("~/gopy"), "a b.py"]),
    ],
)
def test_where_the_script_goes(command, argv):
    assert Implementation.parse(command).argv("a b.py") == argv


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("", "needs a command"),
        ("gopy 'x", "No closing quotation"),
        ("no-such-python", "cannot run 'no-such-python': No such file"),
        ("/", "cannot run '/': Permission denied"),
        ("true", "it did not print just 42"),
        ("cat", "Its standard output:\n  print"),
        ("yes", "was killed after 65,536 bytes"),
        (
            "sh -c 'echo no stdlib >&2; exit 1'",
            "exited with status 1\nIts standard error:\n  no stdlib",
        ),
    ],
)
def test_a_command_that_cannot_run_python_is_refused(command, message):
    with pytest.raises(UsageError, match=message):
        start_up(Implementation.parse(command), Limits(30))


def test_a_command_that_always_hangs_is_refused():
    with pytest.raises(UsageError, match=r"killed after .* \(see --timeout\)"):
        start_up(Implementation.parse("sh -c 'sleep 600'"), Limits(0.1))


def test_cpython_is_accepted():
    assert not start_up(Implementation.parse(CPYTHON), Limits(30)).needs_relative_paths


def test_the_whole_of_a_start_up_error_is_shown(tmp_path, monkeypatch):
    monkeypatch.delenv("GOPY_STDLIB", raising=False)
    complains = port(tmp_path, {"*": "echo 'no encodings' >&2; seq 99 >&2; exit 1"}, "gopy")
    with pytest.raises(UsageError) as refusal:
        start_up(Implementation.parse(complains), Limits(30))
    lines = str(refusal.value).splitlines()
    assert lines[2:-1] == ["  no encodings", *(f"  {number}" for number in range(1, 100))]
    assert "GOPY_STDLIB" in lines[-1]


def test_a_files_path_is_one_word(tmp_path):
    (path := tmp_path / "O'Brien's gopy").touch()
    assert Implementation.parse(str(path)).words == (str(path),)


GO_PANIC = """\
panic: runtime error: invalid memory address or nil pointer dereference
[signal SIGSEGV: segmentation violation code=0x1 addr=0x0 pc=0x47e2a5]

goroutine 1 [running]:
panic({0x5a, 0x7b})
\t/usr/lib/go/src/runtime/panic.go:783 +0x132
example.test/vm.(*Gen).Throw(0x0)
\t/home/me/port/vm/gen.go:41 +0x25
"""
PYTHON_TRACEBACK = 'Traceback (most recent call last):\n  File "/tmp/a.py", line 1\n'


@pytest.mark.parametrize(
    ("stdout", "stderr", "error"),
    [
        ("", GO_PANIC, f"{GO_PANIC.splitlines()[0]} (gen.go:41)"),
        ("", f"{PYTHON_TRACEBACK}KeyError: <g at 0x7f>\n", "KeyError: <g at 0x...>"),
        (f"1\n{PYTHON_TRACEBACK}NotImplementedError\n", "a log", "NotImplementedError"),
        ("", "thread 'a' panicked at b.rs:1\nnote: a hint\n", "thread 'a' panicked at b.rs:1"),
        ("", "\nSyntaxError: 'invalid'\n-- No traceback --\n", "SyntaxError: 'invalid'"),
        ("", "a log\ncannot parse /tmp/x/gen-a.py\r\n", "cannot parse SCRIPT"),
        ("", "", "no message: it exited with status 2"),
    ],
)
def test_the_error_that_a_process_died_of(stdout, stderr, error):
    assert last_error(Finished(stdout.encode(), stderr.encode(), 2, None, 0)) == error
