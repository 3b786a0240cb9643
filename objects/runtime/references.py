"""Counting references, and the other calls that only a memory manager needs.

Here the host counts, so most of these do nothing. A reference is dropped by `del`, which frees the
object at the same moment as in the C. In Go they are `objects/references.go`, where they do nothing
until a port says otherwise.

An error is one reference to its exception. Whoever holds it must return it, drop it, or pass it to
a function that steals it. None, True and False are immortal, and need no counting.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from internal.host.frames import NAMESPACE
from internal.host.memory import Subscript, uninterrupted
from objects.runtime.frames import remember_generator
from objects.runtime.values import NULL, Borrowed, New, Stolen

if TYPE_CHECKING:
    from objects.frame import Frame, ThreadState
    from objects.structs import PyGenObject

type Visitor = Callable[[object], None]

_NEW: Subscript[type, Any] = uninterrupted(object.__new__)


def Py_INCREF(o: object) -> None:
    """Take a reference."""


def Py_NewRef[T](o: T) -> New[T]:
    """Take a reference, and give the object."""
    return o


# The C has a second form of each, which accepts NULL.
Py_XINCREF = Py_INCREF
Py_XNewRef = Py_NewRef


def Py_CLEAR(o: Stolen[object]) -> Any:  # Any: None, which mypy will not let a caller assign
    """Drop a field's reference and leave it empty. Write `x.field = Py_CLEAR(x.field)`."""


def Py_XSETREF[T](old: Stolen[object], new: Stolen[T]) -> New[T]:
    """Store a reference, and then drop the one that it replaces. Write `x = Py_XSETREF(x, new)`."""
    return new


def Py_VISIT(o: object, visit: Visitor) -> None:
    """Show the cycle collector one reference, if there is one. None is in no cycle."""
    if o is not NULL and o is not None:
        visit(o)


def PyObject_GC_New[T](cls: type[T]) -> New[T]:
    """An object whose fields are still to be set. A program that calls the class is refused."""
    made: T = _NEW[cls]
    return made


def PyObject_GC_Del(o: object) -> None:
    """Free the memory of an object that has dropped all that it held."""


def PyExceptionInstance_Class(exc: object) -> Borrowed[object]:
    """An exception's class."""
    return type(exc)


def _PyFrame_Traverse(frame: Frame, visit: Visitor) -> None:
    """Visit a frame's frame object, function and code, and then its variables and its stack."""
    for o in frame.frame_obj, frame.fast[NAMESPACE], frame.f_funcobj, frame.f_executable:
        Py_VISIT(o, visit)
    for cell in frame.fast[:NAMESPACE]:
        try:
            Py_VISIT(cell.cell_contents, visit)
        except ValueError:  # The variable is not set.
            pass
    for o in frame.stack:
        Py_VISIT(o, visit)


def _PyThreadState_PopFrame(tstate: ThreadState, frame: Frame) -> None:
    """Free the memory of an ordinary call's frame, which has been cleared."""


def link_frame_object(frame_obj: object, gen: PyGenObject) -> None:
    """Tell a frame object its generator, for `f_generator` and `clear()`. The link is weak."""
    remember_generator(gen.gi_iframe, gen)
