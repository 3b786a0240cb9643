"""Over the whole suite, a port's one fault is what the report names."""

import re

import pytest

from internal.conform.report.findings import Report, assess
from internal.conform.report.text import report_text
from internal.conform.running.implementation import Implementation
from internal.conform.running.process import Finished
from internal.conform.running.results import Result
from internal.cpython.index import GENOBJECT
from internal.scenarios.catalog import all_scenarios
from tests.slow.conform import faults
from tests.slow.conform.seeded_faults import diagnose, names_in

SCENARIOS = all_scenarios()


def seeded(c_file, c_line, kind):
    return next(fault for fault in faults.slips(c_file, c_line) if fault.kind == kind)


def test_only_tagged_scenarios_need_a_generator_to_be_finalized(coverage):
    run = diagnose(seeded(GENOBJECT, 91, "branch always taken"), coverage)
    failing = [failure.result.scenario for failure in run.failures.values()]
    assert len(failing) > 30
    dropped = [s for s in failing if "frame.clear()" not in s.program]  # which finalizes too
    assert [s.name for s in dropped if not {"refcount", "collector"} & s.needs] == []


@pytest.mark.parametrize(
    ("c_file", "c_line", "kind"),
    [
        (GENOBJECT, 449, "branch never taken"),  # close() does not return the value
        (GENOBJECT, 487, "branch never taken"),  # throw() loses the error of a delegate's close()
        (GENOBJECT, 1507, "field not set"),  # firstiter is called every time
        (GENOBJECT, 2271, "field not set"),  # a wrong state, which shows only a step later
        ("Python/intrinsics.c", 166, "branch never taken"),  # there is no PEP 479
    ],
)
def test_a_seeded_fault_is_the_one_cause(coverage, c_file, c_line, kind):
    fault = seeded(c_file, c_line, kind)
    (cause,) = (run := diagnose(fault, coverage)).causes
    assert (cause.title, len(cause.failures)) == (fault.cause, len(run.failures))
    assert all(fault.cause in {p.symbol for p in cause.lines_of(f)[1]} for f in cause.failures)


def test_a_few_unrelated_failures_do_not_hide_a_good_lead(coverage):
    wrong = {"gen-close_returns_value", "gen-returns-suspended-close", "gen-reraise_keeps_its_line"}

    def result(s):
        lost = re.sub(r"(close\(\) -> |lineno -> ).*", r"\1None", s.expected)
        printed = lost if s.name in wrong else s.expected
        return Result(s, Finished(printed.encode(), b"", 0, None, 0))

    results = [result(s) for s in SCENARIOS if s.kind == "gen" and "module:sys" not in s.main_tags]
    run = assess(Implementation.parse("port"), results, coverage)
    assert len(run.failures) == 3
    assert "gen_close" in names_in(run.causes[0])


def test_only_the_largest_causes_come_in_detail_and_the_summary_adds_up(coverage):
    printed = (
        (s, "wrong\n" if s.topic == "introspection" else s.expected) for s in all_scenarios()
    )
    results = [Result(s, Finished(text.encode(), b"", 0, None, 0)) for s, text in printed]
    run = assess(Implementation.parse("port"), results, coverage)
    text = "\n".join(line.plain for line in report_text(Report([run], coverage, {})))
    assert len(run.causes) > 12
    assert (text.count("FAIL "), text.count("reproduce:")) == (3, len(run.causes))
    summary = text.partition("likely cause")[2].partition("\n\n")[0].splitlines()[1:]
    assert len(summary) == 11 and f"{len(run.causes) - 10} more" in summary[10]
    assert sum(int(row[5:13]) for row in summary) == len(run.failures)
