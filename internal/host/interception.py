"""Routes code on its way into `exec` and `eval`, which every import and doctest passes through.

`compile` is left alone, and an import reaches `exec` only after its `.pyc` is written. So routed
code is never cached.
"""

import builtins
import gc
from collections.abc import Callable, Mapping
from functools import update_wrapper
from types import CodeType, FunctionType
from typing import Any

from internal.host.hiding import hide_module
from internal.host.recursion import SLACK, uncounted
from internal.host.reporting import current_frame
from internal.host.routing import route
from internal.host.stand_in import FUTURE_FLAGS

type Covers = Callable[[Mapping[str, object]], bool]
type Builtin = Callable[..., object]


def intercept(covers: Covers) -> list[tuple[Builtin, Builtin]]:
    """Replace `exec` and `eval`. Returns each replacement with its original."""
    pairs: list[tuple[Builtin, Builtin]] = [
        (_Routing(builtin, covers), builtin) for builtin in (exec, eval)
    ]
    for replacement, builtin in pairs:
        setattr(builtins, builtin.__name__, replacement)
    return pairs


class _Routing:
    """A class, because a function would bind when it is a class attribute. A builtin does not."""

    def __init__(self, builtin: Builtin, covers: Covers) -> None:
        update_wrapper(self, builtin)
        self._builtin, self._covers = builtin, covers

    def __call__(self, /, *args: Any, **keywords: object) -> object:  # Any: the guest's arguments
        source = args[0] if args else None
        if isinstance(source, str | bytes | bytearray | memoryview) and "closure" not in keywords:
            args = uncounted(SLACK, route, _compile(source, self._builtin.__name__)), *args[1:]
        elif type(source) is CodeType:
            namespace = args[1] if args[1:] else keywords.get("globals")
            if not isinstance(namespace, dict) or uncounted(SLACK, self._covers, namespace):
                args = uncounted(SLACK, route, source), *args[1:]
        return self._builtin(*args, **keywords)

    def __reduce__(self) -> str:
        return self._builtin.__name__

    def __repr__(self) -> str:
        return repr(self._builtin)


def _compile(source: str | bytes | bytearray | memoryview, mode: str) -> CodeType:
    """Compile as `exec` or `eval` would, with the caller's `__future__` imports."""
    text = source if isinstance(source, str) else bytes(source)
    if mode == "eval":
        text = text.lstrip(" \t") if isinstance(text, str) else text.lstrip(b" \t")
    caller = current_frame()
    flags = 0 if caller is None else caller.f_code.co_flags & FUTURE_FLAGS
    code: CodeType = compile(text, "<string>", mode, flags, dont_inherit=True)
    return code


def route_loaded(namespaces: list[dict[str, object]]) -> None:
    """Route the functions of modules that were loaded before interception began."""
    wanted = set(map(id, namespaces))
    for function in gc.get_referrers(*namespaces) if namespaces else []:
        if type(function) is FunctionType and id(function.__globals__) in wanted:
            function.__code__ = route(function.__code__)


hide_module(__name__)
