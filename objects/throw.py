"""Throwing into a generator (PEP 342), and through it to its delegate (PEP 380)."""

from objects import vm_hooks as vm
from objects.close import GeneratorExit, _PyGen_yf
from objects.frame import FRAME_EXECUTING
from objects.genobject import PyGenObject
from objects.macros import PyExceptionClass_Check, _PyArg_CheckPositional
from objects.runtime import (
    NO_FRAME,
    NULL,
    PyCoro_CheckExact,
    PyErr_GivenExceptionMatches,
    PyErr_NormalizeException,
    PyErr_SetString,
    PyExc_BaseException,
    PyExc_DeprecationWarning,
    PyExc_TypeError,
    PyException_GetTraceback,
    PyGen_CheckExact,
    PyObject_CallFunctionObjArgs,
    PyObject_GetOptionalAttr,
    PyObject_TypeCheck,
    PyTraceBack_Type,
    Result,
    _PyErr_WarnFormat,
    _PyThreadState_GET,
    tp_name,
)
from objects.send import gen_send_ex


# CPython: Objects/genobject.c:466 _gen_throw
def _gen_throw(
    gen: PyGenObject, close_on_genexit: bool, typ: object, val: object, tb: object
) -> Result:
    """Give an exception to the innermost delegate, and resume with whatever comes back out.

    The arguments travel down as they were given. Only the generator that raises them checks them.
    """
    yf = _PyGen_yf(gen)  # C:469

    if yf is not NULL:  # C:471
        frame = gen.gi_iframe  # C:472
        # GeneratorExit closes a delegate rather than being thrown into it (PEP 380). Awaiting
        # aclose() or athrow() passes False, since what is being awaited may need to await again.
        # The throw() and close() of those awaitables pass True.
        if PyErr_GivenExceptionMatches(typ, GeneratorExit) and close_on_genexit:  # C:475-476
            state = gen.gi_frame_state  # C:482
            gen.gi_frame_state = FRAME_EXECUTING  # C:483
            err = vm.GenClose(yf)  # C:484
            gen.gi_frame_state = state  # C:485
            del yf  # C:486
            if err is not None:  # C:487
                return gen_send_ex(gen, None, err, False)  # C:488
            return throw_here(gen, typ, val, tb)  # C:489
        tstate = _PyThreadState_GET()  # C:491
        if PyGen_CheckExact(yf) or PyCoro_CheckExact(yf):  # C:493
            # The frame does not run, but goes on the stack, so that the delegate sees its caller
            # (bpo-29590).
            prev = tstate.current_frame  # C:499
            frame.previous = prev  # C:500
            tstate.current_frame = frame  # C:501
            frame.generator = gen  # ours: see the field
            state = gen.gi_frame_state  # C:504
            gen.gi_frame_state = FRAME_EXECUTING  # C:505
            ret, err = _gen_throw(yf, close_on_genexit, typ, val, tb)  # C:506-507
            gen.gi_frame_state = state  # C:508
            tstate.current_frame = prev  # C:509
            frame.previous = NO_FRAME  # C:510
            frame.generator = None  # ours: see the field
        else:
            meth, err = PyObject_GetOptionalAttr(yf, "throw")  # C:514
            if err is not None:  # C:514
                # The generator stays suspended, and never sees either exception.
                return None, err  # C:516
            # A plain iterator has no `throw`, so the exception is raised at the `yield from`.
            if meth is NULL:  # C:518
                del yf  # C:519
                return throw_here(gen, typ, val, tb)  # C:520

            # A hand-written delegate sees its caller too (gh-126091).
            prev = tstate.current_frame  # C:523
            frame.previous = prev  # C:524
            tstate.current_frame = frame  # C:525
            frame.generator = gen  # ours: see the field
            state = gen.gi_frame_state  # C:526
            gen.gi_frame_state = FRAME_EXECUTING  # C:527
            # The arguments end at the first NULL, so it gets as many as throw() did.
            ret, err = PyObject_CallFunctionObjArgs(meth, typ, val, tb)  # C:528
            gen.gi_frame_state = state  # C:529
            tstate.current_frame = prev  # C:530
            frame.previous = NO_FRAME  # C:531
            frame.generator = None  # ours: see the field
            del meth  # C:532
        del yf  # C:534
        if err is not None:  # C:535
            # This includes the delegate's StopIteration: CLEANUP_THROW takes its value.
            ret, err = gen_send_ex(gen, None, err, False)  # C:536
        # If the delegate yielded, its value goes straight out, and this frame has not run.
        return ret, err  # C:538

    return throw_here(gen, typ, val, tb)  # ours: the C falls through to the label


# CPython: Objects/genobject.c:541 _gen_throw
def throw_here(gen: PyGenObject, typ: object, val: object, tb: object) -> Result:
    """Make one exception of throw()'s arguments, and raise it where the generator stands."""
    if tb is None:  # C:544
        tb = NULL  # C:545
    elif tb is not NULL and not PyObject_TypeCheck(tb, PyTraceBack_Type):  # C:547
        msg = "throw() third argument must be a traceback object"  # C:549
        return None, PyErr_SetString(PyExc_TypeError, msg)  # C:548-550

    if PyExceptionClass_Check(typ):  # C:557
        # If calling the class fails, that failure is what gets thrown.
        val, tb = PyErr_NormalizeException(typ, val, tb)  # C:558
    elif PyObject_TypeCheck(typ, PyExc_BaseException):  # C:560
        if val is not NULL and val is not None:  # C:562
            msg = "instance exception may not have a separate value"  # C:564
            return failed_throw(PyErr_SetString(PyExc_TypeError, msg))  # C:563-565
        val = typ  # C:569-570
        # An exception that was caught elsewhere keeps the traceback that it has (bpo-13188).
        if tb is NULL:  # C:572
            tb = PyException_GetTraceback(val)  # C:574
    else:
        msg = "exceptions must be classes or instances deriving from BaseException"  # C:580-581
        msg = f"{msg}, not {tp_name(typ, 0)}"  # C:581-582
        return failed_throw(PyErr_SetString(PyExc_TypeError, msg))  # C:579-583

    err = vm.SetException(val, tb)  # C:586
    return gen_send_ex(gen, None, err, False)  # C:587


# CPython: Objects/genobject.c:589 _gen_throw
def failed_throw(err: BaseException) -> Result:
    """Give the error for bad arguments back to the caller. The generator has not been touched."""
    return None, err  # C:594


# CPython: Objects/genobject.c:599 gen_throw
def GeneratorThrow(gen: PyGenObject, *args: object) -> Result:
    """`gen.throw(*args)`: give the next value, or the exception."""
    nargs = len(args)  # ours: a parameter in the C
    tb: object = NULL  # C:603
    val: object = NULL  # C:604

    if (err := _PyArg_CheckPositional("throw", nargs)) is not None:  # C:606
        return None, err  # C:607
    if nargs > 1:  # C:609
        msg = (  # C:611-612
            "the (type, exc, tb) signature of throw() is deprecated, "
            "use the single-arg signature instead."
        )
        # Deprecated since 3.12 (gh-96348). A filter can turn the warning into an error.
        if (err := _PyErr_WarnFormat(NULL, PyExc_DeprecationWarning, msg)) is not None:  # C:610-613
            return None, err  # C:614
    typ = args[0]  # C:617
    if nargs == 3:  # C:618
        val = args[1]  # C:619
        tb = args[2]  # C:620
    elif nargs == 2:  # C:622
        val = args[1]  # C:623
    return _gen_throw(gen, True, typ, val, tb)  # C:625
