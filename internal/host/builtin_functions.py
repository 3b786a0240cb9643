"""Replaces one of the host's built-in functions with another, which calls a function of ours.

A Python function would not do: it binds when it is a class attribute, and `inspect` and profilers
can tell. A built-in function calls its C function with `(self, args, keywords)`, and those are also
the parameters of `PyObject_Call`. So we make one of that, whose `self` is callable.
"""

from collections.abc import Callable
from ctypes import (
    POINTER,
    PYFUNCTYPE,
    Structure,
    c_char_p,
    c_int,
    c_void_p,
    cast,
    py_object,
    pythonapi,
)
from types import ModuleType
from typing import Any

from internal.host.memory import incref

_METH_VARARGS_KEYWORDS = 3


class _MethodDef(Structure):
    """`PyMethodDef`, which is part of the stable ABI."""

    _fields_ = (("name", c_char_p), ("meth", c_void_p), ("flags", c_int), ("doc", c_char_p))


_call = cast(pythonapi.PyObject_Call, c_void_p)
_new_function = PYFUNCTYPE(py_object, POINTER(_MethodDef), py_object, py_object)(
    ("PyCFunction_NewEx", pythonapi)
)


def replace_builtin(original: Any, function: Callable[..., object]) -> None:  # Any: a built-in
    name, module = original.__name__, original.__module__
    doc = f"{name}{original.__text_signature__}\n--\n\n{original.__doc__ or ''}"
    definition = _MethodDef(name.encode(), _call, _METH_VARARGS_KEYWORDS, doc.encode())
    # With a module for its `self`, it is shown and pickled as a function, not as a method.
    owner = type("module", (ModuleType,), {"__call__": staticmethod(function)})(module)
    made = _new_function(definition, owner, module)
    incref((definition, made))  # the function does not keep its definition alive
    vars(original.__self__)[name] = made
