"""Where generators meet the eval loop: resuming a frame, and closing a delegate."""

from objects import vm_hooks
from objects.errors import _PyErr_ChainStackItem
from objects.generator import NON_INIT_CORO_MSG, GeneratorClose
from objects.runtime import (
    NULL,
    Error,
    Py_NewRef,
    PyAsyncGen_CheckExact,
    PyCoro_CheckExact,
    PyErr_FormatUnraisable,
    PyErr_Restore,
    PyErr_SetString,
    PyExc_RuntimeError,
    PyExc_TypeError,
    PyExc_ValueError,
    PyGen_CheckExact,
    PyObject_CallFunctionObjArgs,
    PyObject_GetOptionalAttr,
    Stolen,
    _PyThreadState_GET,
    steal,
)
from objects.structs import (
    FRAME_CREATED,
    FRAME_EXECUTING,
    FRAME_STATE_FINISHED,
    FRAME_STATE_SUSPENDED,
    PyGenObject,
)
from objects.typeobject import PYGEN_ERROR, PYGEN_NEXT, PYGEN_RETURN, SendResult
from vm.runtime import _PyEval_EvalFrame, _PyFrame_StackPush


# CPython: Objects/genobject.c:192 gen_send_ex2
def GenSendEx(gen: PyGenObject, arg: object, exc: Stolen[Error], closing: bool) -> SendResult:
    """Resume a frame with a value, or with `exc`, and say whether it yielded, returned or failed.

    `arg` is NULL for `next()`. Where the C has a flag and a pending error, `exc` is the error.
    """
    tstate = _PyThreadState_GET()  # C:195
    frame = gen.gi_iframe  # C:196

    # No `yield` is waiting to receive the value, so it would be lost (PEP 342). The generator is
    # left as it was, and can still be started (bpo-46009).
    if gen.gi_frame_state is FRAME_CREATED and arg is not NULL and arg is not None:  # C:199
        msg = "can't send non-None value to a just-started generator"  # C:200-201
        if PyCoro_CheckExact(gen):  # C:202
            msg = NON_INIT_CORO_MSG  # C:203
        elif PyAsyncGen_CheckExact(gen):  # C:205
            msg = "can't send non-None value to a just-started async generator"  # C:206-207
        del exc  # ours: in the C, the new error replaces the pending one
        return PYGEN_ERROR, None, PyErr_SetString(PyExc_TypeError, msg)  # C:209-210
    # There is only one frame, so a generator cannot be resumed from inside itself (PEP 255).
    if gen.gi_frame_state is FRAME_EXECUTING:  # C:212
        msg = "generator already executing"  # C:213
        if PyCoro_CheckExact(gen):  # C:214
            msg = "coroutine already executing"  # C:215
        elif PyAsyncGen_CheckExact(gen):  # C:217
            msg = "async generator already executing"  # C:218
        del exc  # ours: in the C, the new error replaces the pending one
        return PYGEN_ERROR, None, PyErr_SetString(PyExc_ValueError, msg)  # C:220-221
    if FRAME_STATE_FINISHED(gen.gi_frame_state):  # C:223
        # A second `await` would otherwise quietly give None (bpo-25887). This replaces a thrown
        # error too. Only close() is let off, since closing twice is always harmless.
        if PyCoro_CheckExact(gen) and not closing:  # C:224
            msg = "cannot reuse already awaited coroutine"  # C:230
            del exc  # ours: in the C, the new error replaces the pending one
            exc = PyErr_SetString(PyExc_RuntimeError, msg)  # C:228-230
        elif arg is not NULL and exc is None:  # C:232
            return PYGEN_RETURN, Py_NewRef(None), None  # C:235-236
        if exc is not None:  # ours: in the C the error is pending, and needs no returning
            return PYGEN_ERROR, None, exc  # C:238
        # No value and no error is how `next()` learns of the end.
        return PYGEN_ERROR, NULL, None  # C:238

    # invariant: gen.gi_frame_state < FRAME_EXECUTING  # C:241-242

    # This becomes the value of the `yield`. A new frame's first instruction discards it.
    arg_obj = arg  # C:245
    if arg is NULL:  # C:245
        arg_obj = None  # C:245
    _PyFrame_StackPush(frame, Py_NewRef(arg_obj))  # C:246

    # While the frame runs, `sys.exception()` looks at its item first, and then at its caller's.
    prev_exc_info = tstate.exc_info  # C:248
    gen.gi_exc_state.previous_item = prev_exc_info  # C:249
    tstate.exc_info = gen.gi_exc_state  # C:250

    if exc is not None:  # C:252
        exc = _PyErr_ChainStackItem(tstate, exc)  # C:254

    gen.gi_frame_state = FRAME_EXECUTING  # C:257
    frame.generator = gen  # ours: a frame on the stack knows its generator
    result, err = _PyEval_EvalFrame(tstate, frame, steal(exc))  # C:259
    # invariant: tstate.exc_info is prev_exc_info  # C:260
    # invariant: gen.gi_exc_state.previous_item is None  # C:261
    # invariant: gen.gi_frame_state is not FRAME_EXECUTING  # C:262
    # invariant: frame.previous is NO_FRAME  # C:263

    if err is None:  # C:267
        # Only the state tells a yield from a return.
        if FRAME_STATE_SUSPENDED(gen.gi_frame_state):  # C:268
            return PYGEN_NEXT, result, None  # C:269-270
        # invariant: result is None or not PyAsyncGen_CheckExact(gen)  # C:272
        # For `next()`, a return of None is a plain end, so no StopIteration has to be made.
        if result is None and not PyAsyncGen_CheckExact(gen) and arg is NULL:  # C:273
            del result  # C:275
            result = NULL  # C:275

    # PEP 479's handler has made these into RuntimeError, so that they are not taken for the end.
    # The C's asserts overlook where there is no such handler: in a frame that has not started, and
    # in a lambda or a top-level `await`, whose StopIteration therefore breaks these invariants too.
    # invariant: err is exc or not PyErr_ExceptionMatches(err, PyExc_StopIteration)  # C:279
    # invariant: err is exc or not (PyAsyncGen_CheckExact(gen) and PyErr_ExceptionMatches(err, PyExc_StopAsyncIteration))  # C:280
    # invariant: gen.gi_exc_state.exc_value is None  # C:284
    # invariant: gen.gi_frame_state is FRAME_CLEARED  # C:285
    if err is not None or result is NULL:  # C:286-287
        return PYGEN_ERROR, result, err  # C:286-287
    return PYGEN_RETURN, result, None  # C:286-287


# CPython: Objects/genobject.c:336 gen_close_iter
def GenClose(yf: object) -> Error:
    """Close the delegate of a `yield from` or `await`. What it returns is discarded."""
    retval: object = NULL  # C:338
    if PyGen_CheckExact(yf) or PyCoro_CheckExact(yf):  # C:340
        retval, err = GeneratorClose(yf)  # C:341
        if err is not None:  # C:342
            return err  # C:343
    else:
        meth, err = PyObject_GetOptionalAttr(yf, "close")  # C:347
        # Unlike a failure to find `throw`, this does not stop the outer generator being closed.
        if err is not None:  # C:347
            msg = "Exception ignored while closing generator %R"  # C:348-349
            PyErr_FormatUnraisable(err, msg, yf)  # C:348-349
        # A delegate need not have `close` (PEP 380).
        if err is None and meth is not NULL:  # C:351
            retval, err = PyObject_CallFunctionObjArgs(meth)  # C:352
            del meth  # C:353
            if err is not None:  # C:354
                return err  # C:355
    del retval  # C:358
    return None  # C:359


# ours: the name that gopy's documentation gives to PyErr_Restore
def SetException(exc: Stolen[object], tb: Stolen[object] = None) -> BaseException:
    """Make an exception ready to throw. A traceback, if one is given, replaces its own.

    The C leaves it pending on the thread. Here it is returned, to be passed to `GenSendEx`.
    """
    return PyErr_Restore(exc, tb)


# ours: lets `objects` call this package
vm_hooks.GenSendEx = GenSendEx
# ours: lets `objects` call this package
vm_hooks.GenClose = GenClose
# ours: lets `objects` call this package
vm_hooks.SetException = SetException
