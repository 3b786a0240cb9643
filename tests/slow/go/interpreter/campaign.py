"""Compares both builds of the Go interpreter with CPython on generated programs.

python -m tests.slow.go.interpreter.campaign [COUNT [FIRST_SEED]]
"""

import sys
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory

from internal.port.run import CHECKING_TAG, QUICK_TAG
from tests.slow.go.interpreter.generated import program
from tests.slow.go.interpreter.harness import build_tests, on_cpython, on_go, write_sources


def generated(seeds):
    sources = {f"seed-{seed}": program(seed) for seed in seeds}
    return [(name, source, on_cpython(name, source)) for name, source in sources.items()]


def main(count=10_000, first=0):
    problems, lines = {}, 0
    with TemporaryDirectory() as folder:
        module = write_sources(Path(folder))
        builds = [build_tests(module, tag) for tag in (CHECKING_TAG, QUICK_TAG)]
        for seeds in batched(range(first, first + count), 500, strict=False):
            programs = generated(seeds)
            for outcomes in (on_go(tests, programs) for tests in builds):
                problems |= outcomes.refused | outcomes.failed
            lines += sum(output.count("\n") for _, _, output in programs)
    print(*list(problems.values())[:1], *problems, sep="\n")
    print(f"{len(problems)} of {count} programs differ or are refused; {lines} lines were compared")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
