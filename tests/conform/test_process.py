import os

import pytest

from internal.conform.running.implementation import Implementation
from internal.conform.running.process import Limits, Stop, run_process
from internal.errors import UsageError
from tests.conform.ports import CPYTHON, is_gone, wait_for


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
        ("true", "it printed '', not '42"),
        ("cat", "it printed 'print"),
        ("yes", "was killed after 65,536 bytes"),
        ("sh -c 'echo no stdlib >&2; exit 1'", "exited with status 1, saying: no stdlib"),
    ],
)
def test_a_command_that_cannot_run_python_is_refused(command, message):
    with pytest.raises(UsageError, match=message):
        Implementation.parse(command).check(Limits(30))


def test_a_command_that_always_hangs_is_refused():
    with pytest.raises(UsageError, match=r"killed after .* \(see --timeout\)"):
        Implementation.parse("sh -c 'sleep 600'").check(Limits(0.1))


def test_cpython_is_accepted():
    assert Implementation.parse(CPYTHON).check(Limits(30)) is None
