"""Where the guest is: files and lines."""

import os
from os import sep

from internal.host.reporting import current_frame
from internal.host.routing import is_routed
from internal.recorder.describe import plain_text
from objects.frame import Frame

type Place = tuple[str | None, int | None]

HOME = os.path.join(os.getcwd(), "")
STANDARD_LIBRARY = os.path.join(os.path.dirname(os.__file__), "")
INSTALLED = os.path.join(STANDARD_LIBRARY, "site-packages", "")


def file_name(path: str) -> str:
    """From where the trace began, and with forward slashes, so that traces can be compared."""
    return plain_text(path).removeprefix(HOME).replace(sep, "/").removeprefix("./")


def file_of(frame: Frame) -> str:
    return file_name(frame.f_executable.co_filename)  # type: ignore[attr-defined]  # the host's has it


def place_of(frame: Frame) -> Place:
    return file_of(frame), frame.program.instructions[frame.instr_ptr].line


def callers(base: int, most: int) -> list[tuple[str, str, int | None]]:
    """The name, file and line of the program's ordinary frames, out to the one whose id is `base`.

    The standard library's are left out: a task is resumed from `asyncio.run(main())`.
    """
    found: list[tuple[str, str, int | None]] = []
    frame = current_frame()
    while frame is not None and id(frame) != base and len(found) < most:
        code = frame.f_code
        if not (is_routed(code) or is_standard(code.co_filename)):
            found += [(plain_text(code.co_qualname), file_name(code.co_filename), frame.f_lineno)]
        frame = frame.f_back
    return found


def is_standard(filename: str) -> bool:
    name = plain_text(filename)
    return name.startswith((STANDARD_LIBRARY, "<frozen ")) and not name.startswith(INSTALLED)
