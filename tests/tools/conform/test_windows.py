"""What differs on Windows. These run on every system, and in CI under Wine too."""

import socket
import subprocess
import sys
from contextlib import suppress

import pytest

from internal.conform.running.implementation import Implementation
from internal.conform.running.process import Limits, Stop, run_process

pytestmark = pytest.mark.windows

CLOSE = "gen-returns-suspended-close"


def genmirror(*arguments, **options):
    command = [sys.executable, "-m", "genmirror", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


@pytest.fixture
def port(tmp_path):
    """It ends lines as Go does, whatever the system, and drops the value that close() returns."""
    (tmp_path / "my port").mkdir()
    (script := tmp_path / "my port" / "port.py").write_text(
        "import sys\n"
        "sys.stdout.reconfigure(newline='\\n', encoding='utf-8')\n"
        "exec(open(sys.argv[1], encoding='utf-8').read().replace('return 7', 'return'))\n"
    )
    return f'{sys.executable} "{script}"'


@pytest.mark.skipif(sys.platform != "win32", reason="elsewhere a backslash escapes")
def test_a_command_keeps_its_backslashes():
    command = r'C:\go\bin\gopy.exe -X "C:\my lib\" --file={}'
    argv = [r"C:\go\bin\gopy.exe", "-X", "C:\\my lib\\", "--file=a.py"]
    assert Implementation.parse(command).argv("a.py") == argv


def test_a_hang_is_killed_with_its_child():
    """The child holds a connection, which closes when it dies."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"import socket, time; s = socket.create_connection({server.getsockname()})"
        child = [sys.executable, "-S", "-c", f"{connect}; print('x' * 99); time.sleep(600)"]
        parent = [sys.executable, "-S", "-c", f"import subprocess; subprocess.run({child})"]
        assert run_process(parent, Limits(60, output_bytes=9)).stopped is Stop.OUTPUT
        with server.accept()[0] as connection, suppress(ConnectionResetError):
            connection.settimeout(30)
            assert connection.recv(1) == b""


def test_a_timeout_keeps_what_was_printed():
    hangs = [sys.executable, "-S", "-c", "import time; print('begun'); time.sleep(600)"]
    finished = run_process(hangs, Limits(3))
    assert (finished.stopped, finished.stdout.strip()) == (Stop.TIME, b"begun")


def test_conform_names_the_c_whatever_the_line_ends(port):
    filters = ["--name", CLOSE, "--name", "gen-raises-suspended-close", "--name", "gen-for_loop"]
    ran = genmirror("conform", "--against", sys.executable, "--against", port, *filters)
    assert "Fix first: " in ran.stdout and "genobject.c:" in ran.stdout, ran.stderr
    totals = [line.rpartition(": ")[2] for line in ran.stdout.splitlines()[-2:]]
    assert totals == ["3 pass, 0 fail, 0 crash, 0 timeout", "2 pass, 1 fail, 0 crash, 0 timeout"]


def test_diff_overlooks_line_ends_and_the_consoles_encoding(port, tmp_path):
    body = "def g():\n    return 7\n    yield\nprint('é門')\nprint((lambda: [*g()])())\n"
    ending = "try:\n    next(g())\nexcept StopIteration as stop:\n    print(stop.value)\n"
    (script := tmp_path / "mine.py").write_text(body + ending, encoding="utf-8")
    ran = genmirror("diff", script, "--against", port, input="")
    assert "    é門\n    []\n  - 7\n  + None\n" in ran.stdout, ran.stderr
    assert "gen_iternext" in ran.stdout and "standard input is ignored" in ran.stderr
