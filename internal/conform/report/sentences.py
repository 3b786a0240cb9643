"""What the text report and the page both say, so that they say it alike."""

from collections import Counter

from internal.conform.diagnosis.causes import Cause
from internal.conform.diagnosis.suspects import Suspect
from internal.conform.report.baseline import Check, Mark
from internal.conform.running.results import Status
from internal.wording import count, listing

MARK_NAMES = {
    Mark.REGRESSION: "new failure",
    Mark.CHANGED: "changed failure",
    Mark.FIXED: "fixed",
    Mark.NEW: "new scenario",
    Mark.KNOWN: "known",
}


def problem(cause: Cause) -> str:
    """A cause as the words that follow "Fix first:"."""
    if cause.stub:
        return f"{cause.title}, which is missing or a stub"
    if place := cause.place:
        caveat = " (a weak lead)" if all(suspect.is_weak for suspect in cause.suspects) else ""
        return f"{cause.title}, at {place.short_citation}{caveat}"
    return cause.title if cause.unmet or cause.is_compiler else f"whatever raises {cause.title}"


def payoff(cause: Cause) -> str:
    if not cause.unlocks:
        return f"It blocks {count(cause.still_blocked, 'scenario')}, together with other needs."
    gain = f"That would unlock up to {count(cause.unlocks, 'scenario')}"
    if cause.still_blocked:
        return f"{gain}, and {cause.still_blocked:,} more once their other needs are met."
    return f"{gain}."


def symptom(cause: Cause) -> str | None:
    """What a cause's failures have in common, other than the C lines that they reach."""
    if cause.unmet:
        return f"A probe for it {cause.unmet.evidence}"
    if cause.stub:
        outcome = cause.stub.outcome.replace("-> ", "gives ", 1)
        return f"Whatever it is asked, `{cause.stub.entry.name}` {outcome}"
    if cause.is_compiler:
        return "What fails is about syntax, and no line of the C stands out"
    if cause.error and len(cause.failures) > 1:
        ending = cause.error if cause.suspects else "this error, and no line of the C stands out"
        return f"They all end in {ending}"
    if not cause.is_known and len(cause.failures) > 1:
        topic, size = Counter(f.result.scenario.topic for f in cause.failures).most_common(1)[0]
        return f"{size:,} of them have the tag `{topic}`" if size > 1 else None
    return None


def evidence(suspect: Suspect) -> str:
    caveat = ", so it is a weak lead" if suspect.is_weak else ""
    return f"{len(suspect.failures):,} failing and {suspect.passing:,} passing go this way{caveat}"


def changes(check: Check) -> str:
    """`24 changes since the baseline: 1 new failure and 23 fixed`."""
    sizes = {mark: len(check.marked(mark)) for mark in Mark if mark.is_change}
    kinds = [
        f"{size:,} fixed" if mark is Mark.FIXED else count(size, MARK_NAMES[mark])
        for mark, size in sizes.items()
        if size
    ]
    total = f"{count(len(check.changes), 'change')} since the baseline"
    return f"{total}: {listing(kinds)}" if kinds else total


def additions(check: Check) -> str | None:
    if not (new := check.marked(Mark.NEW)):
        return None
    failing = sum(standing.after is not Status.PASS for standing in new)
    return f"{count(len(new), 'new scenario')} since the baseline, {failing:,} of them not passing"
