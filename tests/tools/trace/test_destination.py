"""A trace goes to its own file and to no other, and a failure to write it is one plain line."""

import os
import shlex
import subprocess

import pytest

from tests.tools.trace.support import COMMAND, environment, genmirror, save

DAEMON = """
    import os
    def g(): yield "traced"
    os.closerange({first}, 256)
    files = [open(f"own-{{n}}", "w") for n in range({count})]
    list(g())
    for file in files:
        file.write("mine")
        file.close()
"""
SMALL = "print(sum(n for n in range(3)))"

needs_dev_full = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")


def daemon(directory, *options, first=3, count=1):
    program = save(directory, DAEMON.format(first=first, count=count))
    process = genmirror(directory, "trace", *options, program)
    assert process.returncode == 0, process.stderr
    assert [path.read_text() for path in directory.glob("own-*")] == ["mine"] * count
    return process


def in_a_shell(directory, arguments):
    command = f"{shlex.join(COMMAND)} trace {arguments}"
    options = {"cwd": directory, "env": environment(directory), "text": True}
    return subprocess.run(command, shell=True, capture_output=True, **options)


@pytest.mark.parametrize(
    ("format", "first", "count"),
    [
        pytest.param("text", 3, 1, marks=pytest.mark.windows),
        ("text", 0, 3),
        ("jsonl", 3, 253),
        ("html", 3, 253),
    ],
)
def test_a_program_that_closes_every_descriptor_is_still_traced(tmp_path, format, first, count):
    process = daemon(tmp_path, "--format", format, "-o", "trace", first=first, count=count)
    assert process.stderr == ""
    assert "free" in (tmp_path / "trace").read_text(encoding="utf-8").rpartition("'traced'")[2]


def test_text_finds_stdout_again(tmp_path):
    assert "free g#1" in daemon(tmp_path).stdout


def test_a_trace_that_cannot_be_opened_again_ends_with_a_notice(tmp_path):
    assert "the program closed its file descriptor" in daemon(tmp_path, "--format=jsonl").stderr


@pytest.mark.parametrize("options", [[], ["--format=jsonl"], ["--limit=2", "-o", "trace"]])
def test_nothing_goes_to_a_file_that_takes_the_place_of_stdout_or_stderr(tmp_path, options):
    daemon(tmp_path, *options, first=0, count=3)


@pytest.mark.parametrize("format", ["text", "jsonl", "html"])
def test_the_programs_files_get_their_usual_numbers(tmp_path, format):
    program = "print(open('own', 'w').fileno())"
    assert (
        genmirror(tmp_path, "trace", "--format", format, "-o", "t", "-c", program).stdout == "3\n"
    )


@needs_dev_full
def test_a_full_disk_ends_the_trace_and_not_the_program(tmp_path):
    process = genmirror(tmp_path, "trace", "-o", "/dev/full", "-c", SMALL)
    assert process.stdout == "3\n"
    assert process.stderr.count("cannot write the trace") == 1


@pytest.mark.parametrize("format", ["text", "jsonl", "html"])
@pytest.mark.parametrize("redirection", [">&-", pytest.param(">/dev/full", marks=needs_dev_full)])
def test_stdout_that_is_closed_or_full(tmp_path, format, redirection):
    program = save(tmp_path, "list(n for n in range(3))")
    process = in_a_shell(tmp_path, f"--format {format} {program} {redirection}")
    (line,) = process.stderr.splitlines()
    assert line.startswith("genmirror: cannot write to standard output: ")
    assert process.returncode == 2


@pytest.mark.parametrize("format", ["text", "jsonl", "html"])
def test_a_trace_to_a_file_needs_no_stdout_or_stderr(tmp_path, format):
    process = in_a_shell(tmp_path, f"--format {format} -o trace {save(tmp_path, SMALL)} >&- 2>&-")
    assert process.returncode == 0
    assert "free" in (tmp_path / "trace").read_text(encoding="utf-8")
