"""Deletes each incref and decref from the translated Go, and lists those that no test misses.

    python -m tests.slow.go.interpreter.deletions

That runs every scenario. With --choose, it then rewrites the list of those that the Go module's own
tests run. All the deletions are compiled in at once, each behind a switch.
"""

import re
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from internal.gogen.translation import load_translation
from internal.port.interpreter import AT_THE_LIMIT
from internal.port.module import INTERPRETERS_SCENARIOS
from internal.port.recordings import COVERING
from internal.scenarios.catalog import all_scenarios
from tests.slow.go.interpreter.harness import build_tests, on_go, run_tests, write_sources

SUPPORT = Path(__file__).with_name("support")
COUNTING = re.compile(r"\b(Incref|Decref|ErrClear|NewRef(?:Items)?|SetRef|Clear(?:Error|Items)?)\(")


def seed(module):
    """Number each call that counts, and give the place of each. This spoils the module."""
    places = []

    def numbered(path, number, line):
        def replace(call):
            places.append(f"{path}:{number}: {' '.join(line.split())}")
            return f"{call[1]}At({len(places) - 1}, "

        code, slashes, comment = line.partition("//")
        return COUNTING.sub(replace, code) + slashes + comment

    for file in load_translation().files:
        lines = enumerate((module / file.path).read_text().splitlines(keepends=True), 1)
        (module / file.path).write_text("".join(numbered(file.path, *line) for line in lines))
    shutil.copyfile(SUPPORT / "deletion.go", module / "objects/deletion.go")
    shutil.copyfile(SUPPORT / "deletions_test.go", module / "interpreter/deletions_test.go")
    return places


def try_deletions(module, programs):
    """The program or test that fails without each call, or None, by the call's place."""
    places = seed(module)
    printed = run_tests(build_tests(module), "TestDeletions", programs)
    assert printed.endswith("PASS\n"), printed[-2000:]
    catchers = dict(re.findall(r"^(\d+) is caught by (\S+)$", printed, re.MULTILINE))
    return {f"{place} #{n}": catchers.get(str(n)) for n, place in enumerate(places)}


def main():
    usual = COVERING.read_text().split()
    scenarios = sorted(all_scenarios(), key=lambda s: s.name not in usual and s.topic != "runtime")
    programs = [(s.name, s.program, s.expected) for s in scenarios] + [AT_THE_LIMIT]
    with TemporaryDirectory() as folder:
        module = write_sources(Path(folder))
        passed = set(on_go(build_tests(module), programs).passed)
        catchers = try_deletions(module, [program for program in programs if program[0] in passed])
    missed = [place for place in catchers if not catchers[place]]
    print(*missed, f"{len(catchers) - len(missed)} of {len(catchers)} are caught", sep="\n")
    if "--choose" in sys.argv:
        wanted = {*usual, *catchers.values(), *(s.name for s in scenarios if s.topic == "runtime")}
        chosen = (wanted & passed) - {AT_THE_LIMIT[0]}
        INTERPRETERS_SCENARIOS.write_text("".join(f"{name}\n" for name in sorted(chosen)))


if __name__ == "__main__":
    main()
