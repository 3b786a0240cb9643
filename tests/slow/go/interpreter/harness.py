"""Runs many programs on CPython and on the Go interpreter, each side in one process."""

import gc
import io
import re
import resource
import subprocess
import sys
import warnings
from contextlib import redirect_stdout
from subprocess import PIPE
from tempfile import NamedTemporaryFile

from attrs import frozen

from internal.gogen.translation import load_translation
from internal.port.interpreter import programs_json
from internal.port.module import program_files, source_files
from internal.port.output import write_module
from internal.port.run import CHECKING_TAG

ENDING = re.compile(r"^=== RUN +TestPrograms/(\S+)\n((?:    .*\n)*)", re.MULTILINE)


@frozen
class Outcomes:
    passed: list[str]
    refused: dict[str, str]
    """What was lacking, by the program's name."""
    failed: dict[str, str]


def on_cpython(name, source):
    """What a program prints, with the collector held still. Its hooks are taken away after."""
    printed, hook, hooks = io.StringIO(), sys.unraisablehook, sys.get_asyncgen_hooks()
    gc.disable()
    with redirect_stdout(printed), warnings.catch_warnings(action="ignore"):
        try:
            exec(compile(source, f"{name}.py", "exec", dont_inherit=True), {"__name__": "__main__"})
            output = printed.getvalue()
            gc.collect(0)
        finally:
            sys.unraisablehook = hook
            sys.set_asyncgen_hooks(*hooks)
            gc.enable()
    return output


def write_sources(folder):
    """The module without its recordings, which take a while to make."""
    write_module(folder, dict(source_files(load_translation())) | program_files([]), force=True)
    return folder


def build_tests(module, tag=CHECKING_TAG):
    """The interpreter's tests as a program."""
    program = module / f"{tag}.test"
    command = ["go", "test", "-c", "-vet=off", "-trimpath", f"-tags={tag}", "-o", program]
    subprocess.run([*command, "./interpreter"], cwd=module, check=True)
    return program


def run_tests(tests, test, programs):
    """What one of the Go's tests prints, given each program's name, source and output."""
    with NamedTemporaryFile("w", suffix=".json") as file, warnings.catch_warnings(action="ignore"):
        file.write(programs_json(programs))
        file.flush()
        options = ["-test.v", "-test.timeout=5m", f"-test.run=^{test}$", "-programs", file.name]
        folder = tests.parent / "interpreter"
        ran = subprocess.run([tests, *options], cwd=folder, stdout=PIPE, preexec_fn=cap_memory)
    return ran.stdout.decode()


def cap_memory():
    """A seeded fault can loop while it allocates."""
    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))


def on_go(tests, programs):
    printed = run_tests(tests, "TestPrograms", programs)
    reports = dict(ENDING.findall(printed))
    endings = {name: word for word, name in re.findall(r"--- (\w+): TestPrograms/(\S+)", printed)}
    assert len(endings) == len(programs), printed[-2000:]
    return Outcomes(
        [name for name in endings if endings[name] == "PASS"],
        {n: reports[n].partition("not have ")[2].strip() for n in endings if endings[n] == "SKIP"},
        {name: reports[name] for name in endings if endings[name] == "FAIL"},
    )
