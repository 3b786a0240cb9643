"""The host runs none of a case's generators. `--stats` is a tool, so it needs its own run."""

from tests.support.commands import ROOT, genmirror_run
from tests.tools.run.test_programs import programs


@programs(ROOT / "tests/testdata/cases")
def test_no_frame_of_a_case_escapes_to_the_host(path):
    assert genmirror_run("--stats", path).stderr.endswith("genmirror: 0 escaped to the host\n")
