"""Records every scenario and CPython's eight suites, and replays all their calls in Go.

    python -m tests.slow.go.replay_everything [CPYTHON]

CPYTHON is as for `make conformance`.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from internal.scenarios.catalog import all_scenarios
from tests.slow.cpython.suites import LANGUAGE, find_package

SCENARIOS = """\
import contextlib, io, sys, warnings
for name, source in {programs!r}.items():
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        exec(compile(source, name, "exec"), {{"__name__": "__main__"}})
    sys.set_asyncgen_hooks(None, None)
    sys.set_coroutine_origin_tracking_depth(0)
"""
SUITE = "import unittest\nunittest.main('test.test_{name}')\n"


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "test").symlink_to(find_package(sys.argv[1] if sys.argv[1:] else None))
        scripts = {
            f"suite_{n}": SUITE.format(name=n) for n in [*LANGUAGE.split(), "contextlib_async"]
        }
        scripts["scenarios"] = SCENARIOS.format(
            programs={s.name: s.program for s in all_scenarios()}
        )
        command = [sys.executable, "-m", "genmirror", "port", "-o", "go", "--mirror", "test"]
        for stem, source in scripts.items():
            (folder / f"{stem}.py").write_text(source)
            command += "--record", f"{stem}.py"
        subprocess.run(command, cwd=folder, check=True)
        tests = "TestReplay/^(suite_.*|scenarios).py$"
        return subprocess.run(
            ["go", "test", "-v", "-run", tests, "./replay"], cwd=folder / "go"
        ).returncode


if __name__ == "__main__":
    sys.exit(main())
