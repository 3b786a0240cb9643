"""Measures the suite and its blame on ports whose one fault is known.

Each port is a copy of the mirror with one slip in the code of genobject.c: a branch that is never
taken, or a field that is not set. `python -m tests.conform.seeded_faults` tries them all.
"""

import ast
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from internal.conform.diagnosis.coverage import find_coverage
from internal.conform.report.findings import assess
from internal.conform.running.implementation import Implementation
from internal.conform.running.process import Finished
from internal.conform.running.results import Result
from internal.conform.suite.catalog import all_scenarios
from internal.xref.anchors import ROOT, load_mirror
from internal.xref.index import GENOBJECT

NO = ast.Constant(False)


class Fault(NamedTuple):
    c_symbol: str
    c_line: int
    path: str
    source: str


def run_on_mirror(scenarios, root=ROOT):
    ran = subprocess.run(
        [sys.executable, "-P", Path(__file__).with_name("on_mirror.py")],
        input=json.dumps({scenario.name: scenario.program for scenario in scenarios}).encode(),
        env={**os.environ, "PYTHONPATH": str(root)},
        stdout=subprocess.PIPE,
        check=True,
    )
    return {name: outcome for name, *outcome in map(json.loads, ran.stdout.splitlines())}


def spoil(source, line, taken):
    """The module with the statement at `line` got wrong, if it is a branch or sets a field."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        match node:
            case ast.If(lineno=start) if start == line:
                node.test = ast.Constant(True) if taken else ast.BoolOp(ast.And(), [node.test, NO])
                return ast.unparse(tree)
            case ast.Assign(targets=[ast.Attribute()], lineno=start) if start == line:
                node.targets = [ast.Name("_")]
                return ast.unparse(tree)
    return None


def faults(c_lines=None, taken=False):
    mirror = load_mirror()
    for function in mirror.functions:
        for anchor in function.anchors if function.c_file == GENOBJECT else ():
            if c_lines is None or anchor.c_lines[0] in c_lines:
                if source := spoil("\n".join(mirror.sources[function.path]), anchor.line, taken):
                    yield Fault(function.c_symbol, anchor.c_lines[0], function.path, source)


def results_with(fault, coverage):
    """Only the scenarios that reach the fault need to run."""
    line = (GENOBJECT, fault.c_symbol, fault.c_line)
    with tempfile.TemporaryDirectory() as folder:
        for package in ("objects", "vm"):
            shutil.copytree(ROOT / package, Path(folder, package))
        Path(folder, fault.path).write_text(fault.source)
        ran = run_on_mirror(
            [s for s in all_scenarios() if line in coverage[s.name].lines()], folder
        )
    outcomes = ((s, *ran.get(s.name, (s.expected, ""))) for s in all_scenarios())
    return [
        Result(s, Finished(out.encode(), err.encode(), int(bool(err)), None, 0))
        for s, out, err in outcomes
    ]


def verdict(fault, results, coverage):
    run = assess(Implementation.parse("port"), results, coverage)
    if not run.failures:
        return "no scenario differs"
    named = [[p.symbol for s in c.suspects for p in (s.place, *s.rivals)] for c in run.causes]
    if fault.c_symbol in named[0][:1]:
        return "named first"
    if any(fault.c_symbol in symbols for symbols in named[:3]):
        return "named in the first three causes"
    return "not named"


if __name__ == "__main__":
    coverage = find_coverage(all_scenarios(), os.process_cpu_count())
    seeded = list(faults())
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        verdicts = list(pool.map(lambda f: verdict(f, results_with(f, coverage), coverage), seeded))
    for fault, outcome in zip(seeded, verdicts, strict=True):
        print(fault.c_line, fault.c_symbol, outcome)
    print(dict(Counter(verdicts)))
