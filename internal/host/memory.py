"""The few fields of the host's C structs that no API exposes.

Each layout is compared with values known by other means, on import, before anything is written.
"""

import sys
from _ctypes import PyObj_FromPtr
from collections.abc import Callable
from ctypes import PYFUNCTYPE, Structure, c_char, c_int, c_void_p, py_object, pythonapi, sizeof
from gc import get_referents
from operator import attrgetter
from types import CodeType, FrameType, FunctionType

from internal.host.support import UnsupportedHostError

WORD = sizeof(c_void_p)
_REF_TAG = 1  # set in a frame's reference when it is borrowed or immortal
_HEADER = object.__basicsize__

_memory = memoryview((c_char * (sys.maxsize // WORD * WORD)).from_address(0)).cast("B")
WORDS = _memory.cast("P")
"""The address space, indexed by address // WORD. Far quicker than a ctypes struct."""


def _pointers(names: str) -> list[tuple[str, type[c_void_p]]]:
    return [(name, c_void_p) for name in names.split()]


def _ints(names: str) -> list[tuple[str, type[c_int]]]:
    return [(name, c_int) for name in names.split()]


class ThreadState(Structure):
    _fields_ = (
        *_pointers("prev next interp eval_breaker"),
        *_ints("status holds_gil whence state py_recursion_remaining py_recursion_limit"),
    )


class InterpreterFrame(Structure):
    _fields_ = _pointers(
        "f_executable previous f_funcobj f_globals f_builtins f_locals frame_obj instr_ptr "
        "stackpointer"
    )


_F_BACK, _F_FRAME = _HEADER // WORD, _HEADER // WORD + 1  # in a frame object
_F_FUNCOBJ = InterpreterFrame.f_funcobj.offset // WORD
_FUNC_BUILTINS = _HEADER // WORD + 1  # in a function, after func_globals
_FUNC_VERSION = FunctionType.__basicsize__ - WORD  # its last field
_CO_FIRSTTRACEABLE = CodeType.__weakrefoffset__ + 6 * WORD
_CO_CODE = CodeType.__basicsize__

_current_thread = PYFUNCTYPE(c_void_p)(("PyThreadState_Get", pythonapi))
_incref = PYFUNCTYPE(None, py_object)(("Py_IncRef", pythonapi))
_decref = PYFUNCTYPE(None, c_void_p)(("Py_DecRef", pythonapi))

untrack: Callable[[object], None] = PYFUNCTYPE(None, py_object)(("PyObject_GC_UnTrack", pythonapi))
"""Take an object that is in no cycle out of `gc.get_objects()`."""


def int_at(address: int) -> memoryview:
    """A writable view of the C int at an address, as its item 0."""
    return _memory[address : address + sizeof(c_int)].cast("i")


def thread_state_address() -> int:
    return int(_current_thread())


def interpreter_frame(frame: FrameType) -> InterpreterFrame:
    return InterpreterFrame.from_address(WORDS[id(frame) // WORD + _F_FRAME])


def function_of(frame: FrameType) -> FunctionType:
    """The function whose call made a frame."""
    fields = WORDS[id(frame) // WORD + _F_FRAME] // WORD
    function: FunctionType = PyObj_FromPtr(WORDS[fields + _F_FUNCOBJ] & ~_REF_TAG)
    return function


def instruction_address(code: CodeType, offset: int) -> int:
    return id(code) + _CO_CODE + offset


def first_traceable(code: CodeType) -> memoryview:
    """The index of a code object's first RESUME. A frame that is short of it is not shown."""
    return int_at(id(code) + _CO_FIRSTTRACEABLE)


get_builtins: Callable[[FunctionType], object] = attrgetter("__builtins__")  # not in typeshed


def set_builtins(function: FunctionType, namespace: dict[str, object]) -> None:
    """Assign a function's read-only `__builtins__`."""
    _replace(id(function) // WORD + _FUNC_BUILTINS, namespace)


def set_equivalent_code(function: FunctionType, code: CodeType) -> None:
    """Assign `__code__` but keep the function's version, without which no call to it is quick."""
    version = _version_of(function)
    kept = version[0]
    function.__code__ = code
    version[0] = kept


def _version_of(function: object) -> memoryview:
    return int_at(id(function) + _FUNC_VERSION)


def set_back(frame: FrameType, back: FrameType) -> None:
    """Assign the read-only `f_back` of a frame that has finished. A running one has none stored."""
    if WORDS[id(frame) // WORD + _F_BACK]:
        _replace(id(frame) // WORD + _F_BACK, back)


def push(frame: InterpreterFrame, value: object) -> None:
    """Push onto the value stack of a frame that is not running."""
    _incref(value)
    WORDS[frame.stackpointer // WORD] = id(value)
    frame.stackpointer += WORD


def replace_in_type(cls: type, name: str, value: object) -> None:
    """Replace an attribute of a built-in type, for good."""
    _incref(value)  # the type outlasts everything that freeing the value would need
    (namespace,) = get_referents(vars(cls))
    namespace[name] = value
    sys._clear_internal_caches()


def _replace(field: int, value: object) -> None:
    _incref(value)
    replaced, WORDS[field] = WORDS[field], id(value)
    _decref(replaced)


def _layouts_match() -> bool:
    versioned, changed = lambda: None, lambda: None
    changed.__code__ = changed.__code__.replace()
    frame = sys._getframe()
    code = frame.f_code
    fields = interpreter_frame(frame)
    return (
        ThreadState.from_address(thread_state_address()).py_recursion_limit
        == sys.getrecursionlimit()
        and fields.f_executable & ~_REF_TAG == id(code)
        and fields.f_funcobj & ~_REF_TAG == id(_layouts_match)
        and fields.frame_obj == id(frame)
        and 0 < fields.instr_ptr - instruction_address(code, 0) < len(code.co_code)
        and WORDS[id(_layouts_match) // WORD + _FUNC_BUILTINS] == id(frame.f_builtins)
        # The cell for `code` puts RESUME second, both here and in the lambda.
        and (first_traceable(code)[0], first_traceable((lambda: code).__code__)[0]) == (1, 1)
        and _version_of(changed)[0] == 1 != _version_of(versioned)[0]
        and first_traceable(int_at.__code__)[0] == 0
    )


if not _layouts_match():
    raise UnsupportedHostError("a build whose internal structs are laid out differently")
