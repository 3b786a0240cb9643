"""Finding out which of the scenarios' needs an implementation does not meet."""

from collections.abc import Iterable

from attrs import frozen

from internal.conform.running.implementation import Implementation
from internal.conform.running.output import decode, display
from internal.conform.running.process import Finished, Limits
from internal.conform.running.results import Result, last_error, refusal
from internal.scenarios.needs import Need, need_for


@frozen(eq=False)
class Unmet:
    need: Need
    finished: Finished
    """The run of its probe."""

    @property
    def evidence(self) -> str:
        if not self.finished.is_clean:
            return f"ends in {last_error(self.finished)}"
        printed = decode(self.finished.stdout).removesuffix("\n")
        return display(f"prints {printed!r}, not {self.need.prints!r}\n")


def with_prerequisites(tags: Iterable[str]) -> list[Need]:
    found: dict[str, Need] = {}
    waiting = set(tags)
    while waiting:
        need = need_for(waiting.pop())
        found[need.tag] = need
        waiting |= need.prerequisites - found.keys()
    return sorted(found.values(), key=lambda need: need.order)


def find_unmet(
    implementation: Implementation, results: Iterable[Result], limits: Limits, jobs: int
) -> list[Unmet]:
    """Run the probe of each need that a failing scenario has, and return the needs that fail.

    One is left out if a need that its probe relies on has failed too. So is one that the
    implementation refuses, since a scenario that got as far as that would be `unsupported`.
    """
    failing = (result.scenario for result in results if result.status.is_failure)
    needs = with_prerequisites(tag for scenario in failing for tag in scenario.needs)
    probes = {f"probe-{number}": need.probe for number, need in enumerate(needs)}
    runs = implementation.run_all(probes, limits, jobs).values()
    failed = {
        need.tag: Unmet(need, finished)
        for need, finished in zip(needs, runs, strict=True)
        if not finished.is_clean or decode(finished.stdout) != f"{need.prints}\n"
    }
    return [
        unmet
        for unmet in failed.values()
        if unmet.need.prerequisites.isdisjoint(failed) and not refusal(unmet.finished)
    ]
