"""The proof of the real mirror. It needs the C, in $GENMIRROR_CPYTHON or from `xref fetch`."""

import random
import shutil

import pytest

from genmirror.main import main
from internal.cpython.ctext import find_c_text
from internal.cpython.index import FILES
from internal.mirror import ROOT, mirror_paths, runtime_paths
from internal.xref.proof.prover import load_program
from internal.xref.proof.record import RECORD_PATH
from internal.xref.proof.rules import load_rules
from tests.tools.xref.seeded_faults import Campaign, explanation, faults

C_TEXT = find_c_text()
pytestmark = pytest.mark.skipif(len(C_TEXT) < len(FILES), reason="CPython's source is not at hand")


@pytest.fixture
def copy(tmp_path):
    for path in (*mirror_paths(), *runtime_paths(), RECORD_PATH):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / path, tmp_path / path)
    return tmp_path


def test_all_is_proved_as_recorded(copy, capsys):
    (copy / RECORD_PATH).unlink()
    assert main(["xref", "prove", "--update", "--root", str(copy)]) == 0
    assert (copy / RECORD_PATH).read_text() == (ROOT / RECORD_PATH).read_text()
    output, rules = capsys.readouterr().out, load_rules()
    assert all(f"\n  {name} (" in output for name in rules.assumptions)
    assert all(f"  {d.function}, if {d.when}: " in output for d in rules.departures)


def test_a_difference_fails_and_is_not_recorded(copy, capsys):
    path = copy / "objects/generator.py"
    path.write_text(path.read_text().replace("steal(err), True)", "steal(err), False)"))
    assert main(["xref", "prove", "--update", "--root", str(copy), "GeneratorClose"]) == 1
    output = capsys.readouterr().out
    assert "gen_close: different" in output and "Objects/genobject.c:428: " in output
    assert (copy / RECORD_PATH).read_text() == (ROOT / RECORD_PATH).read_text()


def test_an_unknown_name_is_refused(capsys):
    assert main(["xref", "prove", "gen_clsoe"]) == 2
    assert "try gen_close" in capsys.readouterr().err


def test_a_sample_of_seeded_faults_is_caught_or_explained():
    program = load_program(C_TEXT)
    campaign, sample = Campaign(program), random.Random(1).sample([*faults(program)], 60)
    survivors = [fault for fault in sample if campaign.status(fault) == "proved"]
    assert len(survivors) < 10
    assert [str(fault) for fault in survivors if not explanation(fault)] == []
