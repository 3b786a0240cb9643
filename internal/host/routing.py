"""Makes the host hand every frame that could suspend to the VM.

A routed code object keeps its bytecode, except that `RETURN_GENERATOR; POP_TOP` becomes a jump to
a tail appended to it. The host still binds the arguments and makes the cells, so the function stays
a real one; the tail gives them to the VM and returns the object that the VM makes.
"""

import atexit
import sys
from collections.abc import Callable, MutableMapping
from functools import cache
from opcode import opmap
from operator import is_not
from sys import _getframe
from types import CodeType, FrameType, ModuleType
from typing import Any

from internal.host.assembler import Assembler, Label, encode
from internal.host.hiding import hide_module
from internal.host.imports import withdraw_our_own
from internal.host.memory import function_of
from internal.host.patches import patch_host
from internal.host.recursion import SLACK, depth

type Namespace = MutableMapping[str, object]
# Any: the function, which the VM knows by a Protocol that this package cannot import.
type Factory = Callable[[Any, CodeType, list[object], Namespace | None], object]

TAIL_STACK = 6
"""What routing adds to `co_stacksize`."""

_CO_OPTIMIZED, _CO_VARARGS, _CO_VARKEYWORDS = 0x1, 0x4, 0x8
_SUSPENDS = 0x20 | 0x80 | 0x200
_HOOK_MODULE = "genmirror.hook"
_HEAD = encode("RETURN_GENERATOR") + encode("POP_TOP") + encode("RESUME")
_PROLOGUE = {opmap[name] for name in ("COPY_FREE_VARS", "MAKE_CELL", "EXTENDED_ARG")}


class _Hook:
    """The constant through which a tail reaches the VM.

    `marshal` and `pickle` write it as empty bytes, and a tail that finds those imports the hook
    instead. It does not always import, because a guest may run with no `__import__`.
    """

    __slots__ = ("enter", "factory", "unbound")
    enter: Callable[[list[object], Namespace | None], object]
    factory: Factory
    unbound: object

    def __buffer__(self, flags: int) -> memoryview:
        return memoryview(b"")

    def __reduce__(self) -> tuple[type[bytes], tuple[()]]:
        return bytes, ()

    def __repr__(self) -> str:
        return "<genmirror>"


hook = _Hook()


def _enter(localsplus: list[object], f_locals: Namespace | None) -> object:
    frame = _getframe(1)
    remaining = depth.remaining
    remaining[0] += SLACK
    try:
        return hook.factory(function_of(frame), frame.f_code, localsplus, f_locals)
    finally:
        remaining[0] -= SLACK


def creating_frame() -> FrameType | None:
    """While a generator is being made: the frame that called its function."""
    frame = _getframe(1)
    while not is_routed(frame.f_code) and frame.f_back is not None:  # only when not hidden
        frame = frame.f_back
    return frame.f_back


def connect(factory: Factory, unbound: object) -> None:
    """Name the function that makes generators, and the value of a variable that is not set."""
    hook.enter, hook.factory, hook.unbound = _enter, factory, unbound


def can_suspend(code: CodeType) -> bool:
    return bool(code.co_flags & _SUSPENDS)


def is_routed(code: CodeType) -> bool:
    return _HOOK_MODULE in code.co_names


def local_names(code: CodeType) -> tuple[str, ...]:
    """The name of each of a frame's variable slots."""
    cells = [name for name in code.co_cellvars if name not in code.co_varnames]
    return (*code.co_varnames, *cells, *code.co_freevars)


def route(code: CodeType) -> CodeType:
    """Route some code and all the code nested in it."""
    consts = tuple([route(c) if type(c) is CodeType else c for c in code.co_consts])
    if any(map(is_not, consts, code.co_consts, strict=True)):
        code = code.replace(co_consts=consts)
    if not can_suspend(code) or is_routed(code):
        return code
    prepare_host()
    asm = _tail(code)
    last_line = [line for _, _, line in code.co_lines() if line is not None][-1]
    tail, locations = asm.assemble(last_line)
    body = bytearray(code.co_code)
    start = _head_offset(body)
    jump = _jump(len(body) - start)
    body[start : start + len(jump)] = jump
    return code.replace(
        co_code=bytes(body) + tail,
        co_linetable=code.co_linetable + locations,
        co_consts=tuple(asm.consts),
        co_names=tuple(asm.names),
        co_stacksize=code.co_stacksize + TAIL_STACK,
    )


def original_bytecode(code: CodeType) -> bytes:
    """What the compiler emitted for a routed code object."""
    body = bytearray(code.co_code)
    end = start = _head_offset(body)
    distance = 0
    while True:
        distance = distance << 8 | body[end + 1]
        end += 2
        if body[end - 2] == opmap["JUMP_FORWARD"]:
            body[start:end] = _HEAD[: end - start]
            return bytes(body[: end + 2 * distance])


def _head_offset(body: bytearray) -> int:
    """Where RETURN_GENERATOR is, or the jump that replaced it, with that jump's prefixes."""
    offset = 0
    while body[offset] in _PROLOGUE:
        offset += 2
    while offset and body[offset - 2] == opmap["EXTENDED_ARG"]:
        offset -= 2
    return offset


def _jump(span: int) -> bytes:
    """A jump to `span` bytes past its own start: two units, or three for a huge function."""
    size = 2 if span // 2 - 2 <= 0xFFFF else 3
    *prefixes, last = (span // 2 - size).to_bytes(size)
    return b"".join([encode("EXTENDED_ARG", n) for n in prefixes]) + encode("JUMP_FORWARD", last)


def _tail(code: CodeType) -> Assembler:
    asm, found = Assembler(code.co_consts, code.co_names), Label()
    asm.position = (code.co_firstlineno, code.co_firstlineno, None, None)
    asm.load_const(hook)
    asm.op("COPY", 1)
    asm.op("TO_BOOL")
    asm.op("POP_JUMP_IF_TRUE", found)
    asm.op("POP_TOP")
    asm.op("LOAD_SMALL_INT", 0)
    asm.load_const(("hook",))
    asm.op("IMPORT_NAME", asm.name(_HOOK_MODULE))
    asm.load_attr("hook")
    asm.place(found)

    asm.op("COPY", 1)
    asm.load_attr("enter")
    asm.op("PUSH_NULL")
    asm.op("BUILD_LIST", 0)
    arguments = code.co_argcount + code.co_kwonlyargcount
    arguments += (code.co_flags & (_CO_VARARGS | _CO_VARKEYWORDS)).bit_count()
    cells = _made_cells(code)
    for slot in range(len(local_names(code))):
        if slot < arguments or slot in cells:
            asm.op("LOAD_FAST_AND_CLEAR", slot)
        else:
            asm.op("COPY", 4)
            asm.load_attr("unbound")
        asm.op("LIST_APPEND", 1)
    if code.co_flags & _CO_OPTIMIZED:
        asm.load_const(None)
    else:
        asm.op("LOAD_LOCALS")
    asm.op("CALL", 2)
    asm.op("SWAP", 2)
    asm.op("POP_TOP")
    asm.op("RETURN_VALUE")
    return asm


def _made_cells(code: CodeType) -> set[int]:
    """The slots that hold a cell once the host has run the code's prologue."""
    slots = len(local_names(code))
    cells = set(range(slots - len(code.co_freevars), slots))
    body, arg = code.co_code, 0
    for offset in range(0, _head_offset(bytearray(body)), 2):
        arg |= body[offset + 1]
        if body[offset] == opmap["MAKE_CELL"]:
            cells.add(arg)
        arg = arg << 8 if body[offset] == opmap["EXTENDED_ARG"] else 0
    return cells


@cache
def prepare_host() -> None:
    """Done when code is first routed, because an import alone must change nothing."""
    # The real module would import `vm`, which by now may be the program's.
    vars(sys.modules.setdefault(_HOOK_MODULE, ModuleType(_HOOK_MODULE)))["hook"] = hook
    patch_host()
    # At exit the host empties the modules in `sys.modules`, with generators still to finalize.
    atexit.register(withdraw_our_own)


hide_module(__name__)
