"""Routes code on its way into `exec` and `eval`, which every import and doctest passes through.

`compile` is left alone, and an import reaches `exec` only after its `.pyc` is written. So routed
code is never cached.
"""

import __future__

import builtins
import gc
from collections.abc import Callable, Mapping
from functools import reduce, update_wrapper
from inspect import CO_NESTED
from operator import or_
from types import CodeType, FunctionType

from internal.host.hiding import hide_module
from internal.host.reporting import current_frame
from internal.host.routing import route
from internal.host.thread import unobserved

_FUTURE_FLAGS = (
    reduce(or_, [getattr(__future__, name).compiler_flag for name in __future__.all_feature_names])
    & ~CO_NESTED
)

type Covers = Callable[[Mapping[str, object]], bool]
type Builtin = Callable[..., object]


def intercept(covers: Covers) -> None:
    """Replace `exec` and `eval`."""
    for builtin in exec, eval:
        setattr(builtins, builtin.__name__, _Routing(builtin, covers))


class _Routing:
    """A class, because a function would bind when it is a class attribute. A builtin does not."""

    def __init__(self, builtin: Builtin, covers: Covers) -> None:
        update_wrapper(self, builtin)
        self._builtin, self._covers = builtin, covers

    def __call__(self, /, *args: object, **keywords: object) -> object:
        args = _with_source_compiled(self._builtin.__name__, args, keywords)
        if args and type(args[0]) is CodeType:
            namespace = args[1] if args[1:] else keywords.get("globals")
            if not isinstance(namespace, dict) or unobserved(self._covers, namespace):
                args = unobserved(route, args[0]), *args[1:]
        return self._builtin(*args, **keywords)

    def __reduce__(self) -> str:
        return self._builtin.__name__

    def __repr__(self) -> str:
        return repr(self._builtin)


def _with_source_compiled(
    mode: str, args: tuple[object, ...], keywords: Mapping[str, object]
) -> tuple[object, ...]:
    """The arguments of `exec` or `eval`, with text compiled as it would be for the guest.

    Left to itself, the builtin would take the `__future__` imports of our frame.
    """
    source = args[0] if args else None
    if not isinstance(source, str | bytes | bytearray | memoryview) or "closure" in keywords:
        return args
    text = source if isinstance(source, str) else bytes(source)
    if mode == "eval":
        text = text.lstrip(" \t") if isinstance(text, str) else text.lstrip(b" \t")
    caller = current_frame()
    flags = 0 if caller is None else caller.f_code.co_flags & _FUTURE_FLAGS
    return compile(text, "<string>", mode, flags, dont_inherit=True), *args[1:]


def route_loaded(namespaces: list[dict[str, object]]) -> None:
    """Route the functions of modules that were loaded before interception began."""
    wanted = set(map(id, namespaces))
    for function in gc.get_referrers(*namespaces) if namespaces else []:
        if type(function) is FunctionType and id(function.__globals__) in wanted:
            function.__code__ = route(function.__code__)


hide_module(__name__)
