"""The few fields of the host's C structs that no API exposes.

Each layout is compared with values known by other means, on import, before anything is written.
A "word" is an index into `WORDS`: an address divided by the size of a pointer.
"""

import sys
from _ctypes import PyObj_FromPtr
from collections.abc import Callable
from ctypes import PYFUNCTYPE, c_int, c_ssize_t, c_void_p, py_object, pythonapi
from gc import get_referents
from inspect import BufferFlags
from operator import attrgetter
from types import CodeType, FunctionType
from typing import Any, Protocol

from internal.host.support import UnsupportedHostError

WORD = 8
SHIFT = 3
"""`word << SHIFT` is its address. Multiplying would make the host look for signals."""

incref: Callable[[object], None] = PYFUNCTYPE(None, py_object)(("Py_IncRef", pythonapi))
decref: Callable[[int], None] = PYFUNCTYPE(None, c_void_p)(("Py_DecRef", pythonapi))
_untrack = PYFUNCTYPE(None, py_object)(("PyObject_GC_UnTrack", pythonapi))
_view = PYFUNCTYPE(py_object, c_void_p, c_ssize_t, c_int)(("PyMemoryView_FromMemory", pythonapi))


def conceal[T](o: T) -> T:
    """Take an object that is in no cycle out of `gc.get_objects()`, and keep it for ever."""
    incref(o)
    _untrack(o)
    return o


# Concealed, because a program that came upon these could read address 0.
BYTES: memoryview = conceal(_view(0, sys.maxsize // WORD * WORD, BufferFlags.WRITE))
WORDS = conceal(BYTES.cast("q"))

# In a `PyThreadState`, in bytes.
THREAD_INTERPRETER, THREAD_EVAL_BREAKER, THREAD_COUNTS, THREAD_CURRENT_FRAME = 16, 24, 48, 72

# In a frame object, in words.
F_BACK, F_FRAME, F_DATA = 2, 3, 9
# In a `_PyInterpreterFrame`, in words.
EXECUTABLE, PREVIOUS, FUNCOBJ, GLOBALS, BUILTINS, LOCALS, FRAME_OBJ = range(7)
INSTR_PTR, STACKPOINTER, OWNER, LOCALSPLUS = range(7, 11)
OWNER_SHIFT = 16  # the owner is the third byte of its word
REF_TAG = 1  # set in a frame's reference when it is borrowed or immortal

_FUNC_BUILTINS = 3  # in words
_FUNC_VERSION = FunctionType.__basicsize__ - WORD
_CO_FLAGS = 6 * WORD
CO_MONITORING = CodeType.__weakrefoffset__ + 4 * WORD
_CO_FIRSTTRACEABLE = CodeType.__weakrefoffset__ + 6 * WORD
_CO_CODE = CodeType.__basicsize__

_current_thread = PYFUNCTYPE(c_void_p)(("PyThreadState_Get", pythonapi))


class Subscript[A, R](Protocol):
    def __getitem__(self, argument: A, /) -> R: ...


def uninterrupted[A, R](function: Callable[[A], R]) -> Subscript[A, R]:
    """A C function of one argument, to be called with brackets.

    After a call to C, the host runs signal handlers and the collector, and may switch threads.
    After a subscript it does none of these.
    """
    namespace = {"__slots__": (), "__getitem__": staticmethod(function)}
    subscript: Subscript[A, R] = type("Uninterrupted", (), namespace)()
    return subscript


ADDRESS_OF = uninterrupted(id)
# Any: whoever reads an address knows what is there.
OBJECT_AT: Subscript[int, Any] = uninterrupted(PyObj_FromPtr)


def ints_at(address: int, count: int = 1) -> memoryview:
    """A writable view of some C ints. It must not outlive what it points into."""
    return BYTES[address : address + 4 * count].cast("i")


def thread_state_address() -> int:
    return int(_current_thread())


def instruction_address(code: CodeType, index: int) -> int:
    """Where the host keeps a code unit."""
    return id(code) + _CO_CODE + 2 * index


def first_traceable(code: CodeType) -> memoryview:
    """The index of a code object's first RESUME. A frame that is short of it is not shown."""
    return ints_at(id(code) + _CO_FIRSTTRACEABLE)


def code_flags(code: CodeType) -> memoryview:
    return ints_at(id(code) + _CO_FLAGS)


def code_flags_at(reference: int) -> int:
    return WORDS[(reference + _CO_FLAGS) // WORD] & 0xFFFFFFFF


get_builtins: Callable[[FunctionType], object] = attrgetter("__builtins__")  # not in typeshed


def set_builtins(function: FunctionType, namespace: dict[str, object]) -> None:
    """Assign a function's read-only `__builtins__`."""
    word = id(function) // WORD + _FUNC_BUILTINS
    incref(namespace)
    replaced, WORDS[word] = WORDS[word], id(namespace)
    decref(replaced)


def set_equivalent_code(function: FunctionType, code: CodeType) -> None:
    """Assign `__code__` but keep the function's version, without which no call to it is quick."""
    version = _version_of(function)
    kept = version[0]
    function.__code__ = code
    version[0] = kept


def _version_of(function: object) -> memoryview:
    return ints_at(id(function) + _FUNC_VERSION)


def replace_in_type(cls: type, name: str, value: object) -> None:
    """Replace an attribute of a built-in type, for good."""
    incref(value)  # the type outlasts everything that freeing the value would need
    (namespace,) = get_referents(vars(cls))
    namespace[name] = value
    sys._clear_internal_caches()


def _layouts_match() -> bool:
    versioned, changed = lambda: None, lambda: None
    changed.__code__ = changed.__code__.replace()
    frame, thread = sys._getframe(), thread_state_address()
    code = frame.f_code
    at = WORDS[id(frame) // WORD + F_FRAME] // WORD
    return (
        sys.byteorder == "little"
        and type(frame).__basicsize__ == (F_DATA + LOCALSPLUS) * WORD
        and ints_at(thread + THREAD_COUNTS, 2)[1] == sys.getrecursionlimit()
        and WORDS[(thread + THREAD_CURRENT_FRAME) // WORD] == at * WORD
        and WORDS[at + EXECUTABLE] & ~REF_TAG == id(code)
        and WORDS[at + FUNCOBJ] & ~REF_TAG == id(_layouts_match)
        and WORDS[at + FRAME_OBJ] == id(frame)
        and 0 < WORDS[at + INSTR_PTR] - instruction_address(code, 0) < len(code.co_code)
        and WORDS[id(_layouts_match) // WORD + _FUNC_BUILTINS] == id(frame.f_builtins)
        # The cell for `code` puts RESUME second, both here and in the lambda.
        and (first_traceable(code)[0], first_traceable((lambda: code).__code__)[0]) == (1, 1)
        and code_flags(code)[0] == code.co_flags
        and _version_of(changed)[0] == 1 != _version_of(versioned)[0]
        and first_traceable(ints_at.__code__)[0] == 0
    )


if not _layouts_match():
    raise UnsupportedHostError("a build whose internal structs are laid out differently")
