"""A program that is recorded along with the scenarios, to take the branches that they do not.

Some need CPython's C API, which the mirror's own functions stand for here. Others need a tool, a
deep stack or a broken `warnings` module, which a scenario cannot ask of another interpreter.
"""

import gc
import sys
import types
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from inspect import CO_COROUTINE, CO_GENERATOR
from itertools import product
from typing import Any

from objects.abstract import PyIter_Send
from objects.async_gen_asend import async_gen_wrapped_val_dealloc
from objects.coroutine import coro_wrapper_dealloc
from objects.creation import _Py_MakeCoro
from objects.frame import FRAME_OWNED_BY_THREAD, Frame
from objects.runtime import NULL, _PyThreadState_GET
from vm import GenClose, GenSendEx
from vm.ceval import _PyEval_FrameClearAndPop

# Any: this misuses its generators on purpose.

KEPT: list[object] = []


def plain() -> Any:
    yield 1
    return 2


def catching() -> Any:
    with suppress(KeyError):
        raise KeyError
    yield


def delegating(delegate: Any) -> Any:
    return (yield from delegate)


def looping(items: Any) -> Any:
    for _ in items:
        yield


async def coroutine() -> None:
    pass


async def awaiting(awaitable: Any) -> None:
    await awaitable


async def asynchronous() -> Any:
    yield


def fail(*_: object) -> Any:
    raise ValueError


def attempt(function: Callable[..., object], *args: object) -> None:
    with suppress(Exception):
        function(*args)


def call_from_c() -> None:
    class Sender:
        def send(self, value: object) -> None:
            pass

    others = iter([1]), map(fail, [1]), coroutine().__await__(), Sender()
    for receiver in (plain(), coroutine(), asynchronous(), *others):
        for value in (None, None, 1):
            PyIter_Send(receiver, value)

    for make in (plain, catching, coroutine, asynchronous):
        for arg, exc, closing in product((NULL, None), (None, KeyError()), (False, True)):
            gen: Any = make()
            for _ in range(3):
                GenSendEx(gen, arg, exc, closing)
    GenClose(started(plain()))
    attempt(next, asynchronous().asend(1))
    KEPT.append(_Py_MakeCoro(plain, plain.__code__))


def end_ordinary_frame() -> None:
    """A port's eval loop also ends the frames of ordinary calls through the mirror."""
    frame = Frame()
    frame.owner, frame.frame_obj, frame.stack = FRAME_OWNED_BY_THREAD, NULL, []
    frame.f_funcobj, frame.f_executable = plain, plain.__code__
    _PyEval_FrameClearAndPop(_PyThreadState_GET(), frame)


def free_wrappers() -> None:
    """The host frees these two by itself, where a port calls their deallocators."""
    wrapper: Any = coroutine().__await__()
    agen = asynchronous()
    wrapped: Any = PyIter_Send(agen, None)[1]
    coro_wrapper_dealloc(wrapper)
    async_gen_wrapped_val_dealloc(wrapped)


def specialize() -> None:
    """FOR_ITER and SEND get used to generators, and then meet whatever does not suit them."""

    def warm_up() -> None:
        for _ in range(4):
            list(looping(plain()))
            list(delegating(plain()))
            attempt(awaiting(coroutine()).send, None)

    def reentering(outer: Callable[[Any], Iterator[object]]) -> Any:
        def inner() -> Any:
            yield next(outer(running))

        running = inner()
        return running

    finished = plain()
    list(finished)
    for outer in (looping, delegating):
        for operand in (finished, reentering(outer), [1]):
            warm_up()
            attempt(list, outer(operand))
    tstate = _PyThreadState_GET()
    warm_up()
    tstate.eval_frame = True
    warm_up()
    tstate.eval_frame = False


def overflow() -> None:
    tstate = _PyThreadState_GET()
    for exc in (None, KeyError()):
        gen, depth = started(plain()), tstate.depth
        tstate.depth = sys.getrecursionlimit()
        GenSendEx(gen, None, exc, False)
        tstate.depth = depth


def fail_in_tools() -> None:
    monitoring, tool = sys.monitoring, sys.monitoring.DEBUGGER_ID
    events = monitoring.events
    for event in (
        events.EXCEPTION_HANDLED,
        events.RAISE,
        events.RERAISE,
        events.PY_THROW,
        events.PY_UNWIND,
    ):

        def fail_once(code: types.CodeType, *_: object) -> None:
            if code.co_flags & (CO_GENERATOR | CO_COROUTINE):
                monitoring.set_events(tool, 0)
                fail()

        monitoring.use_tool_id(tool, "rare paths")
        monitoring.register_callback(tool, event, fail_once)
        for action in TOOL_ACTIONS:
            monitoring.set_events(tool, event)
            attempt(action)
        monitoring.free_tool_id(tool)


def started(gen: Any) -> Any:
    next(gen)
    return gen


async def iterating(items: Any) -> None:
    async for _ in items:
        pass


class Failing:
    __aiter__ = fail


class FailingLater:
    def __aiter__(self) -> Any:
        return self

    async def __anext__(self) -> None:
        fail()


TOOL_ACTIONS: Iterable[Callable[[], object]] = (
    lambda: next(catching()),
    lambda: started(plain()).throw(KeyError),
    lambda: started(plain()).close(),
    lambda: started(delegating(plain())).throw(KeyError),
    lambda: list(delegating(coroutine().__await__())),
    lambda: iterating(FailingLater()).send(None),
)


def drop_unawaited() -> None:
    """With warnings that fail, or that keep the object alive, and with no helper in `warnings`."""
    helper = vars(warnings).pop("_warn_unawaited_coroutine")
    for action in ("error", "always"):
        with warnings.catch_warnings(action=action):
            attempt(coroutine)
            asynchronous().asend(None)
            asynchronous().aclose()
    with warnings.catch_warnings(action="always"):
        warnings.showwarning = lambda *_, **__: KEPT.append(gc.get_objects())
        asynchronous().asend(None)
        asynchronous().aclose()
    for name in (helper.__name__, "__getattr__"):
        vars(warnings)[name] = fail
        attempt(coroutine)
        del vars(warnings)[name]
    vars(warnings)[helper.__name__] = helper


def await_wrongly() -> None:
    class Marked:
        __await__ = types.coroutine(lambda self: (yield))

    class Broken:
        __await__ = fail

    class Manager:
        __aenter__ = __aexit__ = Broken

    async def entering(manager: Any) -> None:
        async with manager:
            pass

    for awaitable in (Marked(), asynchronous()):
        attempt(awaiting(awaitable).send, None)
    attempt(entering(Manager()).send, None)
    attempt(next, delegating(asynchronous()))


def clear_running() -> Any:
    sys._getframe().clear()
    yield


def main() -> None:
    sys.unraisablehook = lambda _: None
    call_from_c()
    end_ordinary_frame()
    free_wrappers()
    specialize()
    fail_in_tools()
    drop_unawaited()
    attempt(next, clear_running())
    await_wrongly()
    attempt(iterating(Failing()).send, None)
    overflow()
    sys.set_coroutine_origin_tracking_depth(100)
    coroutine().close()


if __name__ == "__main__":
    main()
