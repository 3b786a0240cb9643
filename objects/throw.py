"""Throwing into a generator (genobject.c:465-626)."""

from _warnings import warn
from types import TracebackType

from internal.host.exceptions import get_traceback
from internal.host.natives import is_native
from internal.host.typeslots import tp_name
from objects.close import _PyGen_yf
from objects.errors import (
    NULL,
    Error,
    GeneratorExit,
    PyErr_ExceptionMatches,
    PyErr_NormalizeException,
    PyErr_SetString,
    PyExceptionClass_Check,
    PyExceptionInstance_Check,
    PyObject_Call,
    PyObject_GetOptionalAttr,
    Result,
    _PyArg_CheckPositional,
)
from objects.frame import FRAME_EXECUTING, FRAME_SUSPENDED_YIELD_FROM
from objects.genobject import PyCoro_CheckExact, PyGen_CheckExact, PyGenObject
from objects.send import gen_send_ex
from objects.vm_protocol import vm


# CPython: Objects/genobject.c:466 _gen_throw
def _gen_throw(
    gen: PyGenObject, close_on_genexit: bool, typ: object, val: object, tb: object
) -> Result:
    """Give an exception to the innermost delegate, and resume with whatever comes back out.

    The arguments travel down as they were given. Only the generator that raises them checks them.
    """
    yf = _PyGen_yf(gen)  # C:469

    if yf is not NULL:  # C:471
        # An async generator's aclose() passes False: its delegate may need to await some more.
        if PyErr_ExceptionMatches(typ, GeneratorExit) and close_on_genexit:  # C:475-476
            state = gen.gi_frame_state  # C:482
            gen.gi_frame_state = FRAME_EXECUTING  # C:483
            err = vm.GenClose(yf)  # C:484
            gen.gi_frame_state = state  # C:485
            del yf  # C:486
            if err is not None:  # C:487
                return gen_send_ex(gen, None, err, False)  # C:488
            return throw_here(gen, typ, val, tb)  # C:489
        if PyGen_CheckExact(yf) or PyCoro_CheckExact(yf):  # C:493
            state = gen.gi_frame_state  # C:504
            gen.gi_frame_state = FRAME_EXECUTING  # C:505
            # CallLinked is lines 499-501 and 509-510: it shows this frame on the stack meanwhile.
            ret, err = vm.CallLinked(  # C:506-507
                gen, _gen_throw, yf, close_on_genexit, typ, val, tb
            )
            gen.gi_frame_state = state  # C:508
        else:
            meth, err = PyObject_GetOptionalAttr(yf, "throw")
            if err is not None:  # C:514
                return None, err  # C:516
            if meth is NULL:  # C:518
                del yf  # C:519
                return throw_here(gen, typ, val, tb)  # C:520

            args = forwarded_arguments(yf, typ, val, tb)
            # The C trusts that the lookup above left the generator suspended. We check.
            if gen.gi_frame_state is not FRAME_SUSPENDED_YIELD_FROM:
                return throw_here(gen, typ, val, tb)
            state = gen.gi_frame_state  # C:526
            gen.gi_frame_state = FRAME_EXECUTING  # C:527
            ret, err = vm.CallLinked(gen, PyObject_Call, meth, *args)  # C:528
            gen.gi_frame_state = state  # C:529
            del meth  # C:532
        del yf  # C:534
        if err is not None:  # C:535
            # This includes the delegate's StopIteration: CLEANUP_THROW takes its value.
            ret, err = gen_send_ex(gen, None, err, False)  # C:536
        return ret, err  # C:538

    return throw_here(gen, typ, val, tb)


# CPython: Objects/genobject.c:541 _gen_throw
def throw_here(gen: PyGenObject, typ: object, val: object, tb: object) -> Result:
    """Make one exception of throw()'s arguments, and raise it where the generator stands."""
    traceback = tb if type(tb) is TracebackType else None
    if tb is None:  # C:544
        tb = NULL  # C:545
    elif tb is not NULL and traceback is None:  # C:547
        msg = "throw() third argument must be a traceback object"
        return None, PyErr_SetString(TypeError, msg)  # C:548-550

    if PyExceptionClass_Check(typ):  # C:557
        # If the class cannot be called, that failure is what gets thrown.
        exc, traceback = PyErr_NormalizeException(typ, val, traceback)  # C:558
    elif PyExceptionInstance_Check(typ):  # C:560
        if val is not NULL and val is not None:  # C:562
            msg = "instance exception may not have a separate value"
            return failed_throw(PyErr_SetString(TypeError, msg))  # C:563-565
        exc = typ  # C:569-570
        if tb is NULL:  # C:572
            traceback = get_traceback(exc)  # C:574
    else:
        msg = "exceptions must be classes or instances deriving from BaseException"
        return failed_throw(PyErr_SetString(TypeError, f"{msg}, not {tp_name(typ)}"))  # C:579-583

    err = vm.SetException(exc, traceback)  # C:586
    return gen_send_ex(gen, None, err, False)  # C:587


# CPython: Objects/genobject.c:589 _gen_throw
def failed_throw(err: BaseException) -> Result:
    """Bad arguments go back to the caller. The generator has not been touched."""
    return None, err  # C:594


# CPython: Objects/genobject.c:599 gen_throw
def GeneratorThrow(gen: PyGenObject, *args: object) -> Result:
    """`gen.throw(*args)`: the next value and None, or None and the exception."""
    tb: object = NULL  # C:603
    val: object = NULL  # C:604

    nargs = len(args)
    if (err := _PyArg_CheckPositional("throw", nargs, 1, 3)) is not None:  # C:606
        return None, err  # C:607
    if nargs > 1:  # C:609
        if (err := warn_of_old_signature("throw")) is not None:  # C:610-613
            return None, err  # C:614
    typ = args[0]  # C:617
    if nargs == 3:  # C:618
        val = args[1]  # C:619
        tb = args[2]  # C:620
    elif nargs == 2:  # C:622
        val = args[1]  # C:623
    return _gen_throw(gen, True, typ, val, tb)  # C:625


def warn_of_old_signature(method: str) -> Error:
    """Issue the DeprecationWarning, which a filter may turn into an error."""
    message = (
        f"the (type, exc, tb) signature of {method}() is deprecated, "
        "use the single-arg signature instead."
    )
    return PyObject_Call(warn, message, DeprecationWarning, 1)[1]


def forwarded_arguments(yf: object, typ: object, val: object, tb: object) -> list[object]:
    """What a delegate's `throw` is called with: as many arguments as were given.

    The C enters a host generator directly. We must call its method, which would repeat the
    deprecation warning, so valid arguments are made into one exception for it.
    """
    given = [arg for arg in (typ, val, tb) if arg is not NULL]
    traceback = tb if type(tb) is TracebackType else None
    if is_native(yf) and len(given) > 1 and (tb is NULL or tb is traceback):
        if PyExceptionClass_Check(typ):
            return [vm.SetException(*PyErr_NormalizeException(typ, val, traceback))]
        if PyExceptionInstance_Check(typ) and val is None:
            return [vm.SetException(typ, traceback or get_traceback(typ))]
    return given
