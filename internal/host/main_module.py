"""Setting up `__main__` as `python` does.

This calls the same private functions of the standard library, since they appear in tracebacks.
"""

import builtins
import linecache
import runpy
import sys
from importlib.machinery import BuiltinImporter
from types import CodeType

from internal.host.hiding import hide_module


def empty_main() -> dict[str, object]:
    """Put `__main__` back as the interpreter made it, and return its namespace."""
    namespace = vars(sys.modules["__main__"])
    namespace.clear()
    namespace.update(__name__="__main__", __doc__=None, __package__=None)
    namespace.update(__loader__=BuiltinImporter, __spec__=None, __builtins__=builtins)
    return namespace


def run_module_as_main(name: str, alter_argv: bool) -> None:
    runpy._run_module_as_main(name, alter_argv)  # type: ignore[attr-defined]  # not in typeshed


def remember_source(code: CodeType, source: str | bytes) -> None:
    """Let tracebacks quote code that has no file, as they do for `python -c`."""
    linecache._register_code(code, source, code.co_filename)  # type: ignore[attr-defined]  # not in typeshed


hide_module(__name__)
