"""The opcodes that make, suspend, resume and finish a generator's frame.

Each opcode's effect on the value stack is given as `before -- after`. On entry
`frame.instr_ptr` is the instruction, and `frame.next_instr` is the one after it.
"""

from objects.creation import _Py_MakeCoro
from objects.frame import FRAME_OWNED_BY_GENERATOR, Frame, ThreadState, _PyGen_GetGeneratorFromFrame
from objects.generator import _PyGen_FetchStopIterationValue
from objects.macros import (
    CO_COROUTINE,
    CO_ITERABLE_COROUTINE,
    RESUME_AFTER_YIELD_FROM,
    RESUME_OPARG_LOCATION_MASK,
    SLOT_AM_AITER,
    SLOT_AM_ANEXT,
    SLOT_TP_ITER,
    SLOT_TP_ITERNEXT,
    PyErr_ExceptionMatches,
    PyIter_Check,
)
from objects.runtime import (
    NO_FRAME,
    NULL,
    New,
    Py_INCREF,
    Py_NewRef,
    PyCoro_CheckExact,
    PyErr_GivenExceptionMatches,
    PyErr_Restore,
    PyErr_SetString,
    PyExc_StopAsyncIteration,
    PyExc_StopIteration,
    PyExc_TypeError,
    PyGen_CheckExact,
    PyObject_CallMethodOneArg,
    PyStopIteration_Value,
    _PyFrame_StackPeek,
    call_slot,
    has_slot,
    tp_name,
)
from objects.structs import (
    FRAME_CREATED,
    FRAME_EXECUTING,
    FRAME_SUSPENDED,
    FRAME_SUSPENDED_YIELD_FROM,
    PyGenObject,
)
from vm.ceval import (
    PY_MONITORING_EVENT_RAISE,
    PY_MONITORING_EVENT_RERAISE,
    Exit,
    _PyEval_FrameClearAndPop,
    _PyEval_GetANext,
    _PyEval_GetAwaitable,
    exception_unwind,
    start_frame,
)
from vm.runtime import (
    _Py_EnterRecursivePy,
    _Py_HandlePending,
    _Py_LeaveRecursiveCallPy,
    _PyFrame_StackPop,
    _PyFrame_StackPush,
    do_monitor_exc,
)

# ours: the C's generator of opcodes defines it for each. SEND and FOR_ITER have one cache entry.
INSTRUCTION_SIZE = 2


# CPython: Python/bytecodes.c:224 RESUME
def RESUME(tstate: ThreadState, frame: Frame, oparg: int) -> Exit:
    """`--`: the first instruction of the body, and the one after each yield."""
    # In a chain of `yield from` or `await`, a signal waits for the innermost frame. Raised here,
    # it would skip the delegate's handlers and leave it suspended (bpo-30039).
    if oparg & RESUME_OPARG_LOCATION_MASK < RESUME_AFTER_YIELD_FROM:  # C:165
        return frame, _Py_HandlePending(tstate)  # C:169-170
    return frame, None  # ours: the next instruction


# CPython: Python/bytecodes.c:408 END_FOR
def END_FOR(tstate: ThreadState, frame: Frame, oparg: int) -> Exit:
    """`value --`: drop what a generator returned to FOR_ITER_GEN. FOR_ITER jumps over this."""
    _PyFrame_StackPop(frame)  # C:414
    return frame, None  # ours: the next instruction


# CPython: Python/bytecodes.c:436 END_SEND
def END_SEND(tstate: ThreadState, frame: Frame, oparg: int) -> Exit:
    """`receiver, value -- value`: the delegate has finished."""
    value = _PyFrame_StackPop(frame)  # C:437
    _PyFrame_StackPop(frame)  # C:439
    _PyFrame_StackPush(frame, value)  # ours: the output
    return frame, None  # ours: the next instruction


# CPython: Python/bytecodes.c:1177 INTERPRETER_EXIT
def INTERPRETER_EXIT(tstate: ThreadState, frame: Frame) -> New[object]:
    """`retval --`: the entry frame's only instruction. It gives the eval loop's result."""
    # invariant: frame.owner is FRAME_OWNED_BY_INTERPRETER  # C:1178
    tstate.current_frame = frame.previous  # C:1181
    result = _PyFrame_StackPop(frame)  # C:1183
    return result  # C:1196


# CPython: Python/bytecodes.c:1202 RETURN_VALUE
def RETURN_VALUE(tstate: ThreadState, frame: Frame, oparg: int) -> Exit:
    """`retval --`: finish, and push the value in the frame that resumed this one.

    No StopIteration is made here. That frame goes on at its `return_offset`, which is how SEND and
    FOR_ITER_GEN tell a return from a yield.
    """
    # invariant: frame.owner is not FRAME_OWNED_BY_INTERPRETER  # C:1203
    temp = _PyFrame_StackPop(frame)  # C:1204
    # invariant: STACK_LEVEL(frame) == 0  # C:1207
    _Py_LeaveRecursiveCallPy(tstate)  # C:1208
    # Off the stack first: clearing it runs finalizers, which can look at the stack (gh-99729).
    dying = frame  # C:1210
    frame = dying.previous  # C:1211
    tstate.current_frame = frame  # C:1211
    _PyEval_FrameClearAndPop(tstate, dying)  # C:1212
    frame.next_instr = frame.instr_ptr + frame.return_offset  # C:1214
    _PyFrame_StackPush(frame, temp)  # C:1215
    return frame, None  # ours: the next instruction


# CPython: Python/bytecodes.c:1230 GET_AITER
def GET_AITER(tstate: ThreadState, frame: Frame, oparg: int) -> Exit:
    """`obj -- iter`: begin an `async for` (PEP 492)."""
    obj = _PyFrame_StackPop(frame)  # C:1232

    if not has_slot(obj, SLOT_AM_AITER):  # C:1234-1240
        msg = "'async for' requires an object with __aiter__ method, got"  # C:1242-1243
        refusal = PyErr_SetString(PyExc_TypeError, f"{msg} {tp_name(obj, 100)}")  # C:1241-1244
        del obj  # C:1245
        return frame, refusal  # C:1246

    iter_o, err = call_slot(obj, SLOT_AM_AITER)  # C:1249
    del obj  # C:1250
    if err is not None:  # C:1251
        return frame, err  # C:1251

    # `__aiter__` returns the iterator itself, not an awaitable for it (bpo-31709).
    if not has_slot(iter_o, SLOT_AM_ANEXT):  # C:1253-1254
        msg = (  # C:1257-1259
            "'async for' received an object from __aiter__ "
            f"that does not implement __anext__: {tp_name(iter_o, 100)}"
        )
        err = PyErr_SetString(PyExc_TypeError, msg)  # C:1256-1259
        del iter_o  # C:1260
        return frame, err  # C:1261
    _PyFrame_StackPush(frame, iter_o)  # C:1263
    return frame, None  # ours: the next instruction


# CPython: Python/bytecodes.c:1266 GET_ANEXT
def GET_ANEXT(tstate: ThreadState, frame: Frame, oparg: int) -> Exit:
    """`aiter -- aiter, awaitable`: ask for the next item of an `async for`."""
    awaitable_o, err = _PyEval_GetANext(_PyFrame_StackPeek(frame))  # C:1267
    if err is not None:  # C:1268
        return frame, err  # C:1269
    _PyFrame_StackPush(frame, awaitable_o)  # C:1271
    return frame, None  # ours: the next instruction


# CPython: Python/bytecodes.c:1274 GET_AWAITABLE
def GET_AWAITABLE(tstate: ThreadState, frame: Frame, oparg: int) -> Exit:
    """`iterable -- iter`: begin an `await`. `oparg` is 1 for `__aenter__`, 2 for `__aexit__`."""
    iterable = _PyFrame_StackPop(frame)  # ours: the input
    iter_o, err = _PyEval_GetAwaitable(iterable, oparg)  # C:1275
    del iterable  # C:1276
    if err is not None:  # C:1277
        return frame, err  # C:1277
    _PyFrame_StackPush(frame, iter_o)  # C:1278
    return frame, None  # ours: the next instruction


# CPython: Python/bytecodes.c:1297 SEND
def SEND(tstate: ThreadState, frame: Frame, oparg: int) -> Exit:
    """`receiver, v -- receiver, retval`: one round of `yield from` (PEP 380) or `await`.

    If the receiver yields, the YIELD_VALUE that follows passes the value on. If it returns, a jump
    of `oparg` ends the loop.
    """
    v = _PyFrame_StackPop(frame)  # ours: the input
    receiver_o = _PyFrame_StackPeek(frame)  # C:1298
    # invariant: frame.owner is not FRAME_OWNED_BY_INTERPRETER  # C:1300
    # The eval loop switches to the delegate's frame, so a long chain needs no C stack. This skips
    # gen_send_ex2, and so its check that a frame which has not started is sent None.
    if (  # C:1301-1303
        not tstate.eval_frame
        and (PyGen_CheckExact(receiver_o) or PyCoro_CheckExact(receiver_o))
        and receiver_o.gi_frame_state < FRAME_EXECUTING
    ):
        gen: PyGenObject = receiver_o  # C:1305
        gen_frame = gen.gi_iframe  # C:1306
        _PyFrame_StackPush(gen_frame, v)  # C:1307
        gen.gi_frame_state = FRAME_EXECUTING  # C:1310
        gen_frame.generator = gen  # ours: a frame on the stack knows its generator
        gen.gi_exc_state.previous_item = tstate.exc_info  # C:1311
        tstate.exc_info = gen.gi_exc_state  # C:1312
        frame.return_offset = INSTRUCTION_SIZE + oparg  # C:1314
        # invariant: gen_frame.previous is NO_FRAME  # C:1315
        gen_frame.previous = frame  # C:1316
        tstate.current_frame = gen_frame  # C:1317
        return start_frame(tstate, gen_frame)  # C:1317
    # So a plain iterator, which has no `send`, works as long as only None is sent.
    if v is None and PyIter_Check(receiver_o):  # C:1319
        retval_o, err = call_slot(receiver_o, SLOT_TP_ITERNEXT)  # C:1320
    else:
        retval_o, err = PyObject_CallMethodOneArg(receiver_o, "send", v)  # C:1323-1325
    if err is not None or retval_o is NULL:  # C:1327
        # The StopIteration goes no further than this, but a debugger is told of it.
        if err is not None and PyErr_ExceptionMatches(err, PyExc_StopIteration):  # C:1328-1329
            err = do_monitor_exc(frame, frame.instr_ptr, PY_MONITORING_EVENT_RAISE, err)  # C:1330
        retval_o, err = _PyGen_FetchStopIterationValue(err)  # C:1332
        if err is None:  # C:1333
            # invariant: retval_o is not NULL  # C:1334
            frame.next_instr += oparg  # C:1335
        else:
            del v  # C:1338
            return frame, err  # C:1339
    del v  # C:1342
    _PyFrame_StackPush(frame, retval_o)  # C:1343
    return frame, None  # ours: the next instruction


# CPython: Python/bytecodes.c:1364 SEND_GEN
def SEND_GEN(tstate: ThreadState, frame: Frame, oparg: int) -> Exit:
    """`receiver, v -- receiver`: what a SEND becomes once it has met a generator or a coroutine.

    It is quicker than SEND (gh-87849), and does not check the recursion limit. So a port needs it
    to resume a chain of delegates that is deeper than the limit, as CPython can. It gives no frame
    if the receiver does not suit. The eval loop then runs SEND.
    """
    if tstate.eval_frame:  # C:3976
        return NO_FRAME, None  # C:3976
    v = _PyFrame_StackPop(frame)  # ours: the input
    receiver = _PyFrame_StackPeek(frame)  # C:1349
    if (  # C:1350-1351
        not (PyGen_CheckExact(receiver) or PyCoro_CheckExact(receiver))
        or receiver.gi_frame_state >= FRAME_EXECUTING
    ):
        _PyFrame_StackPush(frame, v)  # ours: the input goes back for SEND
        return NO_FRAME, None  # C:1350-1351
    gen: PyGenObject = receiver  # ours: the C casts before it knows the type
    gen_frame = gen.gi_iframe  # C:1353
    _PyFrame_StackPush(gen_frame, v)  # C:1354
    gen.gi_frame_state = FRAME_EXECUTING  # C:1356
    gen_frame.generator = gen  # ours: a frame on the stack knows its generator
    gen.gi_exc_state.previous_item = tstate.exc_info  # C:1357
    tstate.exc_info = gen.gi_exc_state  # C:1358
    frame.return_offset = INSTRUCTION_SIZE + oparg  # C:1360
    gen_frame.previous = frame  # C:1361
    return _PUSH_FRAME(tstate, gen_frame)  # C:1368


# CPython: Python/bytecodes.c:1370 YIELD_VALUE
def YIELD_VALUE(tstate: ThreadState, frame: Frame, oparg: int) -> Exit:
    """`retval --`: suspend, and push the value in the frame that resumed this one.

    `oparg` is 1 when the value is a delegate's, being passed on. This must never fail: the handler
    around it would take the error for one that was thrown in.
    """
    # invariant: frame.owner is not FRAME_OWNED_BY_INTERPRETER  # C:1374
    frame.instr_ptr += 1  # C:1375
    gen = _PyGen_GetGeneratorFromFrame(frame)  # C:1376
    frame.generator = None  # ours: a lasting link would keep the generator alive
    # invariant: FRAME_SUSPENDED_YIELD_FROM == FRAME_SUSPENDED + 1  # C:1377
    # invariant: oparg == 0 or oparg == 1  # C:1378
    # Only this state tells throw() and close() that there is a delegate (gh-111354).
    if oparg == 0:  # C:1379
        gen.gi_frame_state = FRAME_SUSPENDED  # C:1379
    else:
        gen.gi_frame_state = FRAME_SUSPENDED_YIELD_FROM  # C:1379
    temp = _PyFrame_StackPop(frame)  # C:1380
    # The exception that the generator is handling stays with it, out of the caller's sight.
    tstate.exc_info = gen.gi_exc_state.previous_item  # C:1383
    gen.gi_exc_state.previous_item = None  # C:1384
    _Py_LeaveRecursiveCallPy(tstate)  # C:1385
    gen_frame = frame  # C:1386
    frame = frame.previous  # C:1387
    tstate.current_frame = frame  # C:1387
    gen_frame.previous = NO_FRAME  # C:1388
    frame.next_instr = frame.instr_ptr + INSTRUCTION_SIZE  # C:1399
    _PyFrame_StackPush(frame, temp)  # C:1400
    return frame, None  # ours: the next instruction


# CPython: Python/bytecodes.c:1441 END_ASYNC_FOR
def END_ASYNC_FOR(tstate: ThreadState, frame: Frame, oparg: int) -> Exit:
    """`aiter, exc --`: the handler around the await of `__anext__()`, which ends the loop."""
    exc = _PyFrame_StackPeek(frame)  # C:1444
    # invariant: PyObject_TypeCheck(exc, PyExc_BaseException)  # C:1446
    if PyErr_GivenExceptionMatches(exc, PyExc_StopAsyncIteration):  # C:1447-1448
        exc = NULL  # ours: a borrowed name must not keep it alive
        _PyFrame_StackPop(frame)  # C:1449
        _PyFrame_StackPop(frame)  # C:1449
        return frame, None  # ours: the next instruction
    Py_INCREF(exc)  # C:1452
    err = PyErr_Restore(exc, NULL)  # C:1453
    err = do_monitor_exc(frame, frame.instr_ptr, PY_MONITORING_EVENT_RERAISE, err)  # C:1454
    return exception_unwind(tstate, frame, err)  # C:1455


# CPython: Python/bytecodes.c:1470 CLEANUP_THROW
def CLEANUP_THROW(tstate: ThreadState, frame: Frame, oparg: int) -> Exit:
    """`sub_iter, last_sent_val, exc -- None, value`: the handler around a delegating yield.

    A delegate that answers throw() by returning gets here as StopIteration, which is no error
    (gh-90997).
    """
    exc_value = _PyFrame_StackPeek(frame)  # C:1471
    # invariant: PyObject_TypeCheck(exc_value, PyExc_BaseException)  # C:1475
    if PyErr_GivenExceptionMatches(exc_value, PyExc_StopIteration):  # C:1477-1478
        value = Py_NewRef(PyStopIteration_Value(exc_value))  # C:1479
        exc_value = NULL  # ours: a borrowed name must not keep it alive
        exc_value_st = _PyFrame_StackPop(frame)  # ours: the input
        last_sent_val = _PyFrame_StackPop(frame)  # ours: the input
        _PyFrame_StackPop(frame)  # C:1480
        del exc_value_st  # C:1480
        del last_sent_val  # C:1480
        # None takes the delegate's place, for END_SEND to drop.
        _PyFrame_StackPush(frame, None)  # C:1481
        _PyFrame_StackPush(frame, value)  # ours: the output
        return frame, None  # ours: the next instruction
    err = PyErr_Restore(Py_NewRef(exc_value), NULL)  # C:1484
    err = do_monitor_exc(frame, frame.instr_ptr, PY_MONITORING_EVENT_RERAISE, err)  # C:1485
    return exception_unwind(tstate, frame, err)  # C:1486


# CPython: Python/bytecodes.c:3090 GET_YIELD_FROM_ITER
def GET_YIELD_FROM_ITER(tstate: ThreadState, frame: Frame, oparg: int) -> Exit:
    """`iterable -- iter`: begin a `yield from`."""
    iterable_o = _PyFrame_StackPeek(frame)  # C:3092
    if PyCoro_CheckExact(iterable_o):  # C:3093
        # Only a generator that `types.coroutine` has marked may drive a coroutine (PEP 492).
        if frame.f_executable.co_flags & (CO_COROUTINE | CO_ITERABLE_COROUTINE) == 0:  # C:3095
            msg = (  # C:3099-3100
                "cannot 'yield from' a coroutine object in a non-coroutine generator"
            )
            return frame, PyErr_SetString(PyExc_TypeError, msg)  # C:3098-3101
        return frame, None  # C:3103
    if PyGen_CheckExact(iterable_o):  # C:3106
        return frame, None  # C:3107
    iter_o, err = call_slot(iterable_o, SLOT_TP_ITER)  # C:3112
    if err is not None:  # C:3113
        return frame, err  # C:3114
    _PyFrame_StackPop(frame)  # C:3117
    _PyFrame_StackPush(frame, iter_o)  # ours: the output
    return frame, None  # ours: the next instruction


# CPython: Python/bytecodes.c:3490 FOR_ITER_GEN
def FOR_ITER_GEN(tstate: ThreadState, frame: Frame, oparg: int) -> Exit:
    """`iter -- iter`: what a FOR_ITER becomes once it has met a generator (PEP 659).

    It is quicker than `gen_iternext` (gh-96793), and like SEND_GEN does not check the recursion
    limit. It gives no frame if the iterator does not suit. The eval loop then runs FOR_ITER.
    """
    if tstate.eval_frame:  # C:3976
        return NO_FRAME, None  # C:3976
    iter = _PyFrame_StackPeek(frame)  # C:3469
    if not PyGen_CheckExact(iter):  # C:3470
        return NO_FRAME, None  # C:3470
    gen: PyGenObject = iter  # ours: the C casts before it knows the type
    if gen.gi_frame_state >= FRAME_EXECUTING:  # C:3478
        return NO_FRAME, None  # C:3478
    gen_frame = gen.gi_iframe  # C:3480
    _PyFrame_StackPush(gen_frame, None)  # C:3481
    gen.gi_frame_state = FRAME_EXECUTING  # C:3482
    gen_frame.generator = gen  # ours: a frame on the stack knows its generator
    gen.gi_exc_state.previous_item = tstate.exc_info  # C:3483
    tstate.exc_info = gen.gi_exc_state  # C:3484
    gen_frame.previous = frame  # C:3485
    # A return lands on the loop's END_FOR.
    frame.return_offset = INSTRUCTION_SIZE + oparg  # C:3487
    return _PUSH_FRAME(tstate, gen_frame)  # C:3494


# CPython: Python/bytecodes.c:4010 _PUSH_FRAME
def _PUSH_FRAME(tstate: ThreadState, new_frame: Frame) -> Exit:
    """Switch to a frame. Unlike `start_frame`, this counts it without checking the limit."""
    # invariant: not tstate.eval_frame  # C:4013
    # invariant: new_frame.previous is tstate.current_frame  # C:4018
    tstate.current_frame = new_frame  # C:4020
    _Py_EnterRecursivePy(tstate)  # C:4021
    new_frame.next_instr = new_frame.instr_ptr  # C:4023
    return new_frame, None  # ours: the next instruction


# CPython: Python/bytecodes.c:4981 RETURN_GENERATOR
def RETURN_GENERATOR(tstate: ThreadState, frame: Frame, oparg: int) -> Exit:
    """`--`: a call's first act. Move its frame into a new object, and return that.

    The arguments have been bound, so a wrong call has failed already. The body waits. With this
    opcode, calling a generator function is an ordinary call (bpo-46409).
    """
    func = frame.f_funcobj  # C:4983
    gen = _Py_MakeCoro(func, frame.f_executable)  # C:4984
    # invariant: STACK_LEVEL(frame) == 0  # C:4986
    frame.instr_ptr += 1  # C:4989
    gen.gi_iframe = frame  # C:4990
    # invariant: frame.frame_obj is NULL  # C:4991
    gen.gi_frame_state = FRAME_CREATED  # C:4992
    frame.owner = FRAME_OWNED_BY_GENERATOR  # C:4993
    _Py_LeaveRecursiveCallPy(tstate)  # C:4994
    prev = frame.previous  # C:4995
    frame.previous = NO_FRAME  # C:4996
    tstate.current_frame = prev  # C:4997
    prev.next_instr = prev.instr_ptr + prev.return_offset  # C:4998
    _PyFrame_StackPush(prev, gen)  # C:5000
    return prev, None  # ours: the next instruction
