"""Calling and making functions.

For a call, the stack holds the callable, then a first argument or NULL, then the other arguments.
LOAD_ATTR gives a method already bound. The callee can free an argument with `del`, so no variable
here holds one.
"""

from dis import _intrinsic_1_descs, _special_method_names  # type: ignore[attr-defined]  # not in typeshed
from types import MethodType

from internal.host.borrowed import host_opcode, import_star, make_function, missing_special
from internal.host.frames import FUNCTION, NAMESPACE, callee
from internal.host.typeslots import bind, lookup
from objects.async_gen_asend import _PyAsyncGenValueWrapperNew
from objects.frame import Frame, ThreadState
from objects.runtime import NULL
from vm.ceval import stopiteration_error
from vm.interpreter.stack import Value, peek, pop, pop_many, push, unbind

_ASYNC_GEN_WRAP = _intrinsic_1_descs.index("INTRINSIC_ASYNC_GEN_WRAP")
_STOPITERATION_ERROR = _intrinsic_1_descs.index("INTRINSIC_STOPITERATION_ERROR")
_IMPORT_STAR = _intrinsic_1_descs.index("INTRINSIC_IMPORT_STAR")
_SPECIAL_METHODS: tuple[str, ...] = tuple(_special_method_names)


def CALL(tstate: ThreadState, frame: Frame, count: int) -> None:
    unbind(frame, count + 2)
    if peek(frame, count + 1) is NULL:
        pop(frame, count + 1)
        push(frame, callee(pop(frame, count + 1), tstate, frame.at)(*pop_many(frame, count)))
    else:
        push(frame, callee(pop(frame, count + 2), tstate, frame.at)(*pop_many(frame, count + 1)))


def CALL_KW(tstate: ThreadState, frame: Frame, count: int) -> None:
    """The last arguments are keywords. Their names are on top, in a tuple."""
    names = pop(frame)
    function, args = pop(frame, count + 2), pop_many(frame, count + 1)
    if type(function) is MethodType and args[0] is NULL:
        args[0], function = function.__self__, function.__func__
    keywords = _take_keywords(args, names)
    push(frame, callee(function, tstate, frame.at)(*_take_all(args), **keywords.pop()))


def _take_keywords(args: list[Value], names: tuple[str, ...]) -> list[dict[str, Value]]:
    """Move the keywords out of a call's arguments, into a dict that is alone in a list."""
    keywords: dict[str, Value] = {}
    for name in names:
        keywords[name] = args[len(keywords) - len(names)]
    del args[-len(names) :]
    return [keywords]


def _take_all(args: list[Value]) -> list[Value]:
    taken = args[1:] if args[0] is NULL else args[:]
    del args[:]
    return taken


def CALL_FUNCTION_EX(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    """`function, NULL, args, keywords or NULL -- result`"""
    function = callee(pop(frame, 4), tstate, frame.at)
    pop(frame, 3)
    if peek(frame) is NULL:
        pop(frame)
        push(frame, function(*pop(frame)))
    else:
        push(frame, function(*pop(frame, 2), **pop(frame)))


def LOAD_SPECIAL(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    """`owner -- method, NULL`: `__enter__` or the like, looked up on the type."""
    owner = pop(frame)
    method = lookup(type(owner), _SPECIAL_METHODS[oparg])
    if method is NULL:
        missing_special(oparg)(owner)
    push(frame, bind(method, owner))
    push(frame, NULL)


def CALL_INTRINSIC_1(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    """Two of these functions exist for generators alone, and are the mirror's."""
    if oparg == _ASYNC_GEN_WRAP:
        push(frame, _PyAsyncGenValueWrapperNew(pop(frame)))
    elif oparg == _STOPITERATION_ERROR:
        tstate.current_frame = frame  # another greenlet may have left its own there
        push(frame, stopiteration_error(tstate, pop(frame)))
    elif oparg == _IMPORT_STAR:
        import_star(peek(frame), frame.fast[NAMESPACE])
    else:
        push(frame, host_opcode("CALL_INTRINSIC_1", oparg, 1)(pop(frame)))


def CALL_INTRINSIC_2(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    push(frame, host_opcode("CALL_INTRINSIC_2", oparg, 2)(*pop_many(frame, 2)))


def MAKE_FUNCTION(tstate: ThreadState, frame: Frame, oparg: int) -> None:
    push(frame, make_function(pop(frame), frame.fast[FUNCTION].__globals__))


def SET_FUNCTION_ATTRIBUTE(tstate: ThreadState, frame: Frame, which: int) -> None:
    push(frame, host_opcode("SET_FUNCTION_ATTRIBUTE", which, 2)(*pop_many(frame, 2)))
