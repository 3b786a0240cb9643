"""Routes code on its way into `exec` and `eval`, which every import and doctest passes through.

`compile` is left alone, and an import reaches `exec` only after its `.pyc` is written. So routed
code is never cached.
"""

import __future__

import gc
import types
from collections.abc import Callable
from functools import partial, update_wrapper
from inspect import CO_NESTED
from opcode import opmap
from types import CodeType, FunctionType
from typing import Any

from internal.host.builtin_functions import replace_builtin
from internal.host.memory import NULL
from internal.host.reporting import current_frame
from internal.host.routing import route
from internal.host.thread import unobserved
from internal.host.typeslots import is_instance, lookup

_FEATURES = [getattr(__future__, name) for name in __future__.all_feature_names]
_FUTURE_FLAGS = sum([feature.compiler_flag for feature in _FEATURES]) & ~CO_NESTED
_PARAMETERS = {
    "eval": {"source", "globals", "locals"},
    "exec": {"source", "globals", "locals", "closure"},
}
_YIELD_FROM = opmap["GET_YIELD_FROM_ITER"]
_coroutine = types.coroutine

type Covers = Callable[[Any], bool]  # Any: a dict of globals
type Builtin = Callable[..., object]


def intercept(covers: Covers) -> None:
    """Replace `exec`, `eval` and `types.coroutine`."""
    for builtin in exec, eval:
        replace_builtin(builtin, partial(_route_and_call, builtin, covers))
    vars(types)["coroutine"] = update_wrapper(coroutine, _coroutine)


def _route_and_call(
    builtin: Builtin, covers: Covers, /, *args: object, **keywords: object
) -> object:
    given = dict(zip(("source", "globals", "locals"), args, strict=False)) | keywords
    if 1 <= len(args) <= 3 and _is_valid(given, builtin.__name__):
        source, namespace = _compiled(args[0], builtin.__name__), given.get("globals")
        if type(source) is CodeType and (namespace is None or unobserved(covers, namespace)):
            source = unobserved(route, source)
        args = source, *args[1:]
    return builtin(*args, **keywords)


def _is_valid(given: dict[str, object], mode: str) -> bool:
    """Whether the builtin would accept these arguments, which it checks before it compiles."""
    globals, locals = given.get("globals"), given.get("locals")
    return (
        given.keys() <= _PARAMETERS[mode]
        and (globals is None or is_instance(globals, dict))
        and (locals is None or lookup(type(locals), "__getitem__") is not NULL)
        and (given.get("closure") is None or type(given["source"]) is CodeType)
    )


def _compiled(source: object, mode: str) -> object:
    """Text is compiled with the guest's `__future__` imports. The builtin would take ours."""
    if not isinstance(source, str | bytes | bytearray | memoryview):
        return source
    text = source if isinstance(source, str) else bytes(source)
    if mode == "eval":
        text = text.lstrip(" \t") if isinstance(text, str) else text.lstrip(b" \t")
    caller = current_frame()
    flags = 0 if caller is None else caller.f_code.co_flags & _FUTURE_FLAGS
    return compile(text, "<string>", mode, flags, dont_inherit=True)


def coroutine(func: Any) -> object:  # Any: `types.coroutine` checks it
    """`types.coroutine`. The host's `yield from` refuses our coroutines, so the VM must run it."""
    if type(func) is FunctionType and _YIELD_FROM in func.__code__.co_code[::2]:
        func.__code__ = unobserved(route, func.__code__)
    return _coroutine(func)


def route_loaded(namespaces: list[dict[str, object]]) -> None:
    """Route the functions of modules that were loaded before interception began."""
    wanted = set(map(id, namespaces))
    for function in gc.get_referrers(*namespaces) if namespaces else []:
        if type(function) is FunctionType and id(function.__globals__) in wanted:
            function.__code__ = route(function.__code__)
