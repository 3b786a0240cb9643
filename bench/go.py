"""The Go interpreter beside CPython, as ratios of CPU time in one run. See docs/measurements.md."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from resource import struct_rusage
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.table import Table
from run import CORE, NATIVE, WORKLOADS, add, compare, new_table

GENMIRROR = str(Path(sys.executable).with_name("genmirror"))
GO = [GENMIRROR, "run", "--go"]
SHORT_RUNS = 5
"""The five workloads take some 50 ms each, so they need more runs to give a steady figure."""
SENDS = 2_000_000
FEW, MANY = 200_000, 2_000_000


def measure(command: list[str], folder: Path | None = None) -> tuple[struct_rusage, str]:
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        printed = process.stdout.read() if process.stdout else ""
        return os.wait4(process.pid, 0)[2], printed


def bytes_each(command: list[str]) -> float:
    """What each generator adds to the peak resident size, between few of them and many."""
    few, many = (
        measure([*command, str(WORKLOADS / "suspended.py"), str(count)])[0].ru_maxrss
        for count in (FEW, MANY)
    )
    return (many - few) * (1 if sys.platform == "darwin" else 1024) / (MANY - FEW)


def against_cpython(repeat: int) -> Table:
    table, ratios = new_table("CPython", "Go"), []
    for workload in CORE:
        native, go = compare(NATIVE, GO, SHORT_RUNS * repeat, workload)
        ratios.append(add(table, f"{workload}, s", native["seconds"], go["seconds"]))
    table.add_row("geometric mean", "", "", f"{geometric_mean(ratios):.2f}x")
    add(table, "a suspended generator, bytes", bytes_each(NATIVE), bytes_each(GO))
    return table


def scaling(repeat: int) -> Table:
    table = new_table("Go", "Go, with ten times as many")
    for label, workload, count in [
        ("100,000 live generators, s", "suspended", 100_000),
        ("a chain 100 deep, s", "chain", 100),
    ]:
        few, many = (compare(NATIVE, GO, repeat, workload, n)[1] for n in (count, 10 * count))
        add(table, label, few["seconds"], many["seconds"])
    return table


def against_goroutines(repeat: int) -> Table:
    """Go's own figure is of the clock, so this takes the CPU time of the whole benchmark."""

    def send(package: str, tags: str = "") -> tuple[float, str]:
        program, folder = Path(module, f"{package}.test"), Path(module, package)
        subprocess.run(["go", "test", "-c", f"-tags={tags}", "-o", program], cwd=folder, check=True)
        command = [str(program), "-test.run=^$", "-test.bench=Send", f"-test.benchtime={SENDS}x"]
        runs = [measure([*command, "-test.benchmem"], folder) for _ in range(repeat)]
        seconds = min(usage.ru_utime + usage.ru_stime for usage, _ in runs)
        return seconds / SENDS * 1e9, re.findall(r"(\d+) allocs/op", runs[0][1])[0]

    with TemporaryDirectory() as module:
        subprocess.run([GENMIRROR, "port", "-o", module], check=True, stdout=subprocess.DEVNULL)
        (plain, allocations), (goroutine, _) = send("interpreter", "inline"), send("example")
    table = new_table("Go", "On a goroutine")
    add(table, f"a send from Go, with {allocations} allocations, ns", plain, goroutine)
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeat", type=int, default=3, help="runs of each; the quickest counts")
    repeat = parser.parse_args().repeat
    if not shutil.which("go"):
        print("The Go interpreter is not measured, since there is no go on the PATH.")
        return
    for table in (against_cpython, scaling, against_goroutines):
        Console().print(table(repeat))


if __name__ == "__main__":
    main()
