"""The ways onto the VM: a function, or a source string."""

from collections import abc
from collections.abc import Callable
from functools import update_wrapper
from types import FunctionType
from typing import Any, overload

import objects
from internal.host import routing


# Any: an iterator's annotation does not say what can be sent to it, or what it returns.
@overload
def Mirror[**P, Y, S, R](
    function: Callable[P, abc.Generator[Y, S, R]],
) -> Callable[P, objects.Generator[Y, S, R]]: ...
@overload
def Mirror[**P, Y, S, R](
    function: Callable[P, abc.Coroutine[Y, S, R]],
) -> Callable[P, objects.Coroutine[Y, S, R]]: ...
@overload
def Mirror[**P, Y, S](
    function: Callable[P, abc.AsyncGenerator[Y, S]],
) -> Callable[P, objects.AsyncGenerator[Y, S]]: ...
@overload
def Mirror[**P, Y](
    function: Callable[P, abc.Iterator[Y]],
) -> Callable[P, objects.Generator[Y, Any, Any]]: ...
@overload
def Mirror[**P, Y](
    function: Callable[P, abc.AsyncIterator[Y]],
) -> Callable[P, objects.AsyncGenerator[Y, Any]]: ...
@overload
def Mirror[**P](function: Callable[P, object]) -> Callable[P, Any]: ...
def Mirror(function: Callable[..., object]) -> Callable[..., object]:
    """A copy of a function whose generator, coroutine or async generator runs on the VM.

    So do all those defined inside it. The function that is passed in stays as it was.
    """
    if not isinstance(function, FunctionType):
        raise TypeError(f"Mirror() needs a Python function, not {type(function).__name__}")
    code = routing.route(function.__code__)
    if (
        code is function.__code__
        and not routing.is_routed(code)
        and hasattr(function, "__wrapped__")
    ):
        raise TypeError(
            f"{function.__qualname__} is already wrapped by another decorator: "
            "put @Mirror directly above the def"
        )
    mirror = FunctionType(
        code,
        function.__globals__,
        argdefs=function.__defaults__,
        closure=function.__closure__,
        kwdefaults=function.__kwdefaults__,
    )
    update_wrapper(mirror, function)
    mirror.__dict__ = vars(function).copy()  # no `__wrapped__`, which would lead back to the host's
    return mirror


def RunSource(
    source: str | bytes, filename: str = "<string>", namespace: dict[str, Any] | None = None
) -> dict[str, Any]:
    """Run a module's source with all that can suspend in it on the VM. Returns its globals."""
    namespace = {"__name__": "__main__"} if namespace is None else namespace
    exec(routing.route(compile(source, filename, "exec", dont_inherit=True)), namespace)
    return namespace
