"""Closing a generator (PEP 342). `gen_close_iter`, which closes its delegate, is `vm.GenClose`."""

from objects import vm_hooks as vm
from objects.code import RESUME_OPARG_DEPTH1_MASK
from objects.frame import (
    FRAME_CLEARED,
    FRAME_COMPLETED,
    FRAME_CREATED,
    FRAME_EXECUTING,
    FRAME_STATE_FINISHED,
    FRAME_SUSPENDED_YIELD_FROM,
    Frame,
    _PyFrame_ClearExceptCode,
)
from objects.genobject import PyGenObject
from objects.macros import PyErr_ExceptionMatches
from objects.runtime import (
    NO_FRAME,
    NULL,
    Error,
    PyAsyncGen_CheckExact,
    PyCoro_CheckExact,
    PyErr_SetNone,
    PyErr_SetString,
    PyExc_GeneratorExit,
    PyExc_RuntimeError,
    Result,
    _Py_GetBaseCodeUnit,
    _PyEval_NoToolsForUnwind,
    _PyFrame_StackPeek,
    _PyThreadState_GET,
)
from objects.send import _PyGen_FetchStopIterationValue, gen_send_ex

# CPython: Objects/genobject.c:43 ASYNC_GEN_IGNORED_EXIT_MSG
ASYNC_GEN_IGNORED_EXIT_MSG = "async generator ignored GeneratorExit"

# ours: the name that gopy's documentation gives to PyExc_GeneratorExit
GeneratorExit = PyExc_GeneratorExit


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
    gen.gi_exc_state.exc_value = None  # C:155


# CPython: Objects/genobject.c:363 is_resume
def is_resume(frame: Frame) -> bool:
    """Whether the frame stands just after a yield."""
    # The C lets a signal handler or a debugger close a frame that is running its RESUME, and
    # then runs the cleared frame. A port should not copy that.
    if frame.generator is not None:  # ours: a running frame never counts
        return False  # ours
    code, _ = _Py_GetBaseCodeUnit(frame)  # C:365
    return code == "RESUME"  # C:366-370


# CPython: Objects/genobject.c:374 _PyGen_yf
def _PyGen_yf(gen: PyGenObject) -> object:
    """What a suspended `yield from` or `await` is delegating to (PEP 380), or NULL."""
    if gen.gi_frame_state is FRAME_SUSPENDED_YIELD_FROM:  # C:376
        frame = gen.gi_iframe  # C:377
        # SEND leaves its receiver on the stack for the next round.
        return _PyFrame_StackPeek(frame)  # C:381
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
        # No handler of the program's own could see GeneratorExit, so the frame need not run
        # (gh-100762), unless a profiler or a debugger expects to see it unwind (gh-140373). A port
        # may always run it. `err` cannot be lost here: a delegating yield has its own handler.
        if oparg & RESUME_OPARG_DEPTH1_MASK != 0 and no_unwind_tools:  # C:416
            # invariant: oparg & RESUME_OPARG_LOCATION_MASK != RESUME_AT_FUNC_START  # C:418
            gen.gi_frame_state = FRAME_COMPLETED  # C:419
            gen_clear_frame(gen)  # C:420
            return None, None  # C:421
    # If closing the delegate failed, its error is thrown in place of GeneratorExit.
    if err is None:  # C:424
        err = PyErr_SetNone(GeneratorExit)  # C:425

    # A generator that is running gets this far, and is refused by GenSendEx.
    retval, err = gen_send_ex(gen, None, err, True)  # C:428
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
        return None, None  # C:443-444

    # It caught GeneratorExit and returned. Since 3.13, close() gives that value (gh-104770).
    retval, err = _PyGen_FetchStopIterationValue(err)  # C:449
    if err is None:  # C:449
        return retval, None  # C:450
    return None, err  # C:452
