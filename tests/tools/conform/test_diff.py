"""`genmirror diff`, as a user runs it."""

import os
import subprocess

import pytest

from tests.tools.conform.ports import CPYTHON, genmirror, go_tree, port

TALLY = """\
def tally():
    try:
        yield
    except GeneratorExit:
        return 7

t = tally()
next(t)
print("started")
total = t.close()
"""


@pytest.fixture
def diff(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(source, *arguments, wrong=None):
        script = tmp_path / "my prögram.py"
        script.write_text(source, encoding="utf-8-sig", newline="\r\n")
        against = ["--against", port(tmp_path, {"my*": wrong})] if wrong else []
        return command("diff", script.name, *against, *arguments)

    return run


@pytest.fixture
def untraced(monkeypatch):
    """For a test of the comparison alone: the traced run is the slow one."""
    monkeypatch.setattr("internal.conform.diff.comparison.record", lambda program, limit: [])


def test_the_mirror_agrees_despite_addresses_and_the_order_of_sets(diff):
    ran = diff(TALLY + "print(t, total, set('abcdefghijklm'))")
    assert ran.stdout.startswith("No difference: CPython and the mirror printed the same 2 lines")
    assert ran.returncode == 0


def test_the_mirror_is_really_compared(diff, untraced):
    ran = diff("import types\nprint(type(n for n in ()) is types.GeneratorType)")
    assert "(- CPython, + the mirror):\n  - True\n  + False\n" in ran.stdout
    assert ran.returncode == 1


def test_a_difference_comes_with_only_the_events_and_lines_that_led_to_it(diff):
    ran = diff(TALLY + "print('total', total)\nprint(list(tally()))", wrong="py | sed s/7/None/")
    assert ran.stdout.startswith("Line 2 of standard output differs")
    assert "    started\n  - total 7\n  + total None\n" in ran.stdout
    for words in ("close tally#1", "return tally#1 -> 7", "449-450"):
        assert words in ran.stdout
    assert "gen_iternext" not in ran.stdout and "(*Generator).Close" not in ran.stdout
    assert ran.stdout.splitlines()[-1].split()[0] == "gen_close"
    assert ran.returncode == 1


def test_a_port_is_pointed_at_by_its_own_file_and_line(diff, tmp_path):
    ran = diff(TALLY + "print(total)", "--port", go_tree(tmp_path).name, wrong="py | sed s/7/8/")
    assert "gen_close GeneratorClose Shut (src/shut.go:6)" in " ".join(ran.stdout.split())


def test_a_port_that_opens_only_relative_paths_works(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(TALLY)
    against = port(tmp_path, {"*": 'case "$1" in /*) exit 1 ;; esac; py'})
    assert command("diff", tmp_path / "mine.py", "--against", against).returncode == 0


def test_piped_input_is_ignored_aloud(tmp_path):
    (script := tmp_path / "mine.py").write_text("import sys; print(sys.stdin.read())")
    arguments = ("diff", script, "--against", CPYTHON)
    assert "standard input is ignored" in genmirror(*arguments, input="text").stderr
    with script.open() as file:
        assert "standard input is ignored" in genmirror(*arguments, stdin=file).stderr
    assert genmirror(*arguments, stdin=subprocess.DEVNULL).stderr == ""


def test_a_value_that_is_printed_later_is_traced_back(diff):
    ran = diff(TALLY + "print('the total:')\nprint(total)", wrong="py | sed s/7/None/")
    assert "No generator has run since before line 2" in ran.stdout
    assert "close tally#1" in ran.stdout


def test_a_deadlock_shows_where_it_stopped(diff):
    ran = diff(TALLY + "print(total)", "--timeout", 3, wrong="echo started; sleep 600")
    for words in ("- 7\n  + (no more output)", "was killed after", "close tally#1"):
        assert words in ran.stdout


def test_the_ending_counts(diff):
    ran = diff("print(1)", wrong="py; echo 'panic: boom' >&2; exit 2")
    assert "- exited with status 0\n  + exited with status 2" in ran.stdout
    assert "panic: boom" in ran.stdout
    assert "No generator or coroutine had run" in ran.stdout


def test_so_does_the_exception_that_ended_it(diff, untraced):
    ran = diff("raise KeyError(1)", wrong="echo 'OSError: 1' >&2; exit 1")
    assert (ran.returncode, "- KeyError: 1\n  + OSError: 1" in ran.stdout) == (1, True)


def test_standard_error_counts_only_when_asked(diff):
    quiet, strict = (diff("1", *flag, wrong="echo log >&2") for flag in ([], ["--stderr"]))
    assert (quiet.returncode, "--stderr compares that too" in quiet.stdout) == (0, True)
    assert (strict.returncode, "Line 1 of standard error" in strict.stdout) == (1, True)


@pytest.mark.parametrize(
    ("wrong", "shown"),
    [(r"printf '\377\033\n'", r"+ \xff\x1b"), ("printf 1", "+ 1 (no newline)")],
)
def test_differences_that_a_terminal_would_hide(diff, untraced, wrong, shown):
    assert shown in diff("print(1)", wrong=wrong).stdout


def test_arguments_reach_the_program(diff, untraced):
    ran = diff("import sys\nprint(sys.argv[1:])", "--", "-x", "a b", wrong='echo "$2"')
    assert "- ['-x', 'a b']\n  + -x\n" in ran.stdout


def test_a_program_that_never_repeats_itself_is_not_blamed_on_the_port(diff):
    ran = diff("import os\nprint(os.urandom(16))", "--against", CPYTHON)
    assert "CPython's own output changes from run to run" in ran.stdout


def test_a_difference_past_the_limit_says_so(diff):
    ran = diff("print(sum(n for n in range(99)))", "--limit", 50, wrong="echo 0")
    assert "The trace stops short of it, at 50 events" in ran.stdout


def test_a_program_that_hangs_on_cpython_is_a_usage_error(diff):
    ran = diff("import time\ntime.sleep(600)", "--timeout", 0.2)
    assert (ran.returncode, "nothing to compare with" in ran.stderr) == (2, True)


def test_output_that_the_locale_cannot_show_is_spelt_out(tmp_path):
    (tmp_path / "mine.py").write_text("")
    against = port(tmp_path, {"mine": "echo é >&2"})
    env = {**os.environ, "PYTHONIOENCODING": "ascii"}
    ran = genmirror("diff", tmp_path / "mine.py", "--against", against, "--stderr", env=env)
    assert (ran.returncode, r"+ \xe9" in ran.stdout) == (1, True)


def test_a_pipe_is_refused_since_it_would_run_as_an_empty_program():
    ran = genmirror("diff", "/dev/stdin", input="print(1)")
    assert (ran.returncode, "is not a regular file" in ran.stderr) == (2, True)


def test_a_missing_script_is_a_usage_error():
    ran = genmirror("diff", "missing.py")
    assert ran.stderr == "genmirror: cannot read missing.py: No such file or directory\n"
    assert ran.returncode == 2


@pytest.mark.parametrize("module", ["helper", "vm"])
def test_a_program_imports_what_is_beside_it(diff, tmp_path, module):
    (tmp_path / f"{module}.py").write_text(TALLY)
    assert diff(f"from {module} import total; print(total)").returncode == 0
