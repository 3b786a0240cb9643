"""A record of known differences, so that a port's CI fails only when something changes."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from attrs import frozen

from internal import pin
from internal.conform.running.results import Result, Status
from internal.errors import UsageError
from internal.files import replace_file

VERSION = 1

type Baseline = Mapping[str, Status]
"""By scenario name. A scenario that is not listed is expected to pass."""


@frozen
class Change:
    name: str
    before: Status
    after: Status


def read_baseline(path: Path) -> Baseline:
    """Read a baseline, or a JSON report, of which a baseline is the bare minimum."""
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


def changes(baseline: Baseline, results: Iterable[Result]) -> tuple[Change, ...]:
    """A fix is a change too: left unrecorded, it could be undone without anyone's noticing."""
    compared = (
        Change(r.scenario.name, baseline.get(r.scenario.name, Status.PASS), r.status)
        for r in results
    )
    return tuple(change for change in compared if change.before is not change.after)


def write_baseline(path: Path, old: Baseline, results: Iterable[Result]) -> None:
    """Record the results, and keep what was known of scenarios that did not run."""
    statuses = {**old, **{result.scenario.name: result.status for result in results}}
    # One line for each scenario, so that a commit shows what was fixed.
    entries = ",".join(
        "\n  " + json.dumps({"name": name, "status": status})
        for name, status in sorted(statuses.items())
        if status is not Status.PASS
    )
    head = f'"version": {VERSION}, "cpython": "{pin.VERSION}"'
    replace_file(path, f'{{{head}, "scenarios": [{entries}\n]}}\n'.encode())
