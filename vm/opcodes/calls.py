"""Calls with `*` or `**`, and loading the methods that `with` and `super()` call.

The stack holds the callable, then a first argument or NULL, then the other arguments. Methods are
loaded already bound. A block makes the plain calls itself.
"""

from dis import _special_method_names  # type: ignore[attr-defined]  # not in typeshed
from functools import partial

from internal.host.borrowed import call_special
from internal.host.typeslots import bind, lookup
from objects.errors import NULL
from objects.frame import Frame
from vm.introspection import FRAME_READERS


def CALL_FUNCTION_EX(frame: Frame, oparg: int) -> None:
    """`function, NULL, args, keywords or NULL -- result`

    The callee can free an argument with `del`, so no variable here holds them.
    """
    stack = frame.localsplus
    function = stack[-4]
    if id(function) in FRAME_READERS:
        function = partial(FRAME_READERS[id(function)], frame, function)
    del stack[-4:-2]
    if stack[-1] is NULL:
        del stack[-1]
        stack.append(function(*stack.pop()))
    else:
        stack.append(function(*stack.pop(-2), **stack.pop()))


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
