"""Where the guest is: files and lines."""

import os
from os import sep
from types import CodeType

from internal.host.reporting import current_frame
from internal.host.routing import is_routed
from internal.recorder.describe import plain_text
from objects.frame import Frame

type Place = tuple[str | None, int | None]
type Caller = tuple[str, str, int | None]
"""The name, file and line of a frame that runs on the host."""

NOWHERE: Place = (None, None)
STANDARD_LIBRARY = os.path.join(os.path.dirname(os.__file__), "")
INSTALLED = os.path.join(STANDARD_LIBRARY, "site-packages", "")


class Places:
    """Names a file from the directory that the trace began in, so that traces can be compared."""

    def __init__(self) -> None:
        self._home = os.path.join(os.getcwd(), "")

    def file(self, filename: str) -> str:
        """With forward slashes, on Windows too."""
        return plain_text(filename).removeprefix(self._home).replace(sep, "/").removeprefix("./")

    def file_of(self, frame: Frame) -> str:
        code: CodeType = frame.f_executable  # type: ignore[assignment]  # it is one of the host's
        return self.file(code.co_filename)

    def of(self, frame: Frame) -> Place:
        return self.file_of(frame), frame.program.instructions[frame.instr_ptr].line

    def callers(self, base: int, most: int) -> list[Caller]:
        """The program's ordinary frames, from the innermost out to the one whose `id` is `base`.

        The standard library's are left out: a task is resumed from `asyncio.run(main())`.
        """
        found: list[Caller] = []
        frame = current_frame()
        while frame is not None and id(frame) != base and len(found) < most:
            code = frame.f_code
            if not (is_routed(code) or is_standard(code.co_filename)):
                name = plain_text(code.co_qualname)
                found.append((name, self.file(code.co_filename), frame.f_lineno))
            frame = frame.f_back
        return found


def is_standard(filename: str) -> bool:
    name = plain_text(filename)
    return name.startswith((STANDARD_LIBRARY, "<frozen ")) and not name.startswith(INSTALLED)
