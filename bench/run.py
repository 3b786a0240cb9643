"""The mirror beside the host, as ratios of CPU time in one run. See docs/measurements.md."""

import argparse
import resource
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

from rich import box
from rich.console import Console
from rich.table import Table

type Command = Sequence[str]
type Report = dict[str, float]

WORKLOADS = Path(__file__).with_name("workloads")
NATIVE = [sys.executable]
MIRROR = [str(Path(sys.executable).with_name("genmirror")), "run", "--mirror", "asyncio"]
CORE = ["fib", "pipeline", "tree", "awaits", "asyncgen"]
XPYTHON_COUNTS = {"fib": 10_000, "pipeline": 5_000, "tree": 2_000}


def run(command: Command, workload: str, *count: int) -> Report:
    """Run a workload once. Each line that it prints is a name and a number."""
    argv = [*command, str(WORKLOADS / f"{workload}.py"), *map(str, count)]
    printed = subprocess.run(argv, check=True, stdout=subprocess.PIPE, text=True).stdout
    return {name: float(number) for name, number in map(str.split, printed.splitlines())}


def compare(base: Command, other: Command, repeat: int, workload: str, *count: int) -> list[Report]:
    """The quickest of several alternating runs under each command, whose results must agree."""
    rounds = [[run(side, workload, *count) for side in (base, other)] for _ in range(repeat)]
    if len(checksums := {report["checksum"] for pair in rounds for report in pair}) != 1:
        sys.exit(f"{workload}: the checksums differ: {checksums}")
    return [min(side, key=lambda report: report["seconds"]) for side in zip(*rounds, strict=True)]


def start_up(command: Command) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([*command, "-c", "pass"], check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def add(table: Table, measure: str, base: float, other: float, digits: int = 1) -> float:
    table.add_row(measure, f"{base:.4g}", f"{other:.4g}", f"{other / base:.{digits}f}x")
    return other / base


def new_table(base: str, other: str) -> Table:
    return Table("Measure", base, other, "Ratio", box=box.SIMPLE_HEAD)


def against_native(repeat: int) -> Table:
    table, ratios = new_table("Native", "Mirror"), {}
    for workload in [*CORE, "creation", "tasks"]:
        native, mirror = compare(NATIVE, MIRROR, repeat, workload)
        ratios[workload] = add(table, f"{workload}, s", native["seconds"], mirror["seconds"])
    mean = geometric_mean([ratios[workload] for workload in CORE])
    table.add_row("geometric mean of the first five", "", "", f"{mean:.1f}x")
    native, mirror = compare(NATIVE, MIRROR, 1, "live", 200_000)
    add(table, "a suspended generator, bytes", native["bytes"], mirror["bytes"])
    starts = [(start_up(NATIVE), start_up(MIRROR[:2])) for _ in range(10 * repeat)]
    native_start, mirror_start = map(min, zip(*starts, strict=True))
    add(table, "start-up, s", native_start, mirror_start)
    return table


def scaling(repeat: int) -> Table:
    table = new_table("100,000", "1,000,000")
    for measure, workload in [("resumes, s", "fib"), ("live generators, s", "live")]:
        few, many = (compare(NATIVE, MIRROR, repeat, workload, n)[1] for n in (10**5, 10**6))
        add(table, measure, few["seconds"], many["seconds"])
    return table


def against_xpython(command: Command, repeat: int) -> Table:
    table = new_table("Mirror", "x-python")
    for workload, count in XPYTHON_COUNTS.items():
        mirror, xpython = compare(MIRROR, command, repeat, workload, count)
        add(table, f"{workload} {count}, s", mirror["seconds"], xpython["seconds"])
    return table


def against_another(genmirror: str, repeat: int) -> Table:
    table = new_table("The other", "This one")
    for workload in CORE:
        other, this = compare([genmirror, *MIRROR[1:]], MIRROR, repeat, workload)
        add(table, f"{workload}, s", other["seconds"], this["seconds"], digits=2)
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeat", type=int, default=3, help="runs of each; the quickest counts")
    parser.add_argument("--xpython", type=shlex.split, help="a command that runs x-python")
    parser.add_argument("--against", help="another install's genmirror; compare only with that")
    arguments = parser.parse_args()
    console = Console()
    if arguments.against:
        console.print(against_another(arguments.against, arguments.repeat))
        return
    console.print(against_native(arguments.repeat))
    console.print(scaling(arguments.repeat))
    if arguments.xpython:
        console.print(against_xpython(arguments.xpython, arguments.repeat))


if __name__ == "__main__":
    main()
