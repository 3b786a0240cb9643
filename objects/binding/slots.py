"""Python-facing slots for mirrored functions.

A mirrored function returns `(value, err)`, as Go does. A slot checks its arguments with the host's
wording, notes the guest's depth, calls the function, and raises the error.
"""

from collections.abc import Callable
from typing import Any

from internal.host.exceptions import reraise
from internal.host.hiding import HIDES_MIRROR
from internal.host.lifetime import LAST_REFERENCE, REFCOUNT
from internal.host.stack import is_called_from_c, with_anchor
from internal.host.thread import LIMIT, REMAINING, ROOM
from objects.async_gen_asend import async_gen_asend_dealloc
from objects.frame import ThreadState
from objects.generator import gen_dealloc
from objects.runtime import NO_FRAME, NULL, Result
from objects.runtime.thread import _PyThreadState_GET
from objects.structs import AWAITABLE_STATE_CLOSED, FRAME_CLEARED, FRAME_SUSPENDED_YIELD_FROM
from objects.typeobject import PyGetSetDef, PyMemberDef

type Method = Callable[..., object]

is_traced = False
"""Whether something is recording the mirror's lines. `vm.interpreter.program.watch` sets it."""


def _refuse(method: Method, expected: str, given: int, keywords: bool) -> TypeError:
    problem = "no keyword arguments" if keywords else f"{expected} ({given} given)"
    return TypeError(f"{method.__qualname__}() takes {problem}")


def _call[R](function: Callable[..., R], self: object, *args: object) -> R:
    """Call into the mirror from a slot, with ample room."""
    tstate = _PyThreadState_GET()
    entry = tstate.enter()
    tstate.depth -= 1  # the slot's own frame
    try:
        return function(self, *args)
    finally:
        tstate.leave(entry)


def throwing(function: Callable[..., Result]) -> Callable[..., Result]:
    """A function that may throw down a chain, with an anchor for the frames that it passes.

    Each of those frames is resumed in turn. Without this, each turn would put all the frames
    beneath it on the host's stack afresh, which takes quadratic time.
    """

    def anchored(*args: object) -> Result:
        return with_anchor(_PyThreadState_GET(), _throw, function, args)

    return anchored


def _throw(
    tstate: ThreadState,
    anchor: int,
    outer_anchor: int,
    function: Callable[..., Result],
    args: tuple[object, ...],
) -> Result:
    tstate.throw_anchor, outer = anchor, tstate.current_frame
    try:
        return function(*args)
    finally:
        # If memory ran out in the mirror's own code, it has left the frames that it was passing.
        while (frame := tstate.current_frame) is not outer:
            tstate.current_frame, frame.previous = frame.previous, NO_FRAME
            if frame.generator is not None:
                frame.generator.gi_frame_state = FRAME_SUSPENDED_YIELD_FROM
                frame.generator = None


def unary[T](function: Callable[[T], Result]) -> Method:
    """A special method. `__next__` may end the iteration with NULL and no error."""

    def method(self: T, /) -> object:
        tstate = _PyThreadState_GET()
        remaining, limit = tstate.counts[REMAINING], tstate.counts[LIMIT]
        if ROOM < remaining <= limit:  # these do not recurse, so that is room enough
            outer, tstate.depth = tstate.depth, limit - remaining - 1
            value, err = function(self)
            tstate.depth = outer
        else:
            value, err = _call(function, self)
        if err is not None:
            reraise(err)
        if value is NULL:
            raise StopIteration
        return value

    return method


def meth_o[T](function: Callable[[T, object], Result]) -> Method:
    """A method that takes one argument."""

    def method(self: T, /, *args: object, **keywords: object) -> object:
        if keywords or len(args) != 1:
            raise _refuse(method, "exactly one argument", len(args), bool(keywords))
        tstate = _PyThreadState_GET()
        remaining, limit = tstate.counts[REMAINING], tstate.counts[LIMIT]
        if ROOM < remaining <= limit:
            outer, tstate.depth = tstate.depth, limit - remaining - 1
            value, err = function(self, args[0])
            tstate.depth = outer
        else:
            value, err = _call(function, self, args[0])
        return value if err is None else reraise(err)

    return method


def with_arguments(function: Callable[..., Result], takes_any: bool) -> Method:
    """A method that takes no arguments, or one that counts its positional arguments itself."""

    def method(self: object, /, *args: object, **keywords: object) -> object:
        if keywords or (args and not takes_any):
            raise _refuse(method, "no arguments", len(args), bool(keywords))
        value, err = _call(function, self, *args)
        return value if err is None else reraise(err)

    return method


def destructor(dealloc: Method, finalize: Method) -> Method:
    """`__del__`, which is all that the host tells a class of either event.

    It is `tp_dealloc` if the last reference has gone, and `tp_finalize` if the collector or the
    program calls it. Once a generator or an `asend()` has finished, `tp_finalize` does nothing and
    `tp_dealloc` only what the host does next for any object. So they are then called only if
    someone may be following the mirror's lines.
    """
    is_generator, is_asend = dealloc is gen_dealloc, dealloc is async_gen_asend_dealloc

    def method(self: Any, /) -> None:  # Any: those two flags say what it is
        try:
            if is_generator:
                has_finished = self.gi_frame_state is FRAME_CLEARED
            else:
                has_finished = is_asend and self.ags_state is AWAITABLE_STATE_CLOSED
        except AttributeError:  # It was interrupted before it had all its fields.
            return
        if has_finished and HIDES_MIRROR and not is_traced:
            return
        tstate = _PyThreadState_GET()
        lent = 0 if tstate.counts[REMAINING] > ROOM else 2  # in C it works at the very limit
        if lent:
            tstate.counts[REMAINING] += lent
        try:
            is_last = REFCOUNT[self] <= LAST_REFERENCE and is_called_from_c(tstate)
            function = dealloc if is_last else finalize
            if lent or (is_generator and not has_finished):  # it may have to be resumed
                _call(function, self)
            else:
                function(self)
        except AttributeError as error:
            if error.obj is not self:  # otherwise it lacks a later field
                raise
        finally:
            if lent:
                tstate.counts[REMAINING] -= lent

    return method


def getset[T](row: PyGetSetDef[T]) -> property:
    """An attribute with a getter, and perhaps a setter that is given NULL to delete it."""

    def get(self: T) -> object:
        value, err = row.get(self)
        return value if err is None else reraise(err)

    def set(self: T, value: object = NULL) -> None:
        if row.set is None:
            kind = type(self).__name__
            raise AttributeError(f"attribute '{row.name}' of '{kind}' objects is not writable")
        if (err := row.set(self, value)) is not None:
            reraise(err)

    return property(get, set, set)


def member[T](row: PyMemberDef[T]) -> property:
    """A field that can only be read."""

    def refuse(self: T, value: object = NULL) -> None:
        raise AttributeError("readonly attribute")

    return property(lambda self: row.get(self), refuse, refuse)
