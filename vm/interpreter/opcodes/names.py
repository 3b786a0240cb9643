"""Globals, attributes and imports, and the namespace of top-level code that has an `await`."""

from collections.abc import Mapping, MutableMapping
from typing import Any

from internal.host.borrowed import Borrowed
from internal.host.frames import FUNCTION, NAMESPACE
from internal.host.hiding import steal
from objects.frame import Frame, ThreadState
from objects.runtime import NULL
from vm.interpreter.stack import Value, pop, push

# Any: typeshed's functions have no `__builtins__`.
type Function = Any


def optional_item(namespace: Mapping[str, object], name: str) -> Value:
    try:
        return namespace[name]
    except KeyError:
        return NULL


def _undefined(name: str) -> NameError:
    return NameError(f"name '{name:.200}' is not defined", name=name)


def _global(function: Function, name: str) -> Value:
    globals = function.__globals__
    if type(globals) is dict:
        if name in globals:
            return globals[name]
    elif (value := optional_item(globals, name)) is not NULL:
        return value
    return _builtin(function, name)


def _builtin(function: Function, name: str) -> Value:
    try:
        return function.__builtins__[name]
    except KeyError:
        pass
    raise _undefined(name)


def LOAD_GLOBAL(tstate: ThreadState, frame: Frame, arg: tuple[str, int]) -> None:
    """Bit 0 asks for a second value, to be a call's first argument."""
    name, flags = arg
    push(frame, _global(frame.f_funcobj, name))
    if flags & 1:
        push(frame, NULL)


def STORE_GLOBAL(tstate: ThreadState, frame: Frame, name: str) -> None:
    dict.__setitem__(frame.fast[FUNCTION].__globals__, name, pop(frame))


def DELETE_GLOBAL(tstate: ThreadState, frame: Frame, name: str) -> None:
    if dict.pop(frame.fast[FUNCTION].__globals__, name, NULL) is NULL:
        raise _undefined(name)


def LOAD_FROM_DICT_OR_GLOBALS(tstate: ThreadState, frame: Frame, name: str) -> None:
    value = optional_item(pop(frame), name)
    push(frame, _global(frame.f_funcobj, name) if value is NULL else value)


def LOAD_BUILD_CLASS(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    value = optional_item(frame.fast[FUNCTION].__builtins__, "__build_class__")
    if value is NULL:
        raise NameError("__build_class__ not found")
    push(frame, value)


def LOAD_ATTR(tstate: ThreadState, frame: Frame, arg: tuple[Borrowed, bool]) -> None:
    """`owner -- attribute`, or for a call `owner -- method, owner` or `attribute, NULL`."""
    (load, is_for_call), stack = arg, frame.stack
    owner = stack[-1]
    del stack[-1]
    if is_for_call:
        stack += load(_as_operands, steal(owner))
    else:
        stack.append(load(steal(owner)))


LOAD_SPECIAL = LOAD_ATTR  # of `__enter__` or the like


def _as_operands(first: object, second: object = NULL) -> tuple[object, object]:
    return (first, NULL) if second is NULL else (second, first)


def LOAD_SUPER_ATTR(tstate: ThreadState, frame: Frame, arg: tuple[str, int]) -> None:
    """`super, class, self -- attribute`. Bit 1 says that the call had its two arguments."""
    (name, flags), self, cls, function = arg, pop(frame), pop(frame), pop(frame)
    proxy = function(cls, self) if flags & 2 or function is super else function()
    push(frame, getattr(proxy, name))
    if flags & 1:
        push(frame, NULL)


def IMPORT_NAME(tstate: ThreadState, frame: Frame, name: str) -> None:
    """`level, fromlist -- module`"""
    fromlist, level, function = pop(frame), pop(frame), frame.fast[FUNCTION]
    importer = optional_item(function.__builtins__, "__import__")
    if importer is NULL:
        raise ImportError("__import__ not found")
    push(frame, importer(name, function.__globals__, frame.fast[NAMESPACE], fromlist, level))


def _namespace(namespace: MutableMapping[str, object] | None) -> MutableMapping[str, object]:
    if namespace is None:
        raise SystemError("no locals found")
    return namespace


def LOAD_LOCALS(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    push(frame, _namespace(frame.fast[NAMESPACE]))


def LOAD_NAME(tstate: ThreadState, frame: Frame, name: str) -> None:
    value = optional_item(_namespace(frame.fast[NAMESPACE]), name)
    if value is NULL:
        value = dict.get(frame.fast[FUNCTION].__globals__, name, NULL)
    push(frame, _builtin(frame.f_funcobj, name) if value is NULL else value)


def STORE_NAME(tstate: ThreadState, frame: Frame, name: str) -> None:
    _namespace(frame.fast[NAMESPACE])[name] = pop(frame)


def DELETE_NAME(tstate: ThreadState, frame: Frame, name: str) -> None:
    if not _deleted(_namespace(frame.fast[NAMESPACE]), name):
        raise _undefined(name)


def _deleted(namespace: MutableMapping[str, object], name: str) -> bool:
    try:
        del namespace[name]
    except Exception:
        return False
    return True


def SETUP_ANNOTATIONS(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    if optional_item(_namespace(frame.fast[NAMESPACE]), "__annotations__") is NULL:
        frame.fast[NAMESPACE]["__annotations__"] = {}
