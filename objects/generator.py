"""Running a generator: send, close and throw (PEP 342), delegation (PEP 380), and finalizing.

This is where genobject.c begins, and coroutines and async generators run on it too. A few functions
have the names that gopy, a Python in Go, gives them, such as `GeneratorClose` for `gen_close`. Two
are in `vm/eval_gen.py`: `gen_send_ex2` is `vm.GenSendEx`, and `gen_close_iter` is `vm.GenClose`.
"""

from objects import vm_hooks as vm
from objects.errors import _PyErr_WarnUnawaitedCoroutine
from objects.frame import Frame, _PyFrame_ClearExceptCode
from objects.macros import (
    CO_COROUTINE,
    OP_RESUME,
    RESUME_OPARG_DEPTH1_MASK,
    PyErr_ExceptionMatches,
    PyExceptionClass_Check,
    _PyArg_CheckPositional,
)
from objects.runtime import (
    NO_FRAME,
    NULL,
    Borrowed,
    Error,
    New,
    Py_CLEAR,
    Py_INCREF,
    Py_NewRef,
    Py_VISIT,
    Py_XINCREF,
    Py_XSETREF,
    PyAsyncGen_CheckExact,
    PyCodeObject,
    PyCoro_CheckExact,
    PyErr_FormatUnraisable,
    PyErr_GetRaisedException,
    PyErr_GivenExceptionMatches,
    PyErr_NormalizeException,
    PyErr_Restore,
    PyErr_SetNone,
    PyErr_SetString,
    PyExc_BaseException,
    PyExc_DeprecationWarning,
    PyExc_GeneratorExit,
    PyExc_RuntimeError,
    PyExc_StopAsyncIteration,
    PyExc_StopIteration,
    PyExc_TypeError,
    PyException_GetTraceback,
    PyExceptionInstance_Class,
    PyGen_CheckExact,
    PyObject_CallFinalizerFromDealloc,
    PyObject_CallFunctionObjArgs,
    PyObject_ClearWeakRefs,
    PyObject_GC_Del,
    PyObject_GetOptionalAttr,
    PyObject_TypeCheck,
    PyStopIteration_New,
    PyStopIteration_Value,
    PyTraceBack_Type,
    Result,
    Stolen,
    Visitor,
    _Py_GetBaseCodeUnit,
    _PyErr_WarnFormat,
    _PyEval_NoToolsForUnwind,
    _PyFrame_StackPeek,
    _PyFrame_Traverse,
    _PyThreadState_GET,
    steal,
    tp_name,
)
from objects.structs import (
    FRAME_CLEARED,
    FRAME_COMPLETED,
    FRAME_CREATED,
    FRAME_EXECUTING,
    FRAME_STATE_FINISHED,
    FRAME_SUSPENDED_YIELD_FROM,
    PyGenObject,
)
from objects.typeobject import PYGEN_RETURN, SendResult

# CPython: Objects/genobject.c:40 NON_INIT_CORO_MSG
NON_INIT_CORO_MSG = "can't send non-None value to a just-started coroutine"
# CPython: Objects/genobject.c:43 ASYNC_GEN_IGNORED_EXIT_MSG
ASYNC_GEN_IGNORED_EXIT_MSG = "async generator ignored GeneratorExit"

# ours: the name that gopy's documentation gives to PyExc_GeneratorExit
GeneratorExit = PyExc_GeneratorExit


# CPython: Objects/genobject.c:48 _PyGen_GetCode
def _PyGen_GetCode(gen: PyGenObject) -> Borrowed[PyCodeObject]:
    """The generator's code, which it has even when finished."""
    return gen.gi_iframe.f_executable  # C:49


# CPython: Objects/genobject.c:61 gen_traverse
def gen_traverse(gen: PyGenObject, visit: Visitor) -> None:
    """Show the cycle collector what a generator holds. `cr_origin` is only strings and numbers.

    No type here has a `tp_clear`. A cycle through a generator is broken by its finalizer.
    """
    Py_VISIT(gen.gi_name, visit)  # C:64
    Py_VISIT(gen.gi_qualname, visit)  # C:65
    if gen.gi_frame_state is not FRAME_CLEARED:  # C:66
        frame = gen.gi_iframe  # C:67
        _PyFrame_Traverse(frame, visit)  # C:70
    else:
        Py_VISIT(gen.gi_iframe.f_executable, visit)  # C:78
    Py_VISIT(gen.gi_exc_state.exc_value, visit)  # C:82


# CPython: Objects/genobject.c:87 _PyGen_Finalize
def Finalize(gen: PyGenObject) -> None:
    """Deal with a generator that is dropped unfinished: close it, warn, or give it to its hook.

    The C saves and restores the pending error around this. Errors that are values need no saving.
    """
    if FRAME_STATE_FINISHED(gen.gi_frame_state):  # C:91
        return  # C:93

    if PyAsyncGen_CheckExact(gen):  # C:96
        finalizer = gen.ag_origin_or_finalizer  # C:98
        # Cleaning up may have to await, which only the event loop can arrange (PEP 525). With no
        # hook, or once aclose() has begun, it is closed below like any other generator.
        if finalizer is not None and not gen.ag_closed:  # C:99
            res, err = PyObject_CallFunctionObjArgs(finalizer, gen)  # C:103
            if err is not None:  # C:104
                msg = "Exception ignored while finalizing generator %R"  # C:105-106
                PyErr_FormatUnraisable(err, msg, gen)  # C:105-106
            else:
                del res  # C:109
            return  # C:113

    code = _PyGen_GetCode(gen)  # C:123
    # A coroutine that never started is nearly always a forgotten `await` (PEP 492).
    if code.co_flags & CO_COROUTINE != 0 and gen.gi_frame_state is FRAME_CREATED:  # C:123-124
        _PyErr_WarnUnawaitedCoroutine(gen)  # C:126
    else:
        res, err = GeneratorClose(gen)  # C:129
        # The C also asks whether an error is set, but gen_close never fails without one.
        if err is not None:  # C:130
            msg = "Exception ignored while closing generator %R"  # C:131-133
            PyErr_FormatUnraisable(err, msg, gen)  # C:132-133
        else:
            del res  # C:137


# CPython: Objects/genobject.c:146 gen_clear_frame
def gen_clear_frame(gen: PyGenObject) -> None:
    """Release what the frame holds, without running any of its code.

    close() calls this, so that the variables go then and not with the generator (gh-118272,
    gh-142766).
    """
    if gen.gi_frame_state is FRAME_CLEARED:  # C:148
        return  # C:149

    # The state changes first, since dropping a variable can run code that looks at the generator.
    gen.gi_frame_state = FRAME_CLEARED  # C:151
    frame = gen.gi_iframe  # C:152
    frame.previous = NO_FRAME  # C:153
    _PyFrame_ClearExceptCode(frame)  # C:154
    gen.gi_exc_state.exc_value = Py_CLEAR(gen.gi_exc_state.exc_value)  # C:155


# CPython: Objects/genobject.c:159 gen_dealloc
def gen_dealloc(gen: PyGenObject) -> None:
    """Finalize and release a generator whose last reference has gone. The order can be seen."""
    # Weak references go first, so their callbacks run before the generator's `finally` blocks.
    PyObject_ClearWeakRefs(gen)  # C:165

    # An async generator's hook usually keeps it, to close it later.
    if PyObject_CallFinalizerFromDealloc(gen):  # C:169
        return  # C:170

    if PyAsyncGen_CheckExact(gen):  # C:173
        gen.ag_origin_or_finalizer = Py_CLEAR(gen.ag_origin_or_finalizer)  # C:177
    if PyCoro_CheckExact(gen):  # C:179
        gen.cr_origin_or_finalizer = Py_CLEAR(gen.cr_origin_or_finalizer)  # C:180
    gen_clear_frame(gen)  # C:182
    # invariant: gen.gi_exc_state.exc_value is None  # C:183
    del gen.gi_iframe.f_executable  # C:184
    del gen.gi_name  # C:185
    del gen.gi_qualname  # C:186
    PyObject_GC_Del(gen)  # C:188


# CPython: Objects/genobject.c:291 PyGen_am_send
def PyGen_am_send(gen: PyGenObject, arg: object) -> SendResult:
    """Send, and tell a return from a yield by a status rather than by StopIteration."""
    return vm.GenSendEx(gen, arg, None, False)  # C:294


# CPython: Objects/genobject.c:298 gen_send_ex
def gen_send_ex(gen: PyGenObject, arg: object, exc: Stolen[Error], closing: bool) -> Result:
    """Resume, and turn a return into the exception that Python code expects."""
    status, result, err = vm.GenSendEx(gen, arg, steal(exc), closing)  # C:301
    if status is PYGEN_RETURN:  # C:301
        if PyAsyncGen_CheckExact(gen):  # C:302
            # The compiler refuses `return value` in an async generator (PEP 525).
            # invariant: result is None  # C:303
            err = PyErr_SetNone(PyExc_StopAsyncIteration)  # C:304
        elif result is None:  # C:306
            err = PyErr_SetNone(PyExc_StopIteration)  # C:307
        else:
            err = _PyGen_SetStopIterationValue(result)  # C:310
        del result  # C:312
        return None, err  # C:314
    return result, err  # C:314


# CPython: Objects/genobject.c:322 gen_send
def GeneratorSend(gen: PyGenObject, arg: object) -> Result:
    """`gen.send(arg)`: give the next value, or the exception."""
    return gen_send_ex(gen, arg, None, False)  # C:324


# CPython: Objects/genobject.c:363 is_resume
def is_resume(frame: Frame) -> bool:
    """Whether the frame stands just after a yield."""
    # The C lets a signal handler or a debugger close a frame that is running its RESUME, and
    # then runs the cleared frame. A port should not copy that.
    if frame.generator is not None:  # ours: only a running frame has this link
        return False  # ours
    code, _ = _Py_GetBaseCodeUnit(frame)  # C:365
    return code == OP_RESUME  # C:366-370


# CPython: Objects/genobject.c:374 _PyGen_yf
def _PyGen_yf(gen: PyGenObject) -> New[object]:
    """What a suspended `yield from` or `await` is delegating to (PEP 380), or NULL."""
    if gen.gi_frame_state is FRAME_SUSPENDED_YIELD_FROM:  # C:376
        frame = gen.gi_iframe  # C:377
        # SEND leaves its receiver on the stack for the next round.
        return Py_NewRef(_PyFrame_StackPeek(frame))  # C:381
    return NULL  # C:383


# CPython: Objects/genobject.c:387 gen_close
def GeneratorClose(gen: PyGenObject) -> Result:
    """`gen.close()`: give what the generator returns, or the exception."""
    # No `try` has been entered yet, so nothing could catch GeneratorExit.
    if gen.gi_frame_state is FRAME_CREATED:  # C:391
        gen.gi_frame_state = FRAME_COMPLETED  # C:392
        gen_clear_frame(gen)  # C:393
        return None, None  # C:394
    if FRAME_STATE_FINISHED(gen.gi_frame_state):  # C:396
        return None, None  # C:397

    # The innermost delegate is closed first, as if its code were written here (PEP 380).
    yf = _PyGen_yf(gen)  # C:400
    err: Error = None  # C:401
    if yf is not NULL:  # C:402
        state = gen.gi_frame_state  # C:403
        # Marked as running, so that the delegate's cleanup cannot re-enter it (bpo-14220).
        gen.gi_frame_state = FRAME_EXECUTING  # C:404
        err = vm.GenClose(yf)  # C:405
        gen.gi_frame_state = state  # C:406
        del yf  # C:407
    frame = gen.gi_iframe  # C:409
    if is_resume(frame):  # C:410
        no_unwind_tools = _PyEval_NoToolsForUnwind(_PyThreadState_GET())  # C:411
        _, oparg = _Py_GetBaseCodeUnit(frame)  # C:415
        # The flag says that the only handler here is the one that the compiler adds for PEP 479.
        # So no code could see GeneratorExit, and the frame need not run (gh-100762), unless a
        # profiler or a debugger expects to see it unwind (gh-140373). A port may always run it.
        if oparg & RESUME_OPARG_DEPTH1_MASK != 0 and no_unwind_tools:  # C:416
            # invariant: oparg & RESUME_OPARG_LOCATION_MASK != RESUME_AT_FUNC_START  # C:418
            gen.gi_frame_state = FRAME_COMPLETED  # C:419
            gen_clear_frame(gen)  # C:420
            # A lambda or a top-level `await` has no handler for PEP 479, so it gets here even while
            # it delegates. The C then returns None with the delegate's error still pending, which
            # becomes a SystemError. A port should not copy that.
            if err is not None:  # ours: close() raises the delegate's error
                return None, err  # ours
            return None, None  # C:421
    # If closing the delegate failed, its error is thrown in place of GeneratorExit.
    if err is None:  # C:424
        err = PyErr_SetNone(GeneratorExit)  # C:425

    # A generator that is running gets this far, and is refused by GenSendEx.
    retval, err = gen_send_ex(gen, None, steal(err), True)  # C:428
    if err is None:  # C:429
        # It yielded. The value is lost, and the generator stays suspended at that yield.
        msg = "generator ignored GeneratorExit"  # C:430
        if PyCoro_CheckExact(gen):  # C:431
            msg = "coroutine ignored GeneratorExit"  # C:432
        elif PyAsyncGen_CheckExact(gen):  # C:433
            msg = ASYNC_GEN_IGNORED_EXIT_MSG  # C:434
        del retval  # C:436
        return None, PyErr_SetString(PyExc_RuntimeError, msg)  # C:437-438
    # invariant: err is not None  # C:440

    if PyErr_ExceptionMatches(err, GeneratorExit):  # C:442
        del err  # C:443
        return None, None  # C:444

    # It caught GeneratorExit and returned. Since 3.13, close() gives that value (gh-104770).
    retval, err = _PyGen_FetchStopIterationValue(err)  # C:449
    if err is None:  # C:449
        return retval, None  # C:450
    return None, err  # C:452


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
                return gen_send_ex(gen, None, steal(err), False)  # C:488
            return throw_here(gen, typ, val, tb)  # C:489
        tstate = _PyThreadState_GET()  # C:491
        if PyGen_CheckExact(yf) or PyCoro_CheckExact(yf):  # C:493
            # The frame does not run, but goes on the stack, so that the delegate sees its caller
            # (bpo-29590).
            prev = tstate.current_frame  # C:499
            frame.previous = prev  # C:500
            tstate.current_frame = frame  # C:501
            frame.generator = gen  # ours: a frame on the stack knows its generator
            state = gen.gi_frame_state  # C:504
            gen.gi_frame_state = FRAME_EXECUTING  # C:505
            ret, err = _gen_throw(yf, close_on_genexit, typ, val, tb)  # C:506-507
            gen.gi_frame_state = state  # C:508
            tstate.current_frame = prev  # C:509
            frame.previous = NO_FRAME  # C:510
            frame.generator = None  # ours: a lasting link would keep the generator alive
        else:
            meth, err = PyObject_GetOptionalAttr(yf, "throw")  # C:514
            if err is not None:  # C:514
                # The generator stays suspended, and never sees either exception.
                del yf  # C:515
                return None, err  # C:516
            # A plain iterator has no `throw`, so the exception is raised at the `yield from`.
            if meth is NULL:  # C:518
                del yf  # C:519
                return throw_here(gen, typ, val, tb)  # C:520

            # A hand-written delegate sees its caller too (gh-126091).
            prev = tstate.current_frame  # C:523
            frame.previous = prev  # C:524
            tstate.current_frame = frame  # C:525
            frame.generator = gen  # ours: a frame on the stack knows its generator
            state = gen.gi_frame_state  # C:526
            gen.gi_frame_state = FRAME_EXECUTING  # C:527
            # The arguments end at the first NULL, so it gets as many as throw() did.
            ret, err = PyObject_CallFunctionObjArgs(meth, typ, val, tb)  # C:528
            gen.gi_frame_state = state  # C:529
            tstate.current_frame = prev  # C:530
            frame.previous = NO_FRAME  # C:531
            frame.generator = None  # ours: a lasting link would keep the generator alive
            del meth  # C:532
        del yf  # C:534
        if err is not None:  # C:535
            # This includes the delegate's StopIteration: CLEANUP_THROW takes its value.
            ret, err = gen_send_ex(gen, None, steal(err), False)  # C:536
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

    Py_INCREF(typ)  # C:553
    Py_XINCREF(val)  # C:554
    Py_XINCREF(tb)  # C:555

    if PyExceptionClass_Check(typ):  # C:557
        # If calling the class fails, that failure is what gets thrown.
        val, tb = PyErr_NormalizeException(typ, val, tb)  # C:558
    elif PyObject_TypeCheck(typ, PyExc_BaseException):  # C:560
        if val is not NULL and val is not None:  # C:562
            msg = "instance exception may not have a separate value"  # C:564
            return failed_throw(PyErr_SetString(PyExc_TypeError, msg), typ, val, tb)  # C:563-565
        val = Py_XSETREF(val, typ)  # C:569
        typ = Py_NewRef(PyExceptionInstance_Class(typ))  # C:570
        # An exception that was caught elsewhere keeps the traceback that it has (bpo-13188).
        if tb is NULL:  # C:572
            tb = PyException_GetTraceback(val)  # C:574
    else:
        msg = "exceptions must be classes or instances deriving from BaseException"  # C:580-581
        msg = f"{msg}, not {tp_name(typ, 0)}"  # C:581-582
        return failed_throw(PyErr_SetString(PyExc_TypeError, msg), typ, val, tb)  # C:579-583

    # An error is the exception alone, so its class is not passed on.
    err = vm.SetException(steal(val), steal(tb))  # C:586
    del typ  # C:586
    return gen_send_ex(gen, None, steal(err), False)  # C:587


# CPython: Objects/genobject.c:589 _gen_throw
def failed_throw(
    err: Stolen[BaseException], typ: Stolen[object], val: Stolen[object], tb: Stolen[object]
) -> Result:
    """Give the error for bad arguments back to the caller. The generator has not been touched."""
    del typ  # C:591
    del val  # C:592
    del tb  # C:593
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


# CPython: Objects/genobject.c:630 gen_iternext
def gen_iternext(gen: PyGenObject) -> Result:
    """`next(gen)`. A plain end is NULL with no error, which spares a loop the exception."""
    # invariant: PyGen_CheckExact(gen) or PyCoro_CheckExact(gen)  # C:632
    status, result, err = vm.GenSendEx(gen, NULL, None, False)  # C:636
    if status is PYGEN_RETURN:  # C:636
        # Always true: given NULL, GenSendEx reports a return of None as a plain end.
        if result is not None:  # pragma: no branch  # C:637
            err = _PyGen_SetStopIterationValue(result)  # C:638
        del result  # C:640
        result = NULL  # C:640
    return result, err  # C:642


# CPython: Objects/genobject.c:652 _PyGen_SetStopIterationValue
def _PyGen_SetStopIterationValue(value: object) -> BaseException:
    """Make the StopIteration that carries a return value.

    It is built directly, since the usual way to raise would spread a tuple into arguments, and
    would take an exception for the one to raise. As a result it has no `__context__`.
    """
    exc = PyStopIteration_New(value)  # C:660-662
    return PyErr_Restore(exc, NULL)  # C:666-667


# CPython: Objects/genobject.c:680 _PyGen_FetchStopIterationValue
def _PyGen_FetchStopIterationValue(err: Stolen[Error]) -> Result:
    """Give the value that an iterator ended with, or the error if it did not simply end."""
    value: object = NULL  # C:682
    if err is not None and PyErr_ExceptionMatches(err, PyExc_StopIteration):  # C:683
        exc = PyErr_GetRaisedException(err)  # C:684
        value = Py_NewRef(PyStopIteration_Value(exc))  # C:685
        del err  # C:686
    elif err is not None:  # C:687
        return None, err  # C:688
    if value is NULL:  # C:690
        value = Py_NewRef(None)  # C:691
    return value, None  # C:693-694
