"""Calls through a type's slots, with errors as values. Not part of genobject.c."""

from types import FunctionType

from internal.host.typeslots import bind, lookup
from objects.errors import NULL, Result


def PyIter_Check(o: object) -> bool:
    return lookup(type(o), "__next__") is not NULL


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
