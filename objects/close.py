"""Closing a generator (genobject.c:362-453). `gen_close_iter` is `vm.GenClose`."""

from objects.code import RESUME_OPARG_DEPTH1_MASK
from objects.errors import (
    NULL,
    Error,
    GeneratorExit,
    PyErr_ExceptionMatches,
    PyErr_SetNone,
    PyErr_SetString,
    Result,
)
from objects.finalize import gen_clear_frame
from objects.frame import (
    FRAME_COMPLETED,
    FRAME_CREATED,
    FRAME_EXECUTING,
    FRAME_STATE_FINISHED,
    FRAME_SUSPENDED_YIELD_FROM,
    Frame,
    _PyFrame_StackPeek,
)
from objects.genobject import PyAsyncGen_CheckExact, PyCoro_CheckExact, PyGenObject
from objects.send import _PyGen_FetchStopIterationValue, gen_send_ex
from objects.vm_protocol import vm

ASYNC_GEN_IGNORED_EXIT_MSG = "async generator ignored GeneratorExit"


# CPython: Objects/genobject.c:363 is_resume
def is_resume(frame: Frame) -> bool:
    """Whether the frame stands just after a yield.

    The test of `owner` is ours: it keeps another thread from clearing a frame that is running its
    RESUME.
    """
    code = frame.program.instructions[frame.instr_ptr].opname  # C:365
    return code == "RESUME" and frame.owner is None  # C:366-370


# CPython: Objects/genobject.c:374 _PyGen_yf
def _PyGen_yf(gen: PyGenObject) -> object:
    """What a suspended `yield from` or `await` is delegating to, or NULL."""
    if gen.gi_frame_state is FRAME_SUSPENDED_YIELD_FROM:  # C:376
        # SEND leaves its receiver on the stack for the next round.
        return _PyFrame_StackPeek(gen.gi_iframe)  # C:381
    return NULL  # C:383


# CPython: Objects/genobject.c:387 gen_close
def GeneratorClose(gen: PyGenObject) -> Result:
    """`gen.close()`: what the generator returns and None, or None and the exception."""
    if gen.gi_frame_state is FRAME_CREATED:  # C:391
        gen.gi_frame_state = FRAME_COMPLETED  # C:392
        gen_clear_frame(gen)  # C:393
        return None, None  # C:394
    if FRAME_STATE_FINISHED(gen.gi_frame_state):  # C:396
        return None, None  # C:397

    yf = _PyGen_yf(gen)  # C:400
    err: Error = None  # C:401
    if yf is not NULL:  # C:402
        state = gen.gi_frame_state  # C:403
        # Marked as running, so that the delegate's cleanup cannot re-enter it.
        gen.gi_frame_state = FRAME_EXECUTING  # C:404
        err = vm.GenClose(yf)  # C:405
        gen.gi_frame_state = state  # C:406
        del yf  # C:407
    frame = gen.gi_iframe  # C:409
    if is_resume(frame):  # C:410
        oparg = frame.program.instructions[frame.instr_ptr].oparg  # C:415
        # No handler of the program's own could see GeneratorExit, so the frame need not run.
        # The C also asks whether a tool is watching frames unwind; none can watch ours.
        if oparg & RESUME_OPARG_DEPTH1_MASK:  # C:416
            gen.gi_frame_state = FRAME_COMPLETED  # C:419
            gen_clear_frame(gen)  # C:420
            return None, None  # C:421
    if err is None:  # C:424
        # Otherwise the delegate's error is thrown in its place.
        err = PyErr_SetNone(GeneratorExit)  # C:425

    retval, err = gen_send_ex(gen, None, err, True)  # C:428
    if err is None:  # C:429
        msg = "generator ignored GeneratorExit"  # C:430
        if PyCoro_CheckExact(gen):  # C:431
            msg = "coroutine ignored GeneratorExit"  # C:432
        elif PyAsyncGen_CheckExact(gen):  # C:433
            msg = ASYNC_GEN_IGNORED_EXIT_MSG  # C:434
        return None, PyErr_SetString(RuntimeError, msg)  # C:437-438

    if PyErr_ExceptionMatches(err, GeneratorExit):  # C:442
        return None, None  # C:443-444

    retval, err = _PyGen_FetchStopIterationValue(err)
    if err is None:  # C:449
        return retval, None  # C:450
    return None, err  # C:452
