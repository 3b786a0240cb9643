"""Everything that one `genmirror conform` found, ready for any of the formats."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

from attrs import frozen

from internal.conform.diagnosis.causes import Cause, find_causes
from internal.conform.diagnosis.coverage import SuiteCoverage
from internal.conform.diagnosis.failure import Failure
from internal.conform.diagnosis.places import GoSource
from internal.conform.diagnosis.probing import Unmet
from internal.conform.report.baseline import Check, Mark
from internal.conform.running.implementation import Implementation
from internal.conform.running.results import Result, Status
from internal.cpython.ctext import CText


@frozen
class Run:
    """How one implementation did."""

    implementation: Implementation
    results: Sequence[Result]
    failures: Mapping[str, Failure]
    causes: Sequence[Cause]
    check: Check | None
    """Against the baseline, if there is one."""
    go: GoSource | None

    @property
    def totals(self) -> dict[Status, int]:
        """It has `unsupported` only if the implementation has said that."""
        counts = Counter(result.status for result in self.results)
        return {s: counts[s] for s in Status if counts[s] or s is not Status.UNSUPPORTED}

    @cached_property
    def unsupported(self) -> dict[str, str]:
        """By the scenario's name, what the implementation says that it lacks."""
        return {result.scenario.name: result.lacks for result in self.results if result.lacks}

    @property
    def reasons(self) -> list[tuple[str, int]]:
        """Each of those, with its number of scenarios, the commonest first."""
        return Counter(self.unsupported.values()).most_common()

    @property
    def is_clean(self) -> bool:
        if self.check is None:
            return not self.failures
        return self.check.is_recorded or not self.check.changes

    @property
    def first_to_fix(self) -> Cause | None:
        return self.causes[0] if self.causes and self.causes[0].problem else None

    def mark_of(self, name: str) -> Mark | None:
        standing = self.check and self.check.standings.get(name)
        return standing.mark if standing else None

    @cached_property
    def cause_of(self) -> dict[str, Cause]:
        """By the scenario's name."""
        return {failure.name: cause for cause in self.causes for failure in cause.failures}


@frozen
class Report:
    runs: Sequence[Run]
    coverage: SuiteCoverage
    """Empty if nothing failed, and the format does not list each scenario's C functions."""
    c_text: CText


def assess(
    implementation: Implementation,
    results: Sequence[Result],
    coverage: SuiteCoverage,
    unmet: Sequence[Unmet] = (),
    check: Check | None = None,
    go: GoSource | None = None,
) -> Run:
    failing = (result for result in results if result.status.is_failure)
    found = [Failure(implementation, r, coverage[r.scenario.name]) for r in failing]
    causes = find_causes(results, found, coverage, unmet)
    return Run(implementation, results, {f.name: f for f in found}, causes, check, go)
