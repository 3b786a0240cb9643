"""What to run, in the ways that `python` accepts."""

import os
import sys
from textwrap import dedent
from typing import Literal, NamedTuple

from internal.errors import UsageError


class Target(NamedTuple):
    kind: Literal["script", "module", "code", "stdin"]
    name: str
    """The script's path, the module's name, the code itself, or "-"."""
    args: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()
    """Installed or standard packages to mirror as well."""

    def argv(self) -> list[str]:
        return [{"module": "-m", "code": "-c"}.get(self.kind, self.name), *self.args]

    def is_archive(self) -> bool:
        """Whether the script is a directory or zip file, to be run through its `__main__.py`."""
        if self.kind != "script":
            return False
        for hook in sys.path_hooks:
            try:
                hook(self.name)
            except ImportError:
                continue
            return True
        return False

    def filename(self) -> str:
        if self.kind == "script":
            return os.path.join(os.getcwd(), self.name)
        return "<stdin>" if self.kind == "stdin" else "<string>"

    def path_entry(self) -> str:
        """What `python` puts first on `sys.path`."""
        if self.is_archive():
            return self.filename()
        if self.kind == "script":
            return os.path.dirname(os.path.realpath(self.name))
        return os.getcwd() if self.kind == "module" else ""

    def source(self) -> str | bytes:
        """Bytes wherever `python` reads bytes, so that the compiler sees a BOM or coding line."""
        if self.kind == "stdin":
            return sys.stdin.buffer.read()
        if self.kind == "code":
            return dedent(self.name) + "\n"
        try:
            with open(self.name, "rb") as script:
                return script.read()
        except OSError as error:
            raise UsageError(f"can't open file {self.name!r}: {error.strerror}") from None
