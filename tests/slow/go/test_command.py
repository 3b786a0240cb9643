"""`genmirror port` as a whole, with the scenarios recorded."""

import pytest

from tests.support.commands import GENMIRROR, outcome
from tests.tools.port.test_command import PROGRAM, contents


def test_the_output_is_the_same_each_time_and_needs_no_go(written, tmp_path):
    (tmp_path / "objects.py").write_text("raise SystemExit('not ours')")
    settings = {"PATH": "", "PYTHONHASHSEED": "7", "PYTHONWARNINGS": "error", "PYTHONOPTIMIZE": "1"}
    ran = outcome(GENMIRROR, "port", "-o", "again", cwd=tmp_path, env=settings)
    assert (ran.status, ran.stderr) == (0, "")
    assert contents(tmp_path / "again") == contents(written)


def test_programs_are_recorded_and_replayed(go, tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "my prog.py").write_text(PROGRAM)
    (tmp_path / "other/my prog.py").write_text(PROGRAM + "numbers().throw(KeyError)\n")
    records = "--record", "my prog.py", "--record", "other/my prog.py"
    assert outcome(GENMIRROR, "port", "-o", "go", *records, cwd=tmp_path).status == 0
    ran = go(tmp_path / "go", "go", "test", "-v", "./replay")
    assert ran.returncode == 0 and ran.stdout.count("--- PASS: TestReplay/my_prog.py") == 2


@pytest.mark.parametrize("blocks", [1, 1200], ids=["while recording", "in the module"])
def test_a_short_write_is_a_clear_error_and_the_next_run_mends_it(written, tmp_path, blocks):
    limited = f'ulimit -f {blocks}; exec "$0" port -o go'
    ran = outcome("sh", "-c", limited, GENMIRROR, cwd=tmp_path)
    assert ran.status == 2 and ran.stderr.endswith(": File too large\n"), ran.stderr
    assert ran.stderr.count("\n") == 1
    assert outcome(GENMIRROR, "port", "-o", "go", cwd=tmp_path).status == 0
    assert contents(tmp_path / "go") == contents(written)
