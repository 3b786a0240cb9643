"""Runs CPython's own suites, unmodified, on the mirror. `make conformance` calls this."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

HERE = Path(__file__).parent
GENMIRROR = Path(sys.executable).with_name("genmirror")
DEBIAN = HERE.parents[2] / "scripts" / "debian-cpython-tests"

LANGUAGE = "generators coroutines asyncgen yield_from genexps generator_stop contextlib"
ASYNCIO = "tasks locks queues timeouts taskgroups graph"
TOOLS = "sys_settrace sys_setprofile monitoring pdb bdb"
SUITES = {
    **{f"test.test_{name}": ["test"] for name in TOOLS.split()},
    **{f"test.test_{name}": ["test"] for name in [*LANGUAGE.split(), "contextlib_async"]},
    **{f"test.test_asyncio.test_{name}": ["test", "asyncio"] for name in ASYNCIO.split()},
}

# --stats looks for escapes as monitoring tool 4. The suites of the tools expect to be alone.
ALONE = "import sys, unittest; sys.monitoring.free_tool_id(4); unittest.main(None)"


def expected_failures():
    listed = tomllib.loads((HERE / "expected_failures.toml").read_text())["failure"]
    return {test for failure in listed for test in failure["tests"]}


def find_package(named):
    """The `test` package in a CPython checkout, in a folder, or named itself; else Debian's."""
    if not named:
        fetched = subprocess.run([DEBIAN], stdout=subprocess.PIPE, text=True)
        return Path(fetched.stdout.strip()) if fetched.returncode == 0 else None
    for package in (Path(named, "Lib", "test"), Path(named, "test"), Path(named)):
        if (package / "test_generators.py").is_file():
            return package.resolve()
    sys.exit(f"{named} is neither a CPython checkout nor its test package")


def run_suite(package, suite):
    """What unittest and --stats print. Only `test` goes on the path, not the rest of a Lib."""
    options = [word for name in SUITES[suite] for word in ("--mirror", name)]
    is_tool = suite.removeprefix("test.test_") in TOOLS.split()
    program = ["-c", ALONE] if is_tool else ["-m", "unittest"]
    with tempfile.TemporaryDirectory() as path, tempfile.TemporaryDirectory() as cwd:
        Path(path, "test").symlink_to(package)
        return subprocess.run(
            [GENMIRROR, "run", "--stats", *options, *program, suite],
            cwd=cwd,
            env=os.environ | {"PYTHONPATH": path, "NO_COLOR": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        ).stderr


def judge(suite, log, expected):
    """A line of figures for one suite, and whatever is wrong with its run."""
    ran = re.search(r"^Ran ([1-9]\d*) test", log, re.MULTILINE)
    frames = re.search(r"the VM ran ([1-9]\d*) frame", log)
    if not ran or not frames:
        return "did not finish", ["no test ran on the VM"]
    reports = re.findall(r"^(?:FAIL|ERROR): (\S+) \(([\w.]+)\)", log, re.MULTILINE)
    # A doctest is reported with its module alone.
    failed = {f"{where}.{name}" if where == suite else where for name, where in reports}
    listed = {test for test in expected if test.startswith(f"{suite}.")}
    skipped = sum(map(int, re.findall(r"^(?:OK|FAILED) \(.*skipped=(\d+)", log, re.MULTILINE)))
    problems = [
        *(f"failed: {test}" for test in sorted(failed - listed)),
        *(f"passed, but is listed as failing: {test}" for test in sorted(listed - failed)),
        *(f"escaped to the host: {name}" for name in re.findall(r"genmirror: escaped: (.*)", log)),
    ]
    if not failed and not re.search(r"^OK\b", log, re.MULTILINE):
        problems.append("unittest did not report OK")
    passed = int(ran[1]) - len(failed) - skipped
    return f"{passed} of {ran[1]} pass, {skipped} skipped, {frames[1]} frames on the VM", problems


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cpython", nargs="?", help="a CPython 3.14 checkout, or its test package")
    package = find_package(parser.parse_args().cpython)
    if package is None:
        sys.exit("CPython's tests could not be had. Name them: make conformance CPYTHON=DIR")
    status, expected = 0, expected_failures()
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        for suite, log in zip(SUITES, pool.map(partial(run_suite, package), SUITES), strict=True):
            figures, problems = judge(suite, log, expected)
            print(f"{suite:36}{figures}", *problems, sep="\n    ", flush=True)
            if problems:
                print(log[-8000:])
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
