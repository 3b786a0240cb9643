"""Starts a program in this process's own `__main__`."""

import builtins
import gc
import sys
from importlib.machinery import SourceFileLoader, SourcelessFileLoader
from types import CodeType

import vm  # noqa: F401  # importing it gives the rewritten generator functions a VM to call
from internal.host.hiding import hide_package, hide_running_frames
from internal.host.interception import intercept, route_loaded
from internal.host.routing import prepare_host
from internal.host.startup import empty_main, make_way, remember_source, run_module_as_main
from internal.host.thread import from_the_bottom
from internal.runner.scope import Scope
from internal.runner.stats import Stats
from internal.runner.target import Target


def launch(target: Target, stats: bool = False) -> BaseException:
    """Run a program, once in a process. Returns how it ended: SystemExit, or its own exception.

    Raise that from the top of the stack, and the interpreter reports it and exits as `python` does.
    """
    source = None if target.kind == "module" or target.is_archive() else target.source()
    _set_path(target)
    scope = Scope(target.path_entry(), target.packages)
    loaded = [vars(module) for module in sys.modules.values() if hasattr(module, "__dict__")]
    make_way(target.path_entry())
    named = [module for module in loaded if module.get("__spec__") and scope.covers(module)]
    route_loaded([module for module in named if module["__name__"] != "__main__"])
    prepare_host()  # now, since the program may add an audit hook before it has any generator
    intercept(scope.covers)
    if stats:
        Stats(scope).collect()

    sys.argv[:] = target.argv()
    namespace = empty_main()
    gc.collect(0)  # Our own imports must not bring the program's first collection forward.
    hide_running_frames()
    try:
        from_the_bottom(_run, target, source, namespace)
    except BaseException as ending:
        return ending
    return SystemExit()


def _set_path(target: Target) -> None:
    if not sys.flags.safe_path:
        sys.path[0] = target.path_entry()
    elif target.is_archive():
        sys.path.insert(0, target.path_entry())


def _run(target: Target, source: str | bytes | None, namespace: dict[str, object]) -> None:
    if source is None:
        is_module = target.kind == "module"
        run_module_as_main(target.name if is_module else "__main__", is_module)
        return
    filename = target.filename()
    if target.kind != "code":
        namespace.update(__file__=filename, __cached__=None)
    code: CodeType | None = None
    if target.kind == "script" and filename.endswith(".pyc"):
        namespace["__loader__"] = loader = SourcelessFileLoader("__main__", filename)
        code = loader.get_code("__main__")
    elif target.kind == "script":
        namespace["__loader__"] = SourceFileLoader("__main__", filename)
    if not code and isinstance(source, bytes) and b"\0" in source:
        *before, line = source.partition(b"\0")[0].split(b"\n")
        place = filename, len(before) + 1, 0, line.decode(errors="replace")
        raise SyntaxError("source code cannot contain null bytes", place)  # `compile` has no place
    code = code or compile(source, filename, "exec", dont_inherit=True)
    if target.kind == "code":
        remember_source(code, source, filename)  # so that a traceback can quote it
    builtins.exec(code, namespace)


hide_package("internal.runner")
