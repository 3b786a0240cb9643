"""Calls, and loading the methods that `with` and `super()` call.

The stack holds the callable, then a first argument or NULL, then the other arguments. Methods are
loaded already bound.

A Python function owns its arguments, and can free one with `del`. So no variable here holds them:
they go from the stack straight into the call.
"""

from dis import _special_method_names  # type: ignore[attr-defined]  # not in typeshed
from functools import partial
from types import MethodType

from internal.host.borrowed import call_special
from internal.host.slots import Value
from internal.host.typeslots import bind, lookup
from objects.errors import NULL
from objects.frame import Frame
from vm.introspection import FRAME_READERS


def CALL(frame: Frame, count: int) -> None:
    stack = frame.localsplus
    base = len(stack) - count - 2
    function = stack[base]
    if type(function) is MethodType and stack[base + 1] is NULL:
        stack[base + 1], function = function.__self__, function.__func__
    stack[base:] = (stack[base + 2 if stack[base + 1] is NULL else base + 1 :],)
    if id(function) in FRAME_READERS:
        function = _aware_of(frame, function)
    stack.append(function(*stack.pop()))


def CALL_KW(frame: Frame, count: int) -> None:
    stack = frame.localsplus
    names = stack.pop()
    base, split = len(stack) - count - 2, len(stack) - len(names)
    function = stack[base]
    if type(function) is MethodType and stack[base + 1] is NULL:
        stack[base + 1], function = function.__self__, function.__func__
    first = base + 2 if stack[base + 1] is NULL else base + 1
    stack[base:] = dict(zip(names, stack[split:], strict=True)), stack[first:split]
    stack.append(_aware_of(frame, function)(*stack.pop(), **stack.pop()))


def CALL_FUNCTION_EX(frame: Frame, oparg: int) -> None:
    """`function, NULL, args, keywords or NULL -- result`"""
    stack = frame.localsplus
    function = _aware_of(frame, stack[-4])
    del stack[-4:-2]
    if stack[-1] is NULL:
        del stack[-1]
        stack.append(function(*stack.pop()))
    else:
        stack.append(function(*stack.pop(-2), **stack.pop()))


def _aware_of(frame: Frame, function: Value) -> Value:
    """The function, or its replacement if it is one that would look at its caller's frame."""
    reader = FRAME_READERS.get(id(function))
    return function if reader is None else partial(reader, frame, function)


def LOAD_SPECIAL(frame: Frame, oparg: int) -> None:
    stack = frame.localsplus
    owner = stack.pop()
    method = lookup(type(owner), _special_method_names[oparg])
    if method is NULL:
        call_special(oparg)(owner)
    stack += bind(method, owner), NULL


def LOAD_SUPER_ATTR(frame: Frame, name: str) -> None:
    stack = frame.localsplus
    flags = frame.program.instructions[frame.instr_ptr].oparg
    is_method, has_arguments = flags & 1, flags & 2
    function, cls, self = stack[-3:]
    del stack[-3:]
    proxy = function(cls, self) if has_arguments or function is super else function()
    stack.append(getattr(proxy, name))
    if is_method:
        stack.append(NULL)
