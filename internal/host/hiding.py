"""Keeps the mirror's own frames out of everything that a guest can see.

The host treats a frame that has not yet passed a RESUME as incomplete, and leaves it out of
tracebacks, `f_back`, warnings and `globals()`. Code with no RESUME stays that way, at no cost.

Debuggers and coverage tools get no events from hidden code. Set GENMIRROR_UNHIDE=1 to leave the
mirror's own files visible to them. Programs that look at their own stack then see those too.
"""

import builtins
import os
import sys
from collections.abc import Iterable
from inspect import CO_ASYNC_GENERATOR, CO_COROUTINE, CO_GENERATOR
from opcode import opmap
from types import CodeType, FrameType, FunctionType, ModuleType

from internal.host import memory

HIDES_MIRROR = not os.environ.get("GENMIRROR_UNHIDE")

CO_SUSPENDS = CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR
CO_NO_MONITORING_EVENTS = 0x2000000

_BUILTINS = dict(vars(builtins))
_NOP, _RESUME, _CALL = opmap["NOP"], opmap["RESUME"], opmap["CALL"]
_LOOP, _QUIET_LOOP = opmap["JUMP_BACKWARD"], opmap["JUMP_BACKWARD_NO_INTERRUPT"]
_LOAD, _STORE, _JUMP = opmap["LOAD_FAST"], opmap["STORE_FAST"], opmap["JUMP_FORWARD"]
_BORROW, _BORROW_TWO = opmap["LOAD_FAST_BORROW"], opmap["LOAD_FAST_BORROW_LOAD_FAST_BORROW"]


def steal[T](variable: T) -> T:
    """Pass on the reference that a local variable holds, and leave None in the variable.

    A Python caller otherwise keeps each argument alive until the call returns. No function can
    change its caller's variable, so `hide_code` compiles each call of this one in place.
    """
    return variable


def hide_code(code: CodeType) -> CodeType:
    """A copy of some code, and of the code nested in it, whose frames are never shown.

    It is also interrupted only where it calls C, so that Ctrl-C lands in the guest's code and a
    resume is atomic. Its loops no longer check for signals, and nor do `type`, `len` and `append`.
    """
    if code.co_flags & CO_SUSPENDS:
        return code
    units = bytearray(code.co_code)
    opcodes = bytes(units[::2])
    for at in _find(opcodes, _RESUME):
        units[2 * at] = _NOP
    for at in _find(opcodes, _LOOP):
        # The quiet jump has no cache entry, so it ends one unit earlier.
        if units[2 * at + 1]:
            units[2 * at : 2 * at + 4] = _QUIET_LOOP, units[2 * at + 1] - 1, _NOP, 0
    consts = [hide_code(c) if type(c) is CodeType else c for c in code.co_consts]
    if "steal" in code.co_names:
        _compile_steals(units, code.co_names.index("steal"), none=len(consts))
        consts.append(None)
    hidden = code.replace(
        co_code=bytes(units),
        co_consts=tuple(consts),
        co_flags=code.co_flags | CO_NO_MONITORING_EVENTS,
    )
    # Those three calls stop checking once they are specialized. A zero counter does that at once.
    start = memory.instruction_address(hidden, 0)
    for at in _find(bytes(units[::2]), _CALL):
        memory.BYTES[start + 2 * at + 2] = 0
    return hidden


def _compile_steals(units: bytearray, name: int, none: int) -> None:
    """Turn each `steal(x)` into a load of `x` and a store of None. The arguments are indexes."""
    opcodes, stolen = bytes(units[::2]), set()
    for at in _find(opcodes, opmap["LOAD_GLOBAL"]):
        if units[2 * at + 1] == name << 1 | 1:
            # With their caches, the global takes five units, the variable one and the call four.
            load, slot, call = units[2 * at + 10 : 2 * at + 13]
            if load not in (_LOAD, _BORROW) or call != _CALL:
                raise SyntaxError("steal() takes one local variable, which must be set")
            moved = _LOAD, slot, opmap["LOAD_CONST"], none, _STORE, slot, _JUMP, 6, *(_NOP, 0) * 6
            units[2 * at : 2 * at + 20] = moved
            stolen.add(slot)
    # The compiler borrows a reference only where it knows that the variable outlasts it.
    for at in range(0, len(units), 2):
        if units[at] == _BORROW and units[at + 1] in stolen:
            units[at] = _LOAD
        elif units[at] == _BORROW_TWO and not stolen.isdisjoint(divmod(units[at + 1], 16)):
            units[at] = opmap["LOAD_FAST_LOAD_FAST"]


def _find(opcodes: bytes, opcode: int) -> list[int]:
    found, at = [], -1
    while (at := opcodes.find(opcode, at + 1)) >= 0:
        found.append(at)
    return found


def is_hidden(code: CodeType) -> bool:
    return code.co_flags & (CO_NO_MONITORING_EVENTS | CO_SUSPENDS) == CO_NO_MONITORING_EVENTS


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
    """Hide the loaded modules of a package, and those of `internal.host`, which it calls."""
    for key, module in [*sys.modules.items()]:
        if key.startswith((f"{name}.", "internal.host.")):
            if HIDES_MIRROR or module.__package__ not in ("objects", "vm"):
                hide_module(key)


def private_copy(module: ModuleType) -> ModuleType:
    """A module's functions, out of reach of a guest's patches, of routing, and of the exit."""
    copy = ModuleType(module.__name__)
    namespace = vars(copy)
    namespace.update(vars(module), __builtins__=_BUILTINS)
    for name, member in vars(module).items():
        if type(member) is FunctionType and member.__globals__ is vars(module):
            namespace[name] = FunctionType(
                member.__code__, namespace, name, member.__defaults__, None, member.__kwdefaults__
            )
    return copy


def hide_running_frames() -> None:
    """Hide every frame now on the stack, so that a program started from here is at the bottom."""
    frames: list[FrameType] = []
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        frames.append(frame)
        frame = frame.f_back
    for frame in frames:
        memory.CO_FIRSTTRACEABLE[id(frame.f_code)] = len(frame.f_code.co_code)
        memory.CO_FLAGS[id(frame.f_code)] |= CO_NO_MONITORING_EVENTS
