"""Gives a program the modules that `python` would: an empty `__main__`, and none of ours."""

import builtins
import linecache
import os
import runpy
import sys
from collections.abc import Sequence
from importlib.machinery import BuiltinImporter, ModuleSpec, PathFinder
from types import ModuleType

PACKAGES = ("vm", "objects", "internal", "genmirror")

_HOME = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
_FOLDERS = (
    *[os.path.join(_HOME, name, "") for name in PACKAGES],
    os.path.join(_HOME, "cmd", "genmirror", ""),
)

# `python` calls these private functions, and they show in tracebacks.
run_module_as_main = vars(runpy)["_run_module_as_main"]
remember_source = vars(linecache)["_register_code"]


def empty_main() -> dict[str, object]:
    """Put `__main__` back as the interpreter made it, and return its namespace."""
    namespace = vars(sys.modules["__main__"])
    namespace.clear()
    namespace.update(__name__="__main__", __doc__=None, __package__=None)
    namespace.update(__loader__=BuiltinImporter, __spec__=None, __builtins__=builtins)
    return namespace


def is_our_own(spec: ModuleSpec | None) -> bool:
    return spec is not None and str(spec.origin).startswith(_FOLDERS)


def find_without_importing(name: str) -> ModuleSpec | None:
    """Find a module without running the packages that it is in."""
    spec, parts = None, name.split(".")
    for depth in range(1, len(parts) + 1):
        path = spec and spec.submodule_search_locations
        if depth > 1 and path is None:
            return None
        prefix = ".".join(parts[:depth])
        found = [finder.find_spec(prefix, path and list(path)) for finder in sys.meta_path]
        spec = next(filter(None, found), None)
    return spec


def withdraw_our_own() -> dict[str, ModuleType]:
    """Take genmirror's modules out of `sys.modules`. They go on working."""
    names = [name for name in sys.modules if name.partition(".")[0] in PACKAGES]
    ours = [name for name in names if is_our_own(getattr(sys.modules[name], "__spec__", None))]
    return {name: sys.modules.pop(name) for name in ours}


def make_way(directory: str) -> None:
    """Let a program import its own modules, even where genmirror has loaded one of that name."""
    loaded = list(sys.modules)
    # What `python` itself has loaded by this point cannot be shadowed there either.
    since_start_up = loaded[loaded.index("site") + 1 :] if "site" in loaded else loaded
    ours = withdraw_our_own()
    for package in {name.partition(".")[0] for name in since_start_up} - {"__main__", *PACKAGES}:
        spec = PathFinder.find_spec(package, [directory])
        if spec and spec.origin not in (None, getattr(sys.modules.get(package), "__file__", None)):
            for name in [name for name in sys.modules if name.partition(".")[0] == package]:
                del sys.modules[name]
    sys.meta_path.insert(0, _RunningCopyFinder(ours))


class _RunningCopyFinder:
    """Gives a program that does import genmirror the running copy, not a second one."""

    def __init__(self, modules: dict[str, ModuleType]) -> None:
        self._modules = modules

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in self._modules or not is_our_own(PathFinder.find_spec(name, path)):
            return None
        return ModuleSpec(name, self)  # type: ignore[arg-type]  # a loader needs no base class

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, placeholder: ModuleType) -> None:
        sys.modules[placeholder.__name__] = self._modules[placeholder.__name__]
