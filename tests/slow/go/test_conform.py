"""`genmirror conform` on the Go interpreter, which refuses what it lacks."""

import shlex

from tests.tools.conform.ports import GENMIRROR, entries, genmirror


def test_what_the_interpreter_refuses_is_unsupported_and_the_run_passes(go):
    names = ["--name", "gen-for_loop", "--name", "gen-resumed_on_another_thread"]
    against = shlex.join([*GENMIRROR, "run", "--go"])
    ran = genmirror("conform", "--against", against, *names, "--format", "json")
    assert [(entry["status"], entry.get("reason")) for entry in entries(ran).values()] == [
        ("pass", None),
        ("unsupported", "the Go interpreter does not have the module threading"),
    ]
    assert ran.returncode == 0
