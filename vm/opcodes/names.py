"""Imports, and the namespace of top-level code. That runs here when it has a top-level `await`."""

from collections.abc import Mapping, MutableMapping
from typing import Any

from objects.errors import NULL
from objects.frame import Frame


def optional_item(namespace: Mapping[str, object], name: str) -> Any:  # Any: a guest's value
    try:
        return namespace[name]
    except KeyError:
        return NULL


def _locals(frame: Frame) -> MutableMapping[str, object]:
    if frame.f_locals is None:
        raise SystemError("no locals found")
    return frame.f_locals


def _undefined(name: str) -> NameError:
    return NameError(f"name '{name:.200}' is not defined", name=name)


def LOAD_LOCALS(frame: Frame, oparg: int) -> None:
    frame.localsplus.append(_locals(frame))


def LOAD_NAME(frame: Frame, name: str) -> None:
    value = optional_item(_locals(frame), name)
    if value is NULL:
        value = dict.get(frame.f_funcobj.__globals__, name, NULL)
    if value is NULL:
        value = optional_item(frame.f_funcobj.__builtins__, name)
    if value is NULL:
        raise _undefined(name)
    frame.localsplus.append(value)


def STORE_NAME(frame: Frame, name: str) -> None:
    _locals(frame)[name] = frame.localsplus.pop()


def DELETE_NAME(frame: Frame, name: str) -> None:
    try:
        del _locals(frame)[name]
        return
    except Exception:
        pass
    raise _undefined(name)


def SETUP_ANNOTATIONS(frame: Frame, oparg: int) -> None:
    if optional_item(_locals(frame), "__annotations__") is NULL:
        _locals(frame)["__annotations__"] = {}


def IMPORT_NAME(frame: Frame, name: str) -> None:
    stack, function = frame.localsplus, frame.f_funcobj
    fromlist, level = stack.pop(), stack.pop()
    importer = optional_item(function.__builtins__, "__import__")
    if importer is NULL:
        raise ImportError("__import__ not found")
    stack.append(importer(name, function.__globals__, frame.f_locals, fromlist, level))
