"""A standard stream that is closed, full or in a legacy encoding, and a cut-off download."""

import os
import socket
import subprocess
import threading

import pytest

from genmirror.main import main
from tests.support.commands import GENMIRROR, ROOT

needs_full = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
STALE = "package p\n// CPython: Objects/genobject.c:300 gen_close\n"
COMMANDS = [
    "--help",
    "--version",
    "run --help",
    f"trace {ROOT}/examples/fibonacci.py",
    "xref gen_close",
    "xref --all --format json",
    "conform --list",
    f"diff --against {GENMIRROR.with_name('python')} {ROOT}/examples/fibonacci.py",
    "port --check",
    "audit .",
    "audit --diff .",
]


@pytest.fixture
def shell(tmp_path):
    (tmp_path / "a.go").write_text(STALE)

    def shell(command, **options):
        line = f"exec {GENMIRROR} {command}"
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        done = subprocess.run(line, shell=True, cwd=tmp_path, stdin=subprocess.DEVNULL, **options)
        return done.returncode, done.stdout, done.stderr.decode()

    return shell


@needs_full
@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[:12])
def test_a_full_disk_is_one_line_and_status_2(shell, command):
    message = "genmirror: cannot write to standard output: No space left on device\n"
    assert shell(f"{command} >/dev/full") == (2, b"", message)


@pytest.mark.parametrize("command", ["--help", "xref gen_close", "audit --fix ."])
def test_a_closed_stdout_is_refused_before_anything_is_done(shell, command, tmp_path):
    message = "genmirror: cannot write to standard output: it is closed\n"
    assert shell(f"{command} >&-") == (2, b"", message)
    assert (tmp_path / "a.go").read_text() == STALE


@pytest.mark.parametrize("command", ["xref gen_close", "xref --all", "conform --list", "audit ."])
def test_a_reader_that_left_ends_the_command_quietly(shell, command):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as pipe:
        assert shell(command, stdout=pipe) == (141, None, "")


@needs_full
def test_the_status_is_2_with_nowhere_to_say_why(shell):
    assert shell("audit . >/dev/full 2>&1") == (2, b"", "")


def test_a_closed_stderr_puts_nothing_in_the_patch(shell):
    status, patch, _ = shell("audit --diff . 2>&-")
    assert status == 1 and patch.endswith(b"+// CPython: Objects/genobject.c:387 gen_close\n")


def test_what_the_chosen_encoding_lacks_is_spelt_out(shell, tmp_path):
    (tmp_path / "門.go").write_text(STALE)
    status, output, _ = shell("audit 門.go", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert status == 1 and output.startswith(rb"\u9580.go:2: ")


@pytest.mark.parametrize(
    ("response", "ending"),
    [
        (b"Content-Length: 5000\r\n\r\n/* one\n", "was cut off, at 7 of 5,000 bytes"),
        (b"Transfer-Encoding: chunked\r\n\r\n99\r\n/* one\n", "was cut off"),
        (b"\r\n/* one\n", "was cut off, it seems: it has 1 of 2,421 lines"),
    ],
)
def test_a_download_that_is_cut_off(response, ending, tmp_path, monkeypatch, capsys):
    def answer():
        connection, _ = server.accept()
        with connection, connection.makefile("rb") as request:
            while request.readline().strip():
                pass
            connection.sendall(b"HTTP/1.1 200 OK\r\n" + response)

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=answer, daemon=True).start()
        url = f"http://127.0.0.1:{server.getsockname()[1]}"
        assert main(["xref", "fetch", "--base-url", url]) == 2
    assert capsys.readouterr().err == (
        f"genmirror: the download of {url}/Objects/genobject.c {ending}\n"
    )
    assert not any(tmp_path.iterdir())
