"""Starts a program in this process's own `__main__`."""

import builtins
import linecache
import runpy
import sys
from importlib.machinery import BuiltinImporter, SourceFileLoader
from types import CodeType

from internal.host.hiding import hide_running_frames
from internal.host.imports import make_way
from internal.host.interception import intercept, route_loaded
from internal.host.recursion import uncounted
from internal.runner.scope import Scope
from internal.runner.stats import Stats
from internal.runner.target import Target
from vm.introspection import treat_as


def launch(target: Target, stats: bool = False) -> BaseException:
    """Run a program, once in a process. Returns how it ended: SystemExit, or its own exception.

    Raise that from the top of the stack, and the interpreter reports it and exits as `python` does.
    """
    by_runpy = target.kind == "module" or target.is_archive()
    source = b"" if by_runpy else target.source()
    _set_path(target)
    scope = Scope(target.path_entry(), target.packages)
    loaded = [vars(module) for module in sys.modules.values() if hasattr(module, "__dict__")]
    make_way(target.path_entry())
    named = [module for module in loaded if module.get("__spec__") and scope.covers(module)]
    route_loaded([module for module in named if module["__name__"] != "__main__"])
    for replacement, builtin in intercept(scope.covers):
        treat_as(replacement, builtin)
    if stats:
        Stats(scope).collect()

    sys.argv[:] = target.argv()
    namespace = _empty_main()
    own_frames = hide_running_frames() + 4
    try:
        if by_runpy:
            uncounted(own_frames, _run_module, target)
        else:
            uncounted(own_frames, _run_source, target, source, namespace)
    except BaseException as ending:
        return ending
    return SystemExit()


def _set_path(target: Target) -> None:
    if not sys.flags.safe_path:
        sys.path[0] = target.path_entry()
    elif target.is_archive():
        sys.path.insert(0, target.path_entry())


def _empty_main() -> dict[str, object]:
    namespace = vars(sys.modules["__main__"])
    namespace.clear()
    namespace.update(__name__="__main__", __doc__=None, __package__=None)
    namespace.update(__loader__=BuiltinImporter, __spec__=None, __builtins__=builtins)
    return namespace


def _run_module(target: Target) -> None:
    is_module = target.kind == "module"
    # The function that `python` calls, so tracebacks and messages are the same.
    runpy._run_module_as_main(target.name if is_module else "__main__", is_module)  # type: ignore[attr-defined]  # private


def _run_source(target: Target, source: str | bytes, namespace: dict[str, object]) -> None:
    filename = target.filename()
    if target.kind != "code":
        namespace.update(__file__=filename, __cached__=None)
    if target.kind == "script":
        namespace.update(__loader__=SourceFileLoader("__main__", filename))
    code: CodeType = compile(source, filename, "exec", dont_inherit=True)
    if target.kind == "code":
        linecache._register_code(code, source, filename)  # type: ignore[attr-defined]  # private
    builtins.exec(code, namespace)
