"""Writing the scenarios out as files, for a test table that needs no Python."""

import json
from collections.abc import Sequence
from pathlib import Path

from internal import pin
from internal.conform.diagnosis.coverage import SuiteCoverage
from internal.errors import UsageError
from internal.scenarios.catalog import Scenario

VERSION = 1
INDEX = "scenarios.json"


def export(scenarios: Sequence[Scenario], coverage: SuiteCoverage, folder: Path) -> None:
    """Write `NAME.py` and `NAME.out` for each scenario, and an index. Other files stay."""
    entries = [
        {"name": s.name, "tags": s.tags, "c_symbols": coverage[s.name].c_symbols} for s in scenarios
    ]
    index = {"version": VERSION, "cpython": pin.VERSION, "scenarios": entries}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for scenario in scenarios:
            (folder / f"{scenario.name}.py").write_bytes(scenario.program.encode())
            (folder / f"{scenario.name}.out").write_bytes(scenario.expected.encode())
        (folder / INDEX).write_bytes(f"{json.dumps(index, indent=1)}\n".encode())
    except OSError as error:
        raise UsageError(f"cannot export to {folder}: {error.strerror}") from None
