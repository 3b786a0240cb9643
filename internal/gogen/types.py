"""The types that the mirror's annotations stand for."""

from collections.abc import Mapping
from enum import Enum, auto

from attrs import evolve, frozen


class Kind(Enum):
    BASIC = auto()
    OBJECT = auto()
    OR_NULL = auto()
    """An object for which Python's None stands for nil."""
    ERROR = auto()
    STRUCT = auto()
    """Always held by a pointer. The parts are its type arguments."""
    CLASS = auto()
    """One of the classes that share a struct, as a value."""
    ENUM = auto()
    PROTOCOL = auto()
    SLICE = auto()
    OPTIONAL_SLICE = auto()
    """One in which nil is not the same as empty."""
    VARIADIC = auto()
    RESULTS = auto()
    FUNCTION = auto()
    """The parts are its parameters, and then its result."""


@frozen
class Type:
    kind: Kind
    name: str = ""
    """The Go name of a basic type or a type parameter, or the Python name of a class."""
    parts: tuple[Type, ...] = ()

    @property
    def is_object(self) -> bool:
        return self.kind in (Kind.OBJECT, Kind.OR_NULL)

    @property
    def values(self) -> tuple[Type, ...]:
        """What a function with this result returns: nothing, one value or several."""
        return self.parts if self.kind is Kind.RESULTS else (self,)

    def given(self, arguments: Mapping[str, Type]) -> Type:
        """This type, with its type parameters filled in."""
        parts = tuple(part.given(arguments) for part in self.parts)
        return arguments.get(self.name) or evolve(self, parts=parts)


OBJECT = Type(Kind.OBJECT)
OR_NULL = Type(Kind.OR_NULL)
ERROR = Type(Kind.ERROR, "error")
BOOL = Type(Kind.BASIC, "bool")
INT = Type(Kind.BASIC, "int")
STRING = Type(Kind.BASIC, "string")
NOTHING = Type(Kind.RESULTS)

BY_NAME = {
    "object": OBJECT,
    "Any": OBJECT,
    "OrNull": OR_NULL,
    "BaseException": ERROR,
    "bool": BOOL,
    "int": INT,
    "str": STRING,
}
