"""Measures how often a report names a port's one fault first. Run it with `python -m`.

The weights in `diagnosis/suspects.py` were chosen on the first five kinds of slip, at even lines of
genobject.c. This tries none of those. It takes a seeded sample of the other slips, and every stub
and missing need.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from internal.conform.diagnosis.coverage import find_coverage
from internal.conform.diagnosis.probing import find_unmet
from internal.conform.report.findings import assess
from internal.conform.running.implementation import Implementation
from internal.conform.running.process import Finished
from internal.conform.running.results import Result
from internal.cpython.index import GENOBJECT
from internal.mirror import ROOT
from internal.scenarios.catalog import all_scenarios
from tests.slow.conform import faults

SAMPLE = 120
SEED = 1
TOO_MANY_HANGS = 3
"""An exit status of on_mirror.py."""


def run_on_mirror(programs, root=ROOT):
    ran = subprocess.run(
        [sys.executable, "-P", Path(__file__).with_name("on_mirror.py")],
        input=json.dumps(programs).encode(),
        env={**os.environ, "PYTHONPATH": str(root)},
        capture_output=True,
    )
    if ran.returncode == TOO_MANY_HANGS:
        raise TimeoutError
    assert ran.returncode == 0, ran.stderr
    return {
        name: Finished(output.encode(), error.encode(), int(bool(error)), None, 0)
        for name, output, error in map(json.loads, ran.stdout.splitlines())
    }


class FaultyPort:
    """A copy of the mirror with a fault. To the probes it is an `Implementation`."""

    def __init__(self, fault, folder):
        self.fault, self.root = fault, folder
        for package in ("objects", "vm"):
            shutil.copytree(ROOT / package, Path(folder, package))
        Path(folder, "internal").symlink_to(ROOT / "internal")
        if fault.path:
            Path(folder, fault.path).write_text(fault.source())

    def run_all(self, programs, *limits):
        rewritten = {name: faults.rewritten(text, self.fault) for name, text in programs.items()}
        ran = run_on_mirror(rewritten, self.root) if programs else {}
        return {name: ran[name] for name in programs}

    def is_reached(self, scenario, coverage):
        if self.fault.rule:
            return faults.rewritten(scenario.program, self.fault) != scenario.program
        return self.fault.c_line in coverage[scenario.name].lines()


def diagnose(fault, coverage):
    """Only the scenarios that reach the fault need to run."""
    with tempfile.TemporaryDirectory() as folder:
        port = FaultyPort(fault, folder)
        reached = (s for s in all_scenarios() if port.is_reached(s, coverage))
        ran = port.run_all({s.name: s.program for s in reached})
        results = [
            Result(s, ran.get(s.name) or Finished(s.expected.encode(), b"", 0, None, 0))
            for s in all_scenarios()
        ]
        unmet = find_unmet(port, results, None, None)
    return assess(Implementation.parse("port"), results, coverage, unmet)


def names_in(cause):
    """What a cause blames, and then what it says may be at fault instead."""
    if cause.unmet:
        return [cause.unmet.need.tag]
    return [place.symbol for s in cause.suspects for place in (s.place, *s.rivals)]


def verdict(fault, run):
    if not run.failures:
        return "no scenario differs"
    if fault.cause in names_in(run.causes[0])[:1]:
        return "first"
    return "top three" if any(fault.cause in names_in(c) for c in run.causes[:3]) else "not named"


def was_tuned_on(fault):
    file, _, line = fault.c_line
    return file == GENOBJECT and line % 2 == 0 and fault.kind in list(faults.SLIPS)[:5]


def held_out(seed):
    slips = [fault for fault in faults.slips() if not was_tuned_on(fault)]
    for fault in random.Random(seed).sample(slips, SAMPLE):
        yield "slip in genobject.c" if fault.c_line[0] == GENOBJECT else "slip elsewhere", fault
    for fault in (*faults.stubs(), *faults.missing_needs()):
        yield fault.kind, fault


def main():
    coverage = find_coverage(all_scenarios(), 1)
    totals = defaultdict(Counter)
    for group, fault in held_out(SEED):
        try:
            outcome = verdict(fault, diagnose(fault, coverage))
        except TimeoutError:
            outcome = "hangs too often to try"
        totals[group][outcome] += 1
        print(fault.cause, fault.c_line[2] if fault.c_line else "", fault.kind, "->", outcome)
    for group, counts in totals.items():
        print(group, dict(counts))


if __name__ == "__main__":
    main()
