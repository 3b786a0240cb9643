"""The eval loop's entry and its labels, and the functions that its opcodes call.

In the C the labels belong to one long function. Here each is a function, and `goto` is a call in a
`return`. So are the opcodes. All give the eval loop an `Exit`, which says where to carry on.
"""

from objects.async_gen import async_gen_anext
from objects.coroutine import _PyCoro_GetAwaitableIter
from objects.frame import (
    FRAME_OWNED_BY_INTERPRETER,
    FRAME_OWNED_BY_THREAD,
    Frame,
    ThreadState,
    _PyFrame_ClearExceptCode,
    _PyGen_GetGeneratorFromFrame,
)
from objects.generator import _PyGen_yf
from objects.macros import CO_ASYNC_GENERATOR, CO_COROUTINE, SLOT_AM_ANEXT, SLOT_AM_AWAIT
from objects.runtime import (
    NO_FRAME,
    NULL,
    Error,
    New,
    Py_CLEAR,
    Py_NewRef,
    PyAsyncGen_CheckExact,
    PyCoro_CheckExact,
    PyErr_GetRaisedException,
    PyErr_GivenExceptionMatches,
    PyErr_Restore,
    PyErr_SetString,
    PyExc_RuntimeError,
    PyExc_StopAsyncIteration,
    PyExc_StopIteration,
    PyExc_TypeError,
    PyLong_FromLong,
    Result,
    Stolen,
    _PyErr_FormatFromCause,
    _PyThreadState_PopFrame,
    call_slot,
    has_slot,
    tp_name,
)
from objects.structs import FRAME_CLEARED
from vm.runtime import (
    STACK_LEVEL,
    PyTraceBack_Here,
    _Py_EnterRecursivePy,
    _Py_LeaveRecursiveCallPy,
    _PyFrame_StackPop,
    _PyFrame_StackPush,
    do_monitor_exc,
    get_exception_handler,
)

type Exit = tuple[Frame, Error]
"""The frame to carry on in, at its `next_instr`. With an error, the loop calls `error` for it.

The loop ends when this is its entry frame.
"""

# CPython: Include/cpython/monitoring.h:25 PY_MONITORING_EVENT_RAISE
PY_MONITORING_EVENT_RAISE = 11
# CPython: Include/cpython/monitoring.h:26 PY_MONITORING_EVENT_EXCEPTION_HANDLED
PY_MONITORING_EVENT_EXCEPTION_HANDLED = 12
# CPython: Include/cpython/monitoring.h:27 PY_MONITORING_EVENT_PY_UNWIND
PY_MONITORING_EVENT_PY_UNWIND = 13
# CPython: Include/cpython/monitoring.h:28 PY_MONITORING_EVENT_PY_THROW
PY_MONITORING_EVENT_PY_THROW = 14
# CPython: Include/cpython/monitoring.h:29 PY_MONITORING_EVENT_RERAISE
PY_MONITORING_EVENT_RERAISE = 15


# CPython: Python/ceval.c:1148 _PyEval_EvalFrameDefault
def _PyEval_EvalFrameDefault(
    tstate: ThreadState, entry: Frame, frame: Frame, throwflag: Stolen[Error]
) -> Exit:
    """Begin the eval loop. With `throwflag`, begin by raising that where the frame stands.

    `entry` is an empty frame that stands for the caller. With it beneath, a frame can yield or
    return to Python code and to C in the same way (gh-96421).
    """
    entry.instr_ptr = 0  # C:1190
    entry.owner = FRAME_OWNED_BY_INTERPRETER  # C:1192
    entry.return_offset = 0  # C:1194
    entry.previous = tstate.current_frame  # C:1199
    frame.previous = entry  # C:1200
    tstate.current_frame = frame  # C:1201

    if throwflag is not None:  # C:1211
        if (err := _Py_EnterRecursivePy(tstate)) is not None:  # C:1212
            del throwflag  # ours: in the C, the new error replaces the pending one
            return early_exit(tstate, frame, err)  # C:1213
        # The handler is looked up one unit back, so it is that of the yield just passed.
        frame.next_instr = frame.instr_ptr  # C:1230
        event = PY_MONITORING_EVENT_PY_THROW  # C:1231
        throwflag = do_monitor_exc(frame, frame.next_instr, event, throwflag)  # C:1231
        return frame, throwflag  # C:1240

    return start_frame(tstate, frame)  # C:1256


# CPython: Python/ceval.c:1363 _PyEval_EvalFrameDefault
def early_exit(tstate: ThreadState, frame: Frame, err: Stolen[BaseException]) -> Exit:
    """Finish a frame that is too deep to be thrown into, and leave the eval loop with the error."""
    _Py_LeaveRecursiveCallPy(tstate)  # C:1365
    # invariant: frame.owner is not FRAME_OWNED_BY_INTERPRETER  # C:1366
    dying = frame  # C:1368
    frame = dying.previous  # C:1369
    tstate.current_frame = frame  # C:1369
    _PyEval_FrameClearAndPop(tstate, dying)  # C:1370
    frame.return_offset = 0  # C:1371
    # invariant: frame.owner is FRAME_OWNED_BY_INTERPRETER  # C:1372
    tstate.current_frame = frame.previous  # C:1374
    return frame, err  # C:1375


# CPython: Python/bytecodes.c:5401 error
def error(tstate: ThreadState, frame: Frame, err: Stolen[BaseException]) -> Exit:
    """Note in the traceback that an error has reached this frame, and look for its handler."""
    # invariant: frame.owner is not FRAME_OWNED_BY_INTERPRETER  # C:5413
    PyTraceBack_Here(frame, err)  # C:5415, 5417
    # A tool that fails replaces the error with its own (PEP 669).
    err = do_monitor_exc(frame, frame.next_instr - 1, PY_MONITORING_EVENT_RAISE, err)  # C:5420
    return exception_unwind(tstate, frame, err)  # C:5421


# CPython: Python/bytecodes.c:5424 exception_unwind
def exception_unwind(tstate: ThreadState, frame: Frame, err: Stolen[BaseException]) -> Exit:
    """Go to the error's handler. Raising again starts here, and so adds nothing to the traceback.

    The compiler puts a handler around the body of a `def`, for PEP 479. An error finds none when
    that raises it again, when the frame has not started, and in a lambda or a top-level `await`.
    """
    offset = frame.next_instr - 1  # C:5426
    handled, level, handler, lasti = get_exception_handler(frame, offset)  # C:5428
    if not handled:  # C:5429
        while STACK_LEVEL(frame) > 0:  # C:5433-5434
            _PyFrame_StackPop(frame)  # C:5435-5436
        err = do_monitor_exc(frame, offset, PY_MONITORING_EVENT_PY_UNWIND, err)  # C:5438
        return exit_unwind(tstate, frame, err)  # C:5439
    # invariant: STACK_LEVEL(frame) >= level  # C:5441-5443
    while STACK_LEVEL(frame) > level:  # C:5442-5444
        _PyFrame_StackPop(frame)  # C:5445-5446
    # RERAISE puts this back, so that the frame's line is that of the first failure.
    if lasti:  # C:5448
        _PyFrame_StackPush(frame, PyLong_FromLong(frame.instr_ptr))  # C:5449-5451

    exc = PyErr_GetRaisedException(err)  # C:5458
    _PyFrame_StackPush(frame, Py_NewRef(exc))  # C:5459
    frame.next_instr = handler  # C:5460

    raised = do_monitor_exc(frame, handler, PY_MONITORING_EVENT_EXCEPTION_HANDLED, err)  # C:5462
    if raised is not err:  # C:5463
        return exception_unwind(tstate, frame, raised)  # C:5464
    del raised  # ours: the C has moved the error to the stack, and only lends it to the tools
    return frame, None  # C:5476


# CPython: Python/bytecodes.c:5479 exit_unwind
def exit_unwind(tstate: ThreadState, frame: Frame, err: Stolen[BaseException]) -> Exit:
    """Finish a frame with an error, and raise that in the frame that resumed it."""
    _Py_LeaveRecursiveCallPy(tstate)  # C:5481
    # invariant: frame.owner is not FRAME_OWNED_BY_INTERPRETER  # C:5482
    # Off the stack first: clearing it runs finalizers, which can look at the stack (gh-99729).
    dying = frame  # C:5484
    frame = dying.previous  # C:5485
    tstate.current_frame = frame  # C:5485
    _PyEval_FrameClearAndPop(tstate, dying)  # C:5486
    frame.return_offset = 0  # C:5487
    if frame.owner is FRAME_OWNED_BY_INTERPRETER:  # C:5488
        tstate.current_frame = frame.previous  # C:5490
        return frame, err  # C:5502
    frame.next_instr = frame.instr_ptr  # C:5504
    return frame, err  # C:5506


# CPython: Python/bytecodes.c:5509 start_frame
def start_frame(tstate: ThreadState, frame: Frame) -> Exit:
    """Run a frame from where it stands, if the recursion limit allows."""
    too_deep = _Py_EnterRecursivePy(tstate)  # C:5510
    # None of the generator's handlers runs. It is simply finished.
    if too_deep is not None:  # C:5511
        return exit_unwind(tstate, frame, too_deep)  # C:5512
    frame.next_instr = frame.instr_ptr  # C:5514
    return frame, None  # C:5530


# CPython: Python/ceval.c:1930 clear_thread_frame
def clear_thread_frame(tstate: ThreadState, frame: Frame) -> None:
    """End an ordinary call's frame. The Python VM runs none, but a port's eval loop does."""
    # invariant: frame.owner is FRAME_OWNED_BY_THREAD  # C:1932
    _PyFrame_ClearExceptCode(frame)  # C:1938
    del frame.f_executable  # C:1939
    _PyThreadState_PopFrame(tstate, frame)  # C:1940


# CPython: Python/ceval.c:1944 clear_gen_frame
def clear_gen_frame(tstate: ThreadState, frame: Frame) -> None:
    """End a frame that has run. It goes straight to FRAME_CLEARED, never to FRAME_COMPLETED."""
    # invariant: frame.owner is FRAME_OWNED_BY_GENERATOR  # C:1946
    gen = _PyGen_GetGeneratorFromFrame(frame)  # C:1947
    frame.generator = None  # ours: a lasting link would keep the generator alive
    gen.gi_frame_state = FRAME_CLEARED  # C:1948
    # invariant: tstate.exc_info is gen.gi_exc_state  # C:1949
    tstate.exc_info = gen.gi_exc_state.previous_item  # C:1950
    gen.gi_exc_state.previous_item = None  # C:1951
    frame.previous = NO_FRAME  # C:1953
    _PyFrame_ClearExceptCode(frame)  # C:1954
    # Its traceback may lead back to the generator, which would make a cycle (gh-100964).
    gen.gi_exc_state.exc_value = Py_CLEAR(gen.gi_exc_state.exc_value)  # C:1955


# CPython: Python/ceval.c:1959 _PyEval_FrameClearAndPop
def _PyEval_FrameClearAndPop(tstate: ThreadState, frame: Frame) -> None:
    """End a frame that has returned or failed, whether or not it is a generator's."""
    if frame.owner is FRAME_OWNED_BY_THREAD:  # C:1961
        clear_thread_frame(tstate, frame)  # C:1962
    else:
        clear_gen_frame(tstate, frame)  # C:1965


# CPython: Python/ceval.c:3502 _PyEval_FormatAwaitableError
def _PyEval_FormatAwaitableError(
    o: object, oparg: int, err: Stolen[BaseException]
) -> BaseException:
    """Blame `async with` when it was the one that awaited. The program has no `await` there."""
    # The usual cause is an `__aenter__` or `__aexit__` written without `async` (bpo-29922).
    if not has_slot(o, SLOT_AM_AWAIT):  # C:3504
        if oparg == 1:  # C:3505
            msg = (  # C:3507-3509
                "'async with' received an object from __aenter__ "
                f"that does not implement __await__: {tp_name(o, 100)}"
            )
            del err  # ours: in the C, the new error replaces the pending one
            err = PyErr_SetString(PyExc_TypeError, msg)  # C:3506-3509
        elif oparg == 2:  # C:3511
            msg = (  # C:3513-3515
                "'async with' received an object from __aexit__ "
                f"that does not implement __await__: {tp_name(o, 100)}"
            )
            del err  # ours: in the C, the new error replaces the pending one
            err = PyErr_SetString(PyExc_TypeError, msg)  # C:3512-3515
    return err  # ours: in the C the error is pending


# CPython: Python/ceval.c:3565 _PyEval_GetANext
def _PyEval_GetANext(aiter: object) -> Result:
    """Call `__anext__`, and give what SEND will drive to get the item."""
    # Its awaitable is its own iterator, so the rest can be skipped.
    if PyAsyncGen_CheckExact(aiter):  # C:3570
        return async_gen_anext(aiter)  # C:3571

    if has_slot(aiter, SLOT_AM_ANEXT):  # C:3573-3577
        next_iter, err = call_slot(aiter, SLOT_AM_ANEXT)  # C:3578
        if err is not None:  # C:3579
            return None, err  # C:3580
    else:
        # GET_AITER found the method, so the class has been changed since.
        msg = (  # C:3585-3587
            f"'async for' requires an iterator with __anext__ method, got {tp_name(aiter, 100)}"
        )
        return None, PyErr_SetString(PyExc_TypeError, msg)  # C:3584-3588

    awaitable, err = _PyCoro_GetAwaitableIter(next_iter)  # C:3591
    if err is not None:  # C:3592
        msg = (  # C:3595-3597
            f"'async for' received an invalid object from __anext__: {tp_name(next_iter, 100)}"
        )
        # Whatever went wrong, even inside `__await__`, becomes the cause of this (bpo-28893).
        err = _PyErr_FormatFromCause(PyExc_TypeError, msg, err)  # C:3593-3597
    del next_iter  # C:3599
    return awaitable, err  # C:3600


# CPython: Python/ceval.c:3644 _PyEval_GetAwaitable
def _PyEval_GetAwaitable(iterable: object, oparg: int) -> Result:
    """Give what SEND will drive for an `await`."""
    iter, err = _PyCoro_GetAwaitableIter(iterable)  # C:3646

    if err is not None:  # C:3648
        err = _PyEval_FormatAwaitableError(iterable, oparg, err)  # C:3649-3650
    elif PyCoro_CheckExact(iter):  # C:3652
        # Two awaiters would each take some of the wake-ups that were meant for the first. Only
        # `await` checks: `yield from` and send() do not.
        yf = _PyGen_yf(iter)  # C:3653
        if yf is not NULL:  # C:3654
            del yf  # C:3658
            del iter  # C:3659
            msg = "coroutine is being awaited already"  # C:3661
            return None, PyErr_SetString(PyExc_RuntimeError, msg)  # C:3660-3661, 3664
    return iter, err  # C:3664


# CPython: Python/intrinsics.c:143 stopiteration_error
def stopiteration_error(tstate: ThreadState, exc: object) -> New[object]:
    """Give the exception to raise in place of one that is leaving the body.

    A StopIteration would look like a return, and quietly cut the caller's loop short. The compiler
    wraps the body of a `def` or a generator expression in a handler that calls this, and raises the
    result (gh-96793). So a StopIteration comes out unchanged from a lambda or a top-level `await`,
    and when it is thrown into a generator that has not started.
    """
    frame = tstate.current_frame  # C:145
    # invariant: frame.owner is FRAME_OWNED_BY_GENERATOR  # C:146
    # invariant: PyObject_TypeCheck(exc, PyExc_BaseException)  # C:147
    msg = ""  # C:148
    if PyErr_GivenExceptionMatches(exc, PyExc_StopIteration):  # C:149
        msg = "generator raised StopIteration"  # C:150
        if frame.f_executable.co_flags & CO_ASYNC_GENERATOR != 0:  # C:151
            msg = "async generator raised StopIteration"  # C:152
        elif frame.f_executable.co_flags & CO_COROUTINE != 0:  # C:154
            msg = "coroutine raised StopIteration"  # C:155
    # A coroutine may raise this: it is how an `async def __anext__` ends the loop.
    elif (  # C:158-159
        frame.f_executable.co_flags & CO_ASYNC_GENERATOR != 0
        and PyErr_GivenExceptionMatches(exc, PyExc_StopAsyncIteration)
    ):
        msg = "async generator raised StopAsyncIteration"  # C:164
    if msg != "":  # C:166
        cause = PyErr_Restore(Py_NewRef(exc), NULL)  # C:167-179
        err = _PyErr_FormatFromCause(PyExc_RuntimeError, msg, cause)  # C:167-179
        raised = Py_NewRef(PyErr_GetRaisedException(err))  # C:171
        del err  # ours: the result is an object, and no longer an error
        return raised  # C:181
    return Py_NewRef(exc)  # C:183
