"""Describes a guest's value without running any of the guest's code.

A description is short, and adds nothing that changes from run to run: no address, and no set's
order. Types are told apart by identity, because even hashing a class can call its metaclass.
"""

from collections.abc import Callable, Sequence
from itertools import islice
from types import BuiltinFunctionType, CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from internal.host.natives import is_native
from objects import NULL, AsyncGenWrappedValue, PyGenObject
from objects.coroutine import CoroWrapper
from objects.structs import AsyncGenASend, AsyncGenAThrow

MOST_CHARACTERS = 60
MOST_ITEMS = 6
MOST_NESTING = 2
MOST_BITS = 192
DRIVERS = (AsyncGenASend, "ags_gen"), (AsyncGenAThrow, "agt_gen"), (CoroWrapper, "cw_coroutine")

type Labeller = Callable[[PyGenObject], str]
"""Gives a generator's name and number, such as `outer#1`."""

_class_name: Callable[[object], str] = vars(type)["__name__"].__get__
_arguments: Callable[[object], tuple[object, ...]] = vars(BaseException)["args"].__get__

plain_text: Callable[[Any], str] = str.__str__
"""A string as an exact `str`. A name may be of a subclass, with methods of its own."""


def class_name(cls: object) -> str:
    return plain_text(_class_name(cls))


def type_name(value: object) -> str:
    return class_name(type(value))


def describe(value: Any, label: Labeller, nesting: int = MOST_NESTING) -> str:  # Any: see `kind`
    kind = type(value)
    if kind is str or kind is bytes:
        return repr(value[:MOST_CHARACTERS]) + "..." * (len(value) > MOST_CHARACTERS)
    if kind is int and value.bit_length() > MOST_BITS:
        return f"<int of {value.bit_length()} bits>"
    if kind is int or kind is bool or kind is float or kind is complex:
        return repr(value)
    if value is None or value is NULL or value is ...:
        return repr(value)
    if kind is range:
        bounds = (value.start, value.stop, value.step)[: 2 if value.step == 1 else 3]
        return f"range({describe_items(bounds, label, 1)})"
    if (gen := generator_behind(value)) is not None:
        return f"<{type_name(value)} {'' if gen is value else 'of '}{label(gen)}>"
    return describe_container(value, label, nesting) or describe_named(value)


def describe_container(value: object, label: Labeller, nesting: int) -> str | None:
    if type(value) is list:
        return f"[{describe_items(value, label, nesting)}]"
    if type(value) is tuple:
        return f"({describe_items(value, label, nesting)}{',' * (len(value) == 1)})"
    if type(value) is dict:
        pairs = [
            f"{describe(key, label, nesting - 1)}: {describe(item, label, nesting - 1)}"
            for key, item in [*islice(value.items(), MOST_ITEMS if nesting else 0)]
        ]
        return "{" + ", ".join(pairs + ["..."] * (len(pairs) < len(value))) + "}"
    if type(value) is set or type(value) is frozenset:
        if not nesting or not 0 < len(value) <= MOST_ITEMS:
            return f"<{type_name(value)} of {len(value)}>"
        members = ", ".join(sorted([describe(item, label, nesting - 1) for item in [*value]]))
        return f"{{{members}}}" if type(value) is set else f"frozenset({{{members}}})"
    if type(value) is CellType:
        return f"<cell {describe_items([cell_value(value)], label, nesting)}>"
    if type(value) is AsyncGenWrappedValue:
        return f"<wrapped {describe_items([value.agw_val], label, nesting)}>"
    if issubclass(type(value), SyntaxError) and len(_arguments(value)) == 2:
        # The second argument is a tuple of positions, which only a traceback makes readable.
        return f"{type_name(value)}({describe_items(_arguments(value)[:1], label, nesting)}, ...)"
    if issubclass(type(value), BaseException):
        return f"{type_name(value)}({describe_items(_arguments(value), label, nesting)})"
    return None


def describe_items(items: Sequence[object], label: Labeller, nesting: int) -> str:
    shown = [describe(item, label, nesting - 1) for item in items[: MOST_ITEMS if nesting else 0]]
    return ", ".join(shown + ["..."] * (len(shown) < len(items)))


def describe_named(value: object) -> str:
    if issubclass(type(value), type):
        return f"<class {class_name(value)}>"
    if type(value) is FunctionType or type(value) is BuiltinFunctionType:
        return f"<function {plain_text(value.__name__)}>"
    if type(value) is MethodType and type(function := value.__func__) is FunctionType:
        return f"<method {plain_text(function.__qualname__)}>"
    if is_native(value):
        return f"<native {type_name(value)} {plain_text(value.__qualname__)}>"
    if type(value) is CodeType:
        return f"<code {plain_text(value.co_name)}>"
    if type(value) is ModuleType and type(name := vars(value).get("__name__")) is str:
        return f"<module {name}>"
    return f"<{type_name(value)} object>"


def cell_value(cell: CellType) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return NULL


def as_generator(value: object) -> PyGenObject | None:
    """The value, if it is one of the mirror's three kinds, and has been given its frame."""
    # `isinstance` would ask the value for its `__class__`.
    is_whole = issubclass(type(value), PyGenObject) and hasattr(value, "gi_iframe")
    return value if is_whole else None  # type: ignore[return-value]  # as `issubclass` has shown


def generator_behind(value: object) -> PyGenObject | None:
    """The generator that a value is, or that it drives."""
    for kind, field in DRIVERS:
        if type(value) is kind:
            return as_generator(getattr(value, field, None))
    return as_generator(value)
