"""Everything that one `genmirror conform` found, ready for any of the formats."""

from collections import Counter
from collections.abc import Mapping, Sequence

from attrs import frozen

from internal.conform.diagnosis.blame import Cause, find_causes
from internal.conform.diagnosis.coverage import SuiteCoverage
from internal.conform.diagnosis.failure import Failure
from internal.conform.diagnosis.needs import Need
from internal.conform.report.baseline import Baseline, Change, changes
from internal.conform.running.implementation import Implementation
from internal.conform.running.results import Result, Status
from internal.xref.ctext import CText


@frozen
class Run:
    """How one implementation did."""

    implementation: Implementation
    results: Sequence[Result]
    failures: Mapping[str, Failure]
    causes: Sequence[Cause]
    changes: Sequence[Change] | None
    """Since the baseline, if there is one."""

    @property
    def totals(self) -> dict[Status, int]:
        counts = Counter(result.status for result in self.results)
        return {status: counts[status] for status in Status}

    @property
    def is_clean(self) -> bool:
        return not (self.failures if self.changes is None else self.changes)


@frozen
class Report:
    runs: Sequence[Run]
    coverage: SuiteCoverage
    c_text: CText


def assess(
    implementation: Implementation,
    results: Sequence[Result],
    coverage: SuiteCoverage,
    unmet: Sequence[Need] = (),
    baseline: Baseline | None = None,
) -> Run:
    failures = {
        result.scenario.name: Failure(implementation, result, coverage[result.scenario.name])
        for result in results
        if result.status is not Status.PASS
    }
    passed = [coverage[r.scenario.name] for r in results if r.scenario.name not in failures]
    causes = find_causes(list(failures.values()), passed, unmet)
    changed = None if baseline is None else changes(baseline, results)
    return Run(implementation, results, failures, causes, changed)
