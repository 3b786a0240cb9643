"""The ways onto the VM: a function, a source string, and the call of a routed function."""

from collections import abc
from collections.abc import Callable
from functools import update_wrapper
from types import CodeType, FunctionType
from typing import Any, overload

from vm.decode import decode, program_of

import objects
from internal.host import routing
from objects.code import Function
from objects.frame import Frame


# Any: the mirror's objects take no type arguments, so those of the function are not carried over.
@overload
def Mirror[**P](function: Callable[P, abc.Iterator[Any]]) -> Callable[P, objects.Generator]: ...
@overload
def Mirror[**P](
    function: Callable[P, abc.Coroutine[Any, Any, Any]],
) -> Callable[P, objects.Coroutine]: ...
@overload
def Mirror[**P](
    function: Callable[P, abc.AsyncIterator[Any]],
) -> Callable[P, objects.AsyncGenerator]: ...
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


def start(
    function: Function,
    code: CodeType,
    localsplus: list[object],
    f_locals: routing.Namespace | None,
) -> object:
    """Take over a call once the host has bound its arguments and made its cells."""
    program = program_of(code) or decode(code)
    frame = Frame(program, code, function, f_locals, localsplus, program.start)
    return_generator = program.instructions[program.start].terminator
    assert return_generator is not None
    return return_generator(frame, 0)[1]
