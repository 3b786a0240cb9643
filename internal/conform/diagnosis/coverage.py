"""The C lines that each scenario passes, step by step, found by running it on the mirror."""

import json
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

from attrs import frozen

from internal.conform.running.output import decode
from internal.errors import UsageError
from internal.recorder.passages import CLine
from internal.scenarios.catalog import Scenario


@frozen
class Coverage:
    output: str
    """What the mirror printed."""
    steps: tuple[tuple[CLine, ...], ...]
    """The C lines that led to each line of output, and last those that followed the output."""

    @property
    def c_symbols(self) -> list[str]:
        return sorted({symbol for step in self.steps for _, symbol, _ in step})

    def source_of(self, step: int) -> int:
        """The last step up to `step` that ran any C. A value may be printed some lines later."""
        earlier = range(min(step, len(self.steps) - 1), -1, -1)
        return next((index for index in earlier if self.steps[index]), 0)

    def lines(self, start: int = 0, stop: int | None = None) -> tuple[CLine, ...]:
        """The lines of a run of steps, each once, in the order in which they were reached."""
        return tuple(dict.fromkeys(chain.from_iterable(self.steps[start:stop])))


type SuiteCoverage = Mapping[str, Coverage]


def find_coverage(scenarios: Sequence[Scenario], jobs: int) -> SuiteCoverage:
    workers = min(jobs, 1 + len(scenarios) // 200)  # each takes a while to start
    with ThreadPoolExecutor(workers) as pool:
        shares = pool.map(run_tracer, (scenarios[start::workers] for start in range(workers)))
        return {name: covered for share in shares for name, covered in share.items()}


def run_tracer(scenarios: Iterable[Scenario]) -> SuiteCoverage:
    programs = json.dumps({scenario.name: scenario.program for scenario in scenarios})
    # -P: the working directory may be gopy's, which has a vm/ and an objects/ of its own.
    command = [sys.executable, "-P", "-W", "default", "-m", "internal.conform.diagnosis.tracer"]
    tracer = subprocess.run(command, input=programs.encode(), capture_output=True, check=False)
    if tracer.returncode:
        reason = decode(tracer.stderr).strip().rpartition("\n")[2]
        raise UsageError(f"the mirror could not run the scenarios: {reason}")
    return {
        name: Coverage(output, tuple(tuple(map(tuple, step)) for step in steps))
        for name, output, steps in map(json.loads, tracer.stdout.splitlines())
    }
