"""Where generators meet the eval loop: resuming a frame, and the opcodes that suspend and delegate.

An opcode's handler returns None to carry on, an instruction's index to jump, or a label with its
value: `ERROR, err` is the C's `goto error`.
"""

from types import TracebackType

import vm
from internal.host.exceptions import set_traceback, stop_iteration_value
from internal.host.natives import is_native
from internal.host.recursion import VIA_METHOD, VIA_SEND, VIA_SLOT, guarded, uncounted
from internal.host.reporting import write_unraisable
from internal.host.signals import handle_pending
from internal.host.typeslots import lookup, tp_name
from objects.abstract import PyIter_Check, PyObject_CallMethodOneArg, call_slot, tp_iternext
from objects.awaitable import is_coroutine
from objects.close import GeneratorClose
from objects.code import (
    CO_COROUTINE,
    CO_ITERABLE_COROUTINE,
    ERROR,
    EXCEPTION_UNWIND,
    LEAVE,
    RESUME_AFTER_YIELD_FROM,
    RESUME_OPARG_LOCATION_MASK,
    Exit,
    Next,
)
from objects.creation import _Py_MakeCoro
from objects.errors import (
    NULL,
    Error,
    PyErr_ExceptionMatches,
    PyErr_SetString,
    PyObject_Call,
    PyObject_GetOptionalAttr,
)
from objects.frame import (
    FRAME_CLEARED,
    FRAME_CREATED,
    FRAME_EXECUTING,
    FRAME_STATE_FINISHED,
    FRAME_STATE_SUSPENDED,
    FRAME_SUSPENDED,
    FRAME_SUSPENDED_YIELD_FROM,
    Frame,
    _PyFrame_StackPush,
    _PyGen_GetGeneratorFromFrame,
)
from objects.genobject import (
    PyAsyncGen_CheckExact,
    PyCoro_CheckExact,
    PyGen_CheckExact,
    PyGenObject,
)
from objects.send import NON_INIT_CORO_MSG, _PyGen_FetchStopIterationValue
from objects.vm_protocol import PYGEN_ERROR, PYGEN_NEXT, PYGEN_RETURN, SendResult
from vm.awaiting import _PyEval_GetANext, _PyEval_GetAwaitable
from vm.thread_state import _PyErr_ChainStackItem, _PyThreadState_GET


# CPython: Objects/genobject.c:192 gen_send_ex2
def GenSendEx(gen: PyGenObject, arg: object, exc: Error, closing: bool) -> SendResult:
    """Resume a frame with a value, or with `exc`, and say whether it yielded, returned or failed.

    `arg` is NULL for `next()`. Where the C has a flag and a pending error, `exc` is the error.
    """
    tstate = _PyThreadState_GET()  # C:195

    if gen.gi_frame_state is FRAME_CREATED and arg is not NULL and arg is not None:  # C:199
        msg = "can't send non-None value to a just-started generator"  # C:200-201
        if PyCoro_CheckExact(gen):  # C:202
            msg = NON_INIT_CORO_MSG  # C:203
        elif PyAsyncGen_CheckExact(gen):  # C:205
            msg = "can't send non-None value to a just-started async generator"  # C:206-207
        return PYGEN_ERROR, None, PyErr_SetString(TypeError, msg)  # C:209-210
    if gen.gi_frame_state is FRAME_EXECUTING:  # C:212
        msg = "generator already executing"  # C:213
        if PyCoro_CheckExact(gen):  # C:214
            msg = "coroutine already executing"  # C:215
        elif PyAsyncGen_CheckExact(gen):  # C:217
            msg = "async generator already executing"  # C:218
        return PYGEN_ERROR, None, PyErr_SetString(ValueError, msg)  # C:220-221
    if FRAME_STATE_FINISHED(gen.gi_frame_state):  # C:223
        if PyCoro_CheckExact(gen) and not closing:  # C:224
            msg = "cannot reuse already awaited coroutine"
            exc = PyErr_SetString(RuntimeError, msg)  # C:228-230
        elif arg is not NULL and exc is None:  # C:232
            return PYGEN_RETURN, None, None  # C:235-236
        # A thrown exception comes straight back. With none, this is how `next()` learns of the end.
        return PYGEN_ERROR, NULL if exc is None else None, exc  # C:238

    # This becomes the value of the `yield`. A new frame's first instruction discards it.
    arg_obj = None if arg is NULL else arg  # C:245
    _PyFrame_StackPush(gen.gi_iframe, arg_obj)  # C:246

    gen.gi_exc_state.previous_item = tstate.exc_info  # C:248-249
    tstate.exc_info = gen.gi_exc_state  # C:250

    if exc is not None:  # C:252
        _PyErr_ChainStackItem(tstate, exc)  # C:254

    gen.gi_frame_state = FRAME_EXECUTING  # C:257
    result, err = vm.EvalFrame(gen, exc, tstate, VIA_SLOT)  # C:259

    if err is None:  # C:267
        # Only the state tells a yield from a return.
        if FRAME_STATE_SUSPENDED(gen.gi_frame_state):  # C:268
            return PYGEN_NEXT, result, None  # C:269-270
        if result is None and not PyAsyncGen_CheckExact(gen) and arg is NULL:  # C:273
            result = NULL  # C:275

    ended = err is not None or result is NULL
    return PYGEN_ERROR if ended else PYGEN_RETURN, result, err  # C:286-287


# CPython: Objects/genobject.c:336 gen_close_iter
def GenClose(yf: object) -> Error:
    """Close the delegate of a `yield from` or `await`. What it returns is discarded."""
    if PyGen_CheckExact(yf) or PyCoro_CheckExact(yf):  # C:340
        _, err = guarded(3, GeneratorClose, yf)  # C:341
        if err is not None:  # C:342
            return err  # C:343
    else:
        meth, err = PyObject_GetOptionalAttr(yf, "close")
        if err is not None:  # C:347
            write_unraisable(err, "while closing generator", yf)  # C:348-349
        if err is None and meth is not NULL:  # C:351
            _, err = PyObject_Call(meth)  # C:352
            if err is not None:  # C:354
                return err  # C:355
    return None  # C:359


def SetException(exc: BaseException, tb: TracebackType | None = None) -> BaseException:
    """`PyErr_Restore`: make an exception ready to throw. A `tb` becomes its whole traceback.

    The C then leaves it pending on the thread. Here it is returned, to be passed to `GenSendEx`.
    """
    if tb is not None:
        set_traceback(exc, tb)
    return exc


# CPython: Python/bytecodes.c:224 RESUME
def RESUME(frame: Frame, oparg: int) -> Next:
    """Let signals in, unless a delegate is suspended here: they are for the innermost frame."""
    if oparg & RESUME_OPARG_LOCATION_MASK < RESUME_AFTER_YIELD_FROM:  # C:165
        handle_pending()  # C:168-170
    return None


# CPython: Python/bytecodes.c:436 END_SEND
def END_SEND(frame: Frame, oparg: int) -> Next:
    """`receiver, value -- value`: the delegate has finished."""
    del frame.localsplus[-2]  # C:437-439
    return None


# CPython: Python/bytecodes.c:1230 GET_AITER
def GET_AITER(frame: Frame, oparg: int) -> Next:
    """`obj -- iter`: begin an `async for`."""
    obj = frame.localsplus.pop()  # C:1232
    getter = lookup(type(obj), "__aiter__")  # C:1236-1237

    if getter is NULL:  # C:1240
        msg = f"'async for' requires an object with __aiter__ method, got {tp_name(obj, 100)}"
        return ERROR, PyErr_SetString(TypeError, msg)  # C:1241-1246

    iter_o, err = call_slot(getter, obj)  # C:1249
    del obj  # C:1250
    if err is not None:  # C:1251
        return ERROR, err

    if lookup(type(iter_o), "__anext__") is NULL:  # C:1253-1254
        msg = "'async for' received an object from __aiter__ that does not implement __anext__"
        return ERROR, PyErr_SetString(TypeError, f"{msg}: {tp_name(iter_o, 100)}")  # C:1256-1261
    frame.localsplus.append(iter_o)  # C:1263
    return None


# CPython: Python/bytecodes.c:1266 GET_ANEXT
def GET_ANEXT(frame: Frame, oparg: int) -> Next:
    """`aiter -- aiter, awaitable`: ask for the next item of an `async for`."""
    awaitable_o, err = _PyEval_GetANext(frame.localsplus[-1])  # C:1267
    if err is not None:  # C:1268
        return ERROR, err  # C:1269
    frame.localsplus.append(awaitable_o)  # C:1271
    return None


# CPython: Python/bytecodes.c:1274 GET_AWAITABLE
def GET_AWAITABLE(frame: Frame, oparg: int) -> Next:
    """`iterable -- iter`: begin an `await`. `oparg` is 1 for `__aenter__`, 2 for `__aexit__`."""
    iter_o, err = _PyEval_GetAwaitable(frame.localsplus.pop(), oparg)  # C:1275-1276
    if err is not None:  # C:1277
        return ERROR, err
    frame.localsplus.append(iter_o)  # C:1278
    return None


# CPython: Python/bytecodes.c:1297 SEND
def SEND(frame: Frame, end_send: int) -> Next:
    """`receiver, v -- receiver, retval`: one round of delegation.

    If the receiver yields, the YIELD_VALUE that follows passes the value on. If it returns, the
    jump ends the loop.
    """
    v = frame.localsplus.pop()
    receiver_o = frame.localsplus[-1]  # C:1298
    if (  # C:1301-1303
        PyGen_CheckExact(receiver_o) or PyCoro_CheckExact(receiver_o)
    ) and receiver_o.gi_frame_state < FRAME_EXECUTING:
        # The frame is entered directly: no gen_send_ex2, and no StopIteration when it returns.
        gen, tstate = receiver_o, frame.tstate  # C:1305
        _PyFrame_StackPush(gen.gi_iframe, v)  # C:1307
        del v  # C:1308
        gen.gi_frame_state = FRAME_EXECUTING  # C:1310
        gen.gi_exc_state.previous_item = tstate.exc_info  # C:1311
        tstate.exc_info = gen.gi_exc_state  # C:1312
        # The C switches frames within one loop. The mirror recurses.
        retval_o, err = vm.EvalFrame(gen, None, tstate, VIA_SEND)  # C:1314-1317
        if err is not None:
            return ERROR, err
        frame.localsplus.append(retval_o)
        return end_send if gen.gi_frame_state is FRAME_CLEARED else None

    if v is None and PyIter_Check(receiver_o):  # C:1319
        retval_o, err = tp_iternext(receiver_o)  # C:1320
    else:
        retval_o, err = uncounted(  # C:1323-1325
            VIA_METHOD, PyObject_CallMethodOneArg, receiver_o, "send", v
        )
    jump = None
    if err is not None or retval_o is NULL:  # C:1327
        retval_o, err = _PyGen_FetchStopIterationValue(err)  # C:1332
        if err is None:  # C:1333
            jump = end_send  # C:1335
        else:
            return ERROR, err  # C:1338-1339
    frame.localsplus.append(retval_o)  # C:1343
    return jump


# CPython: Python/bytecodes.c:1370 YIELD_VALUE
def YIELD_VALUE(frame: Frame, oparg: int) -> Exit:
    """`retval --`: suspend. `oparg` is 1 when the value is a delegate's, being passed on."""
    retval = frame.localsplus.pop()
    frame.instr_ptr += 1  # C:1375
    gen = _PyGen_GetGeneratorFromFrame(frame)  # C:1376
    gen.gi_frame_state = FRAME_SUSPENDED_YIELD_FROM if oparg else FRAME_SUSPENDED  # C:1379
    frame.tstate.exc_info = gen.gi_exc_state.previous_item  # C:1383
    gen.gi_exc_state.previous_item = None  # C:1384
    return LEAVE, retval  # C:1387-1400


# CPython: Python/bytecodes.c:1441 END_ASYNC_FOR
def END_ASYNC_FOR(frame: Frame, oparg: int) -> Next:
    """`aiter, exc --`: the handler around the await of `__anext__()`."""
    exc = frame.localsplus[-1]  # C:1444
    if PyErr_ExceptionMatches(exc, StopAsyncIteration):  # C:1447-1448
        del frame.localsplus[-2:]  # C:1449
        return None
    return EXCEPTION_UNWIND, exc  # C:1453-1455


# CPython: Python/bytecodes.c:1470 CLEANUP_THROW
def CLEANUP_THROW(frame: Frame, oparg: int) -> Next:
    """`sub_iter, last_sent_val, exc -- None, value`: the handler around a delegating yield.

    A delegate that answers throw() by returning gets here as StopIteration, which is no error.
    """
    exc_value = frame.localsplus[-1]  # C:1471
    if PyErr_ExceptionMatches(exc_value, StopIteration):  # C:1477-1478
        frame.localsplus[-3:] = None, stop_iteration_value(exc_value)  # C:1479-1481
        return None
    return EXCEPTION_UNWIND, exc_value  # C:1484-1486


# CPython: Python/bytecodes.c:3090 GET_YIELD_FROM_ITER
def GET_YIELD_FROM_ITER(frame: Frame, oparg: int) -> Next:
    """`iterable -- iter`: begin a `yield from`."""
    iterable_o = frame.localsplus[-1]  # C:3092
    if is_coroutine(iterable_o):  # C:3093
        if not frame.f_code.co_flags & (CO_COROUTINE | CO_ITERABLE_COROUTINE):  # C:3095
            msg = "cannot 'yield from' a coroutine object in a non-coroutine generator"
            return ERROR, PyErr_SetString(TypeError, msg)  # C:3098-3101
        iter_o = iterable_o  # C:3103
    elif PyGen_CheckExact(iterable_o) or is_native(iterable_o):  # C:3106
        iter_o = iterable_o  # C:3107
    else:
        iter_o, err = PyObject_Call(iter, iterable_o)  # C:3112
        if err is not None:  # C:3113
            return ERROR, err  # C:3114
    frame.localsplus[-1] = iter_o  # C:3116
    return None


# CPython: Python/bytecodes.c:4981 RETURN_GENERATOR
def RETURN_GENERATOR(frame: Frame, oparg: int) -> Exit:
    """A call's first act: move its frame into a new object, and return that. The body waits."""
    gen = _Py_MakeCoro(frame.f_funcobj, frame.f_code)  # C:4983-4984
    frame.instr_ptr += 1  # C:4989
    gen.gi_iframe = frame  # C:4990
    gen.gi_frame_state = FRAME_CREATED  # C:4992
    return LEAVE, gen  # C:4995-5000
