"""Each sentence of the viewer is true in every scenario, and each is said in at least one."""

from internal.scenarios.catalog import all_scenarios
from tests.tools.trace.claims import HEADLINES, NOTES
from tests.tools.trace.test_narration import PROGRAMS, check_claims


def test_every_sentence_is_true_in_every_scenario(quiet_collector):
    made = check_claims({s.name: s.program for s in all_scenarios()} | PROGRAMS)
    assert {*HEADLINES, *NOTES} - made == set()
