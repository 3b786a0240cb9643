"""Calls through a type's slots, with errors as values. Not part of genobject.c."""

from collections.abc import Iterator
from types import FunctionType
from typing import TypeGuard

from internal.host.slots import ITERNEXT
from internal.host.typeslots import bind, lookup
from objects.errors import NULL, Result


def PyIter_Check(o: object) -> TypeGuard[Iterator[object]]:
    return lookup(type(o), "__next__") is not NULL


def tp_iternext(o: Iterator[object]) -> Result:
    """An iterator's next value. One that is written in C may end with NULL and no error."""
    if (ours := ITERNEXT.get(id(lookup(type(o), "__next__")))) is not None:
        return ours(o)
    try:
        return next(o), None
    except BaseException as err:
        made_up_by_next = type(err) is StopIteration and not err.args and not err.__traceback__
        return (NULL, None) if made_up_by_next else (None, err)


def call_slot(method: object, o: object) -> Result:
    """Call a special method that was looked up on the type of `o`."""
    try:
        return method(o) if type(method) is FunctionType else bind(method, o)(), None
    except BaseException as err:
        return None, err


def PyObject_CallMethodOneArg(o: object, name: str, arg: object) -> Result:
    try:
        return getattr(o, name)(arg), None
    except BaseException as err:
        return None, err
