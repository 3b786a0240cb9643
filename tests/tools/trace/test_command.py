"""`genmirror trace`, as a user runs it."""

import json
import os
import pty
import signal
import subprocess
from typing import get_args

import pytest

from internal.recorder.events import SCHEMA, Details, EventName
from tests.support.manual import page
from tests.tools.trace.support import COMMAND, environment, genmirror, named, save, trace

SMALL = "print(sum(n for n in range(3)))"
ENDLESS = """
    def count():
        try:
            while True:
                yield 1
        finally:
            open("cleaned", "w").close()
    for _ in count():
        pass
"""


def start(directory, *arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [*COMMAND, "trace", *arguments]
    return subprocess.Popen(command, cwd=directory, env=environment(directory), text=True, **pipes)


def test_text_has_the_output_in_its_place_and_no_colour(tmp_path):
    source = "def g():\n    print('a', end='')\n    yield\nlist(g())\nprint('b', end='')"
    lines = genmirror(tmp_path, "trace", save(tmp_path, source)).stdout.split("\n")
    assert "resume g#1" in lines[lines.index("a") - 1]
    assert lines[-1] == "b"
    assert "\x1b" not in "".join(lines)


@pytest.mark.parametrize(("variables", "is_coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(tmp_path, variables, is_coloured):
    reader, terminal = pty.openpty()
    command = [*COMMAND, "trace", "--limit", "3", "-c", SMALL]
    subprocess.run(command, stdout=terminal, env=environment(tmp_path) | variables, check=True)
    text = b""
    while b"Recording stopped" not in text:
        text += os.read(reader, 4096)
    os.close(reader)
    os.close(terminal)
    assert (b"\x1b[" in text) is is_coloured


def test_jsonl_on_stdout_is_nothing_but_json(tmp_path):
    process = genmirror(tmp_path, "trace", "--format", "jsonl", "-c", SMALL)
    events = [json.loads(line) for line in process.stdout.splitlines()]
    assert (events[0]["event"], events[0]["schema"]) == ("start", SCHEMA)
    assert [event["text"] for event in named(events, "output")] == ["3\n"]
    assert process.stderr == "3\n"


def test_jsonl_is_the_same_in_every_run_and_directory(tmp_path):
    source = """
        import asyncio
        async def work(names, marker):
            await asyncio.sleep(0)
            return names, marker, work
        async def main():
            await asyncio.gather(work({"a", "b", "c"}, object()), work(None, main.__code__))
        asyncio.run(main())
    """
    traces = []
    for seed in "12":
        (directory := tmp_path / f"a café {seed}").mkdir()
        arguments = "--level", "lines", "--format", "jsonl", save(directory, source)
        traces.append(genmirror(directory, "trace", *arguments, variables={"PYTHONHASHSEED": seed}))
    assert "{'a', 'b', 'c'}" in traces[0].stdout
    assert traces[0].stdout == traces[1].stdout


@pytest.mark.parametrize("program", [["program.py"], ["-m", "program"], ["-"]], ids=" ".join)
def test_ways_to_name_a_program(tmp_path, program):
    source = "import sys\r\nprint(*(word for word in sys.argv[1:]))\r\n"
    (tmp_path / "program.py").write_text(source, encoding="utf-8-sig", newline="")
    process = genmirror(tmp_path, "trace", "-o", "t", *program, "--level", "é", input=source)
    assert process.stdout == "--level é\n"
    assert "yield <genexpr>#1 -> 'é'" in (tmp_path / "t").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("ending", "status"),
    [("1 / 0", 1), ("raise SystemExit(3)", 3), ("os._exit(4)", 4), ("os.kill(os.getpid(), 9)", -9)],
)
def test_a_program_that_fails_leaves_its_whole_trace(tmp_path, ending, status):
    process, events = trace(tmp_path, f"import os\ndef g():\n    yield 1\n    {ending}\nlist(g())")
    assert process.returncode == status
    assert [event["line"] for event in named(events, "resume")] == [2, 3]
    assert "genmirror" not in process.stderr and "internal" not in process.stderr


def test_finalization_at_exit_is_traced(tmp_path):
    source = "def g():\n    try: yield\n    finally: print('last', end='')\nx = g(); next(x)"
    process, events = trace(tmp_path, source, "--level", "lines")
    assert (process.stdout, process.stderr) == ("last", "")
    ending = named(events, "finalize", "output", "free")
    assert [event.get("text", event["event"]) for event in ending] == ["finalize", "last", "free"]


def test_the_limit_gives_a_notice(tmp_path):
    process, events = trace(tmp_path, SMALL, "--limit", "4")
    assert (process.stdout, len(events), events[-1]["event"]) == ("3\n", 6, "limit")
    assert "limit of 4 steps; --limit" in process.stderr


def test_only_says_when_nothing_had_that_name(tmp_path):
    process, _ = trace(tmp_path, SMALL, "--only", "typo")
    assert "--only typo: the program made no generator" in process.stderr


@pytest.mark.parametrize("format", ["text", "jsonl"])
def test_it_streams_and_ends_quietly_when_the_reader_leaves(tmp_path, format):
    with start(tmp_path, "--format", format, "--limit", "0", save(tmp_path, ENDLESS)) as process:
        while "yield" not in process.stdout.readline():
            assert process.poll() is None
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (141, "")
    assert (tmp_path / "cleaned").exists()


@pytest.mark.parametrize("format", ["jsonl", "html"])
def test_ctrl_c_reaches_the_program(tmp_path, format):
    source = ENDLESS.replace("pass", "print(flush=True)")
    options = "--format", format, "--level", "lines", "--limit", "0", "-o", "trace"
    with start(tmp_path, *options, save(tmp_path, source)) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=60)
    assert errors.endswith("KeyboardInterrupt\n") and "ignored" not in errors
    assert (tmp_path / "cleaned").exists()
    assert "finalize" in (tmp_path / "trace").read_text(encoding="utf-8")


def test_a_handlers_timeout_error_is_not_taken_for_a_failed_write(tmp_path):
    program = """
        import errno, signal
        def expire(number, frame):
            raise TimeoutError(errno.ETIME, "expired")
        signal.signal(signal.SIGALRM, expire)
        for _ in range(20):
            try:
                signal.setitimer(signal.ITIMER_REAL, 0.01)
                for _ in (n for n in iter(int, 1)):
                    pass
            except TimeoutError:
                print("expired")
    """
    process = genmirror(tmp_path, "trace", "-o", "trace", "--limit", "0", save(tmp_path, program))
    assert (process.stdout, process.stderr) == ("expired\n" * 20, "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "name a program"),
        ("-o old missing.py", "can't open file 'missing.py'"),
        ("-o old --mirror missing program.py", "no such package"),
        ("-o old --format html --cpython . program.py", "not a CPython checkout"),
        ("-o program.py program.py", "would overwrite the program"),
        ("-o missing/trace program.py", "cannot write missing/trace"),
        ("--limit many program.py", "'many' is not a number of steps"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_lost(tmp_path, arguments, message):
    save(tmp_path, SMALL), save(tmp_path, SMALL, "old")
    process = genmirror(tmp_path, "trace", *arguments.split())
    assert (process.returncode, process.stdout) == (2, "")
    assert message in process.stderr
    assert (tmp_path / "program.py").read_text() == (tmp_path / "old").read_text() == SMALL


def test_the_manual_has_every_event_and_field():
    names = {*get_args(EventName.__value__), *Details.__annotations__} - {"view"}
    manual = page("docs/formats.md", "Traces")
    assert [name for name in names if f"`{name}`" not in manual] == []
