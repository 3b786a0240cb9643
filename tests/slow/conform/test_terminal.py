"""`genmirror conform` as a process of its own: on a terminal, and when it is interrupted."""

import json
import os
import pty
import signal
import subprocess
from contextlib import suppress

import pytest

from tests.tools.conform.ports import (
    CPYTHON,
    GENMIRROR,
    is_gone,
    port,
    wait_for,
)

BARE = "gen-bare-suspended-"


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_an_interrupted_run_leaves_no_process(tmp_path, number, status):
    pid = tmp_path / "pid"
    against = port(tmp_path, {f"{BARE}next": f"sleep 600 & echo $! > {pid}; wait"})
    command = [*GENMIRROR, "conform", "--against", against, "--name", BARE, "--timeout", "600"]
    # A test run in the background inherits an ignored SIGINT.
    listen = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=listen) as process:
        assert wait_for(lambda: pid.exists() and pid.read_text())
        process.send_signal(number)
        assert (process.wait(30), process.stderr.read()) == (status, b"")
    assert wait_for(lambda: is_gone(pid))


def test_a_terminal_gets_a_progress_bar_and_stdout_stays_clean():
    screen, terminal = pty.openpty()
    command = [*GENMIRROR, "conform", "--against", CPYTHON, "--name", BARE, "--format", "json"]
    env = {"TERM": "xterm", "COLUMNS": "200"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=env) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # how Linux says that the terminal has closed
            while chunk := os.read(screen, 4096):
                shown += chunk
        os.close(screen)
        assert len(json.load(process.stdout)["scenarios"]) == 8
    assert b"8/8" in shown
