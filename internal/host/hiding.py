"""Keeps the mirror's own frames out of everything that a guest can see.

The host treats a frame that has not yet passed a RESUME as incomplete, and leaves it out of
tracebacks, `f_back`, warnings and `globals()`. Code with no RESUME stays that way, at no cost.

Hidden code cannot be monitored. Set GENMIRROR_UNHIDE=1 to measure the mirror's coverage or to
step through it in a debugger; programs that look at their own stack then see it.
"""

import builtins
import os
import sys
from collections.abc import Callable, Iterable
from opcode import opmap
from types import CodeType, FrameType, FunctionType

from internal.host import memory

ENABLED = not os.environ.get("GENMIRROR_UNHIDE")

_SUSPENDS = 0x20 | 0x80 | 0x200
_BUILTINS = dict(vars(builtins))
_NOP, _RESUME, _LOOP, _QUIET_LOOP = (
    opmap[name] for name in ("NOP", "RESUME", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT")
)


def hide_code(code: CodeType) -> CodeType:
    """A copy of some code, and of the code nested in it, whose frames are never shown.

    Its loops stop checking for signals too, so that Ctrl-C lands in the guest's code.
    """
    if not ENABLED or code.co_flags & _SUSPENDS:
        return code
    units = bytearray(code.co_code)
    opcodes = bytes(units[::2])
    if _RESUME in opcodes:
        units[2 * opcodes.index(_RESUME)] = _NOP
    at = -1
    while (at := opcodes.find(_LOOP, at + 1)) >= 0:
        # The quiet jump has no cache entry, so it ends one unit earlier.
        if units[2 * at + 1]:
            units[2 * at : 2 * at + 4] = _QUIET_LOOP, units[2 * at + 1] - 1, _NOP, 0
    consts = [hide_code(c) if type(c) is CodeType else c for c in code.co_consts]
    return code.replace(co_code=bytes(units), co_consts=tuple(consts))


def hide[F](member: F) -> F:
    """Hide one function, in place. Anything else is left alone.

    It also gets builtins of its own: a guest may patch the real ones, and the interpreter empties
    them at exit, before the last generators are finalized.
    """
    function: object = member
    if type(function) is FunctionType and memory.get_builtins(function) is not _BUILTINS:
        memory.set_equivalent_code(function, hide_code(function.__code__))
        memory.set_builtins(function, _BUILTINS)
    return member


def hide_module(name: str) -> None:
    """Hide the functions, methods and properties that a loaded module defines."""
    for member in vars(sys.modules[name]).values():
        if type(member) is FunctionType and member.__module__ == name:
            hide(member)
        elif isinstance(member, type) and member.__module__ == name:
            hide_members(vars(member).values())


def hide_members(members: Iterable[object]) -> None:
    for member in members:
        hide(member.fget if type(member) is property else member)


def hide_package(name: str) -> None:
    """Hide every loaded module of a package."""
    for module in [module for module in sys.modules if module.startswith(f"{name}.")]:
        hide_module(module)


def call_from_module(name: str, call: Callable[[], object]) -> object:
    """Make a call from a function of that module. `TypeVar` asks even a hidden frame for it."""
    return FunctionType(_call.__code__, {"__name__": name})(call)


def _call(call: Callable[[], object]) -> object:
    return call()


def hide_running_frames() -> int:
    """Hide every frame now on the stack, so that a program started from here is at the bottom.

    Returns how many there were.
    """
    frames: list[FrameType] = []
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        frames.append(frame)
        frame = frame.f_back
    for frame in frames:
        memory.first_traceable(frame.f_code)[0] = len(frame.f_code.co_code)
    return len(frames)


hide(call_from_module)
hide(_call)
