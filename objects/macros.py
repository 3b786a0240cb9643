"""Small parts of CPython's API that need nothing more than the runtime."""

from objects.runtime import (
    Error,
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
    return has_slot(o, "tp_iternext")


# ours: a one-line function of the C's
def PyObject_SelfIter[T](o: T) -> Result:
    """`__iter__` or the like, for an object that is its own iterator."""
    return o, None


# ours: a one-line function of the C's
def PyBool_FromLong(v: bool) -> object:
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
