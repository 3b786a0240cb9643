"""The built-in functions that look at their caller's frame, which for them is only a stand-in.

Each replacement is given the frame, the real function, and the call's arguments.
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import ParamSpec, TypeAliasType, TypeVar, TypeVarTuple

from internal.host.hiding import call_from_module
from internal.host.interception import with_source_compiled
from internal.host.reporting import visible_frame
from internal.host.slots import Value
from internal.host.typeslots import tp_name
from objects.code import CO_OPTIMIZED
from objects.errors import NULL
from objects.frame import Frame
from objects.frame_locals import cell_value, snapshot, variable, variables
from objects.frame_object import as_seen_by_guest

type Reader = Callable[..., object]


def _locals(frame: Frame, function: Value, /, *args: object, **keywords: object) -> object:
    return function(*args, **keywords) if args or keywords else _namespace(frame)


def _namespace(frame: Frame) -> object:
    if frame.f_code.co_flags & CO_OPTIMIZED or variables(frame):
        return snapshot(frame)
    return frame.f_locals


def _evaluate(frame: Frame, function: Value, /, *args: object, **keywords: object) -> object:
    namespaces = [*args[1:], keywords.get("globals"), keywords.get("locals")]
    is_repeated = {*keywords} & {*("source", "globals", "locals")[: len(args)]}
    if not 1 <= len(args) <= 3 or is_repeated:
        return function(*args, **keywords)
    if not [given for given in namespaces if given is not None]:
        args, keywords = args[:1], keywords | {"locals": _namespace(frame)}
    return function(*with_source_compiled(function.__name__, args, keywords), **keywords)


def _getframe(frame: Frame, function: Value, /, *args: object, **keywords: object) -> object:
    if keywords or args[1:]:
        return function(*args, **keywords)  # for its TypeError
    return as_seen_by_guest(visible_frame(*args))


def _super(frame: Frame, function: Value, /, *args: object, **keywords: object) -> object:
    if args or keywords:
        return function(*args, **keywords)
    code = frame.f_code
    if not code.co_argcount:
        raise RuntimeError("super(): no arguments")
    if (self := variable(frame, 0)) is NULL:
        raise RuntimeError("super(): arg[0] deleted")
    if "__class__" not in code.co_freevars:
        raise RuntimeError("super(): __class__ cell not found")
    closure = frame.f_funcobj.__closure__ or ()
    if (cls := cell_value(closure[code.co_freevars.index("__class__")])) is NULL:
        raise RuntimeError("super(): empty __class__ cell")
    if not issubclass(type(cls), type):
        raise RuntimeError(f"super(): __class__ is not a type ({tp_name(cls)})")
    return function(cls, self)


def _type_variable(frame: Frame, function: Value, /, *args: object, **keywords: object) -> object:
    return call_from_module(frame.f_funcobj.__module__, partial(function, *args, **keywords))


FRAME_READERS: dict[int, Reader] = {
    id(locals): _locals,
    id(vars): _locals,
    id(eval): _evaluate,
    id(exec): _evaluate,
    id(super): _super,
    id(sys._getframe): _getframe,
    **dict.fromkeys(map(id, (TypeVar, TypeVarTuple, ParamSpec, TypeAliasType)), _type_variable),
}
"""By identity: a callable need not be hashable."""


def treat_as(replacement: object, builtin: object) -> None:
    """Declare that a lasting replacement for a built-in function reads frames as that one does."""
    FRAME_READERS[id(replacement)] = FRAME_READERS[id(builtin)]
