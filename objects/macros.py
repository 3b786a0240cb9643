"""The constants of CPython's headers, and small functions that need only the runtime."""

from objects.runtime import (
    Error,
    New,
    Py_NewRef,
    PyErr_GetRaisedException,
    PyErr_GivenExceptionMatches,
    PyErr_SetString,
    PyExc_BaseException,
    PyExc_TypeError,
    PyObject_TypeCheck,
    PyType_Type,
    Result,
    has_slot,
)

# CPython: Include/cpython/code.h:123 CO_GENERATOR
CO_GENERATOR = 0x20
# CPython: Include/cpython/code.h:127 CO_COROUTINE
CO_COROUTINE = 0x80
# CPython: Include/cpython/code.h:128 CO_ITERABLE_COROUTINE
CO_ITERABLE_COROUTINE = 0x100
"""Set by `types.coroutine`, on a generator that may be awaited and may await (PEP 492)."""
# CPython: Include/cpython/code.h:129 CO_ASYNC_GENERATOR
CO_ASYNC_GENERATOR = 0x200

# CPython: Include/internal/pycore_opcode_utils.h:79 RESUME_AT_FUNC_START
RESUME_AT_FUNC_START = 0
# CPython: Include/internal/pycore_opcode_utils.h:80 RESUME_AFTER_YIELD
RESUME_AFTER_YIELD = 1
# CPython: Include/internal/pycore_opcode_utils.h:81 RESUME_AFTER_YIELD_FROM
RESUME_AFTER_YIELD_FROM = 2
# CPython: Include/internal/pycore_opcode_utils.h:82 RESUME_AFTER_AWAIT
RESUME_AFTER_AWAIT = 3
# CPython: Include/internal/pycore_opcode_utils.h:84 RESUME_OPARG_LOCATION_MASK
RESUME_OPARG_LOCATION_MASK = 0x3
"""The part of RESUME's argument that holds one of the four values above."""
# CPython: Include/internal/pycore_opcode_utils.h:85 RESUME_OPARG_DEPTH1_MASK
RESUME_OPARG_DEPTH1_MASK = 0x4
"""Set when the only handler around a yield is the one that the compiler adds for PEP 479."""

# ours: names the slot behind `await`, for `has_slot` and `call_slot`
SLOT_AM_AWAIT = "am_await"
# ours: names the slot behind `__aiter__`
SLOT_AM_AITER = "am_aiter"
# ours: names the slot behind `__anext__`
SLOT_AM_ANEXT = "am_anext"
# ours: names the slot behind `__iter__`
SLOT_TP_ITER = "tp_iter"
# ours: names the slot behind `__next__`
SLOT_TP_ITERNEXT = "tp_iternext"
# ours: names an opcode, as `_Py_GetBaseCodeUnit` gives it
OP_RESUME = "RESUME"


# ours: the C's function of this name asks about the error that is pending on the thread
def PyErr_ExceptionMatches(err: Error, exc: object) -> bool:
    """Whether there is an error, and `except exc` would catch it."""
    return err is not None and PyErr_GivenExceptionMatches(PyErr_GetRaisedException(err), exc)


# ours: a macro of the C's
def PyExceptionClass_Check(o: object) -> bool:
    """Whether this is BaseException or a subclass of it."""
    return PyObject_TypeCheck(o, PyType_Type) and PyErr_GivenExceptionMatches(
        o, PyExc_BaseException
    )


# ours: a one-line function of the C's
def PyIter_Check(o: object) -> bool:
    """Whether the object's type has `__next__`."""
    return has_slot(o, SLOT_TP_ITERNEXT)


# ours: a one-line function of the C's
def PyObject_SelfIter[T](o: T) -> Result:
    """`__iter__` or the like, for an object that is its own iterator."""
    return Py_NewRef(o), None


# ours: a one-line function of the C's
def PyBool_FromLong(v: bool) -> New[object]:
    """True or False, as an object."""
    if v:
        return True
    return False


# ours: the C's function of this name, for the one range of counts that is needed here
def _PyArg_CheckPositional(name: str, nargs: int) -> Error:
    """Refuse a call that does not have from one to three arguments."""
    if nargs < 1:
        return PyErr_SetString(PyExc_TypeError, f"{name} expected at least 1 argument, got {nargs}")
    if nargs > 3:
        return PyErr_SetString(PyExc_TypeError, f"{name} expected at most 3 arguments, got {nargs}")
    return None
