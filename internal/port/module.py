"""Every file of the Go module: the translated ones, and those that were written by hand."""

import re
from collections.abc import Iterator
from pathlib import Path

from internal.errors import UsageError
from internal.port.translator.translation import DEFAULT_MODULE, Translation

HAND_WRITTEN = Path(__file__).with_name("go")
"""Laid out as the module is. These files import it by its default path."""
GO_VERSION = "1.26"

ELEMENT = r"[\w~][\w.~-]*(?<!\.)"
MODULE_PATH = re.compile(rf"{ELEMENT}(?:/{ELEMENT})*", re.ASCII)


def check_module_path(path: str) -> None:
    if not MODULE_PATH.fullmatch(path):
        raise UsageError(f"{path!r} is not a Go module path, such as example.com/you/mirror")


def source_files(translation: Translation) -> Iterator[tuple[str, str]]:
    """Each file's path within the module, and its text."""
    yield "go.mod", f"module {translation.module}\n\ngo {GO_VERSION}\n"
    for file in (*translation.files, *translation.runtime_files()):
        yield file.path, file.text
    for path in sorted(HAND_WRITTEN.rglob("*.go")):
        text = path.read_text(encoding="utf-8")
        text = text.replace(f'"{DEFAULT_MODULE}/', f'"{translation.module}/')
        yield path.relative_to(HAND_WRITTEN).as_posix(), text
