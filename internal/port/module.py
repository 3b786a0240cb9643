"""Every file of the Go module: the translated ones, and those that were written by hand."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from internal.errors import UsageError
from internal.gogen.translation import DEFAULT_MODULE, Translation
from internal.port.bindings import Bindings
from internal.port.interpreter import AT_THE_LIMIT, programs_json, tables
from internal.port.output import USERS_RECORDING
from internal.port.recordings import Recorded
from internal.scenarios.catalog import Scenario

HAND_WRITTEN = Path(__file__).with_name("go")
"""Laid out as the module is. These files import it by its default path."""
INTERPRETERS_SCENARIOS = Path(__file__).with_name("interpreter_covering.txt")
GO_VERSION = "1.26"
GO_STRING = re.compile(r"const (\w+) = `(.*?)`", re.DOTALL)

ELEMENT = r"[\w~][\w.~-]*(?<!\.)"
MODULE_PATH = re.compile(rf"{ELEMENT}(?:/{ELEMENT})*", re.ASCII)


def check_module_path(path: str) -> None:
    if not MODULE_PATH.fullmatch(path):
        raise UsageError(f"{path!r} is not a Go module path, such as example.com/you/mirror")


def hand_written(path: str) -> str:
    return (HAND_WRITTEN / path).read_text(encoding="utf-8")


def source_files(translation: Translation) -> Iterator[tuple[str, str]]:
    """Each file's path within the module, and its text."""
    yield "go.mod", f"module {translation.module}\n\ngo {GO_VERSION}\n"
    bindings = translation.go_file("replay/bindings_test.go", Bindings(translation.program).lines())
    for file in (*translation.files, *translation.runtime_files(), bindings):
        yield file.path, file.text
    yield "interpreter/cpython.go", tables()
    for path in sorted(HAND_WRITTEN.rglob("*.go")):
        text = path.read_text(encoding="utf-8")
        text = text.replace(f'"{DEFAULT_MODULE}/', f'"{translation.module}/')
        yield path.relative_to(HAND_WRITTEN).as_posix(), text


def recording_files(scenarios: Iterable[Recorded], scripts: Iterable[Recorded]) -> dict[str, str]:
    files = {"replay/testdata/scenarios.txt": "\n".join(scenario.text for scenario in scenarios)}
    uses: Counter[str] = Counter()
    for script in scripts:
        stem = re.sub(r"\W+", "_", Path(script.name).stem.lower())
        uses[stem] += 1
        suffix = f"-{uses[stem]}" if uses[stem] > 1 else ""
        files[f"{USERS_RECORDING}{stem}{suffix}.txt"] = script.text
    return files


def program_files(scenarios: Iterable[Scenario]) -> dict[str, str]:
    """The compiled programs of the interpreter's own tests."""
    names = INTERPRETERS_SCENARIOS.read_text(encoding="utf-8").split()
    programs = [(s.name, s.program, s.expected) for s in scenarios if s.name in names]
    kit = (HAND_WRITTEN / "runtimetest/fixtures.go").read_text(encoding="utf-8")
    fixtures = ((name, source, "") for name, source in GO_STRING.findall(kit))
    return {
        "interpreter/testdata/programs.json": programs_json([*programs, AT_THE_LIMIT]),
        "interpreter/testdata/fixtures.json": programs_json(fixtures),
    }
