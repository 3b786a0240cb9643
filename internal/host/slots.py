"""Python-facing slots for mirrored functions.

A mirrored function returns `(value, err)`, as Go does. A slot checks its arguments with the host's
wording, calls the function, and raises the error. The mirror raises nowhere else.

`extra_frames` is how many more host frames a slot takes, at each level of a delegation, than a
generator's own does. They are refunded to the guest's recursion limit.
"""

from collections.abc import Callable
from typing import Any, Self, overload

from internal.host.exceptions import reraise
from internal.host.hiding import hide_module
from internal.host.memory import untrack
from internal.host.recursion import depth, uncounted

type Error = BaseException | None
type Result = tuple[object, Error]

# Any: as with a native generator that has no type arguments, the guest decides what comes out.
type Value = Any

_EXTRA_FRAMES = 3
"""The eval loop refunds the frames that `send` takes to reach it. `throw` takes this many more."""
_DEALLOC_FRAMES = 14

ITERNEXT: dict[int, Callable[[Any], Result]] = {}
"""For the id of each of our `__next__` slots, the same call with its error as a value."""


class Null:
    """C's NULL, where None is a value: an unset variable, or an argument left out."""

    def __repr__(self) -> str:
        return "NULL"


NULL = Null()
untrack(NULL)  # in a guest's variable, it would look like no value at all


def _refuse(method: Callable[..., object], expected: str, given: int, keywords: bool) -> TypeError:
    problem = "no keyword arguments" if keywords else f"{expected} ({given} given)"
    return TypeError(f"{method.__qualname__}() takes {problem}")


def meth_o[T](
    function: Callable[[T, object], Result], extra_frames: int = 0
) -> Callable[[T, object], Value]:
    """A method that takes one argument."""

    def method(self: T, /, *args: object, **keywords: object) -> Value:
        if keywords or len(args) != 1:
            raise _refuse(method, "exactly one argument", len(args), bool(keywords))
        if extra_frames:
            value, err = uncounted(extra_frames + 1, function, self, args[0])
        else:
            value, err = function(self, args[0])
        return value if err is None else reraise(err)

    return method


def meth_noargs[T](function: Callable[[T], Result], extra_frames: int = 0) -> Callable[..., Value]:
    """A method that takes no argument."""

    def method(self: T, /, *args: object, **keywords: object) -> Value:
        if keywords or args:
            raise _refuse(method, "no arguments", len(args), bool(keywords))
        value, err = uncounted(_EXTRA_FRAMES + extra_frames, function, self)
        return value if err is None else reraise(err)

    return method


def meth_varargs[T](
    function: Callable[[T, *tuple[object, ...]], Result], extra_frames: int = 0
) -> Callable[..., Value]:
    """A method that counts its own positional arguments."""

    def method(self: T, /, *args: object, **keywords: object) -> Value:
        if keywords:
            raise _refuse(method, "", len(args), True)
        value, err = uncounted(_EXTRA_FRAMES + extra_frames, function, self, *args)
        return value if err is None else reraise(err)

    return method


def unary[T](function: Callable[[T], Result]) -> Callable[[T], Value]:
    """A special method such as `__anext__`."""

    def method(self: T, /) -> Value:
        value, err = uncounted(_EXTRA_FRAMES, function, self)
        return value if err is None else reraise(err)

    return method


def iternext[T](function: Callable[[T], Result], extra_frames: int = 0) -> Callable[[T], Value]:
    """`__next__`, whose function may end the iteration with NULL and no error."""
    call = _refunding(function, extra_frames)

    def method(self: T, /) -> Value:
        value, err = call(self)
        if err is not None:
            reraise(err)
        if value is NULL:
            raise StopIteration
        return value

    ITERNEXT[id(method)] = _refunding(function, extra_frames + 1)  # SEND's way in is one longer
    return method


def _refunding[T](function: Callable[[T], Result], frames: int) -> Callable[[T], Result]:
    def call(self: T) -> Result:
        # This frame also makes the way in as long as that of `send`.
        if not frames:
            return function(self)
        remaining = depth.remaining
        remaining[0] += frames
        try:
            return function(self)
        finally:
            remaining[0] -= frames

    return call


def self_iter[T]() -> Callable[[T], T]:
    """`__iter__` or the like, on an object that is its own iterator."""

    def method(self: T, /) -> T:
        return self

    return method


def plain[T, R](function: Callable[[T], R]) -> Callable[..., R]:
    """A special method that cannot fail."""

    def method(self: T, /) -> R:
        return function(self)

    return method


def destructor[T](function: Callable[[T], None]) -> Callable[[T], None]:
    """`__del__`. Freeing one object can free the next, and in C that takes no recursion depth."""

    def method(self: T, /) -> None:
        remaining = depth.remaining
        remaining[0] += _DEALLOC_FRAMES
        try:
            function(self)
        finally:
            remaining[0] -= _DEALLOC_FRAMES

    return method


class GetSet[T]:
    """An attribute with a getter, and perhaps a setter that is given NULL to delete it."""

    def __init__(
        self, get: Callable[[T], Result], set: Callable[[T, object], Error] | None = None
    ) -> None:
        self._get, self._set = get, set

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: T, owner: type | None = None) -> Value: ...
    def __get__(self, instance: T | None, owner: type | None = None) -> Value:
        if instance is None:
            return self
        value, err = self._get(instance)
        return value if err is None else reraise(err)

    def __set__(self, instance: T, value: object) -> None:
        if self._set is None:
            kind = type(instance).__name__
            raise AttributeError(f"attribute '{self._name}' of '{kind}' objects is not writable")
        if (err := self._set(instance, value)) is not None:
            reraise(err)

    def __delete__(self, instance: T) -> None:
        self.__set__(instance, NULL)


class Member[T](GetSet[T]):
    """A field that can be read directly."""

    def __init__(self, field: str) -> None:
        # Not `super()`, which looks for its class in the nearest frame that is not hidden.
        GetSet.__init__(self, lambda instance: (getattr(instance, field), None))

    def __set__(self, instance: T, value: object) -> None:
        raise AttributeError("readonly attribute")


hide_module(__name__)
