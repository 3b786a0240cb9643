"""A record of each scenario's status, so that a port's CI fails only when something changes."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from enum import StrEnum
from pathlib import Path

from attrs import frozen

from internal import pin
from internal.conform.running.results import Result, Status
from internal.errors import UsageError
from internal.files import replace_file
from internal.wording import count, listing

VERSION = 1

type Baseline = Mapping[str, Status]
"""The status of each scenario that has been recorded. Any other is new."""


class Mark(StrEnum):
    """How a result compares with the baseline, the most important first."""

    REGRESSION = "regression"
    CHANGED = "changed"
    FIXED = "fixed"
    NEW = "new"
    KNOWN = "known"

    @property
    def label(self) -> str:
        usual = {"regression": "new failure", "changed": "changed failure", "new": "new scenario"}
        return usual.get(self, self)

    @property
    def rank(self) -> int:
        return list(Mark).index(self)

    @property
    def is_change(self) -> bool:
        """A fix counts as a change: if it were not recorded, it could be undone unnoticed."""
        return self in (Mark.REGRESSION, Mark.CHANGED, Mark.FIXED)


@frozen
class Standing:
    name: str
    before: Status | None
    after: Status

    @property
    def mark(self) -> Mark:
        if self.before is None:
            return Mark.NEW
        if self.before is self.after:
            return Mark.KNOWN
        if self.before is Status.PASS:
            return Mark.REGRESSION
        return Mark.FIXED if self.after is Status.PASS else Mark.CHANGED


@frozen
class Check:
    """A run beside its baseline."""

    standings: Mapping[str, Standing]
    """By name, regressions first. It leaves out what passed and still does."""
    is_recorded: bool
    """Whether this run updated the baseline."""

    def marked(self, *marks: Mark) -> list[Standing]:
        return [standing for standing in self.standings.values() if standing.mark in marks]

    @property
    def changes(self) -> list[Standing]:
        return [standing for standing in self.standings.values() if standing.mark.is_change]

    @property
    def setbacks(self) -> list[Standing]:
        return self.marked(Mark.REGRESSION, Mark.CHANGED)

    @property
    def summary(self) -> str:
        """`24 changes since the baseline: 1 new failure and 23 fixed`."""
        kinds = [
            f"{size:,} fixed" if mark is Mark.FIXED else count(size, mark.label)
            for mark, size in Counter(change.mark for change in self.changes).items()
        ]
        total = f"{count(len(self.changes), 'change')} since the baseline"
        return f"{total}: {listing(kinds)}" if kinds else total

    @property
    def additions(self) -> str | None:
        new = self.marked(Mark.NEW)
        failing = sum(standing.after is not Status.PASS for standing in new)
        added = f"{count(len(new), 'new scenario')} since the baseline"
        return f"{added}, {failing:,} of them not passing" if new else None


def check(baseline: Baseline, results: Iterable[Result], is_recorded: bool = False) -> Check:
    found = [Standing(r.scenario.name, baseline.get(r.scenario.name), r.status) for r in results]
    found.sort(key=lambda standing: standing.mark.rank)
    notable = {s.name: s for s in found if (s.before, s.after) != (Status.PASS, Status.PASS)}
    return Check(notable, is_recorded)


def read_baseline(path: Path) -> Baseline:
    """Read a baseline. A JSON report has the same fields and more, so it serves as one too."""
    try:
        document = json.loads(path.read_bytes())
        if not isinstance(version := document["version"], int):
            raise ValueError(f"its version, {version!r}, is not a whole number")
        if version > VERSION:
            raise UsageError(f"{path} has version {version}: it needs a newer genmirror")
        statuses: dict[str, Status] = {}
        for entry in document["scenarios"]:
            name, status = str(entry["name"]), Status(entry["status"])
            # As in a report on several implementations, or after a merge.
            if statuses.setdefault(name, status) is not status:
                raise UsageError(f"{path} has {name!r} as both {statuses[name]} and {status}")
        return statuses
    except FileNotFoundError:
        raise UsageError(f"there is no {path}; add --update-baseline to write it") from None
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except KeyError as error:
        raise UsageError(f"{path} is not a baseline: it lacks {error}") from None
    except (ValueError, TypeError, RecursionError) as error:
        raise UsageError(f"{path} is not a baseline: {error}") from None


def updated(old: Baseline, results: Iterable[Result]) -> Baseline:
    """Record the results, and keep the records of the scenarios that did not run."""
    return {**old, **{result.scenario.name: result.status for result in results}}


def write_baseline(path: Path, baseline: Baseline) -> None:
    """One line for each scenario, so that a commit shows what was fixed."""
    entries = ",".join(
        "\n  " + json.dumps({"name": name, "status": status})
        for name, status in sorted(baseline.items())
    )
    head = f'"version": {VERSION}, "cpython": "{pin.VERSION}"'
    replace_file(path, f'{{{head}, "scenarios": [{entries}\n]}}\n'.encode())
