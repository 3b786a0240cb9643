"""Which code belongs on the mirror."""

import os
import sys
from collections.abc import Mapping
from importlib.machinery import ModuleSpec

from internal.errors import UsageError
from internal.host.startup import find_without_importing, is_our_own


class Scope:
    """The program, the modules beside it, whatever it executes, and the packages it names."""

    def __init__(self, directory: str, packages: tuple[str, ...]) -> None:
        for package in packages:
            if find_without_importing(package) is None:
                raise UsageError(f"--mirror {package}: no such package or module")
        self._packages = tuple([f"{package}." for package in packages])
        self._directory = _folder(directory)
        # A virtual environment, or Python itself, may be installed beneath the program.
        libraries = [entry for entry in sys.path if entry.endswith("-packages")]
        folders = map(_folder, [*libraries, os.path.dirname(os.__file__)])
        self._libraries = tuple([f for f in folders if not self._directory.startswith(f)])

    def covers(self, globals: Mapping[str, object]) -> bool:
        """Whether the code that runs with these globals is in scope."""
        spec = globals.get("__spec__")
        if not isinstance(spec, ModuleSpec) or globals.get("__name__") == "__main__":
            return True
        if is_our_own(spec):
            return False
        if f"{spec.name}.".startswith(self._packages):
            return True
        if not spec.has_location or spec.origin is None:
            return False
        folder = _folder(os.path.dirname(spec.origin))
        return folder.startswith(self._directory) and not folder.startswith(self._libraries)


def _folder(path: str) -> str:
    return os.path.join(os.path.realpath(path), "")
