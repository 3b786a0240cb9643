"""Makes the host hand every frame that could suspend to the VM.

A routed code object keeps its bytecode, except that `RETURN_GENERATOR; POP_TOP` becomes a jump to
a tail appended to it. The host still binds the arguments, so the function stays a real one. The
tail puts each variable in a cell, gives those to the VM, and returns the object that the VM makes.

The code declares every variable a cell, which is how its frame object shares them with the VM. It
is also marked as giving tools no events: the tail must give none, and the VM fires the body's.
"""

import atexit
import sys
from collections.abc import Callable, MutableMapping
from functools import cache
from inspect import CO_OPTIMIZED
from operator import is_not
from types import CellType, CodeType, ModuleType

from internal.host.bytecode import decode, encode, encode_handler, encode_lines
from internal.host.hiding import CO_NO_MONITORING_EVENTS, CO_SUSPENDS, hide, hide_module
from internal.host.imports import withdraw_our_own

type Namespace = MutableMapping[str, object]

_TAIL_STACK = 4
"""What routing adds to `co_stacksize`."""

_HOOK_MODULE = "genmirror.hook"
_HEAD = encode("RETURN_GENERATOR") + encode("POP_TOP") + encode("RESUME")


class _Hook:
    """The constant through which a tail reaches the VM.

    `marshal` and `pickle` write it as empty bytes, and a tail that finds those imports the hook
    instead. It does not always import, because a guest may run with no `__import__`.
    """

    __slots__ = ("prepare", "start")
    start: Callable[[list[CellType], Namespace | None], object]
    """Takes the variables, and the namespace of top-level code. It must be a Python function."""
    prepare: Callable[[], None]
    """Changes the host as the VM needs."""

    def __buffer__(self, flags: int) -> memoryview:
        return memoryview(b"")

    def __reduce__(self) -> tuple[type[bytes], tuple[()]]:
        return bytes, ()

    def __repr__(self) -> str:
        return "<genmirror>"


hook = _Hook()


def can_suspend(code: CodeType) -> bool:
    return bool(code.co_flags & CO_SUSPENDS)


def is_routed(code: CodeType) -> bool:
    return _HOOK_MODULE in code.co_names


def local_names(code: CodeType) -> tuple[str, ...]:
    """The name of each of a frame's variable slots."""
    variables = set(code.co_varnames)
    cells = [name for name in code.co_cellvars if name not in variables]
    return (*code.co_varnames, *cells, *code.co_freevars)


def slot_count(code: CodeType) -> int:
    """The size of a frame for the code as it was compiled, in variables and stack entries."""
    return len(local_names(code)) + code.co_stacksize - _TAIL_STACK


def route(code: CodeType) -> CodeType:
    """Route some code and all the code nested in it."""
    consts = tuple([route(c) if type(c) is CodeType else c for c in code.co_consts])
    if any(map(is_not, consts, code.co_consts, strict=True)):
        code = code.replace(co_consts=consts)
    if not can_suspend(code) or is_routed(code):
        return code
    prepare_host()
    body, names = bytearray(code.co_code), local_names(code)
    tail, handler = _tail(code, len(names))
    start = _head(code)[0]
    jump = _jump(len(body) // 2 - start)
    body[2 * start : 2 * start + len(jump)] = jump
    last_line = [line for _, _, line in code.co_lines() if line is not None][-1]
    return code.replace(
        co_code=bytes(body) + tail,
        co_linetable=code.co_linetable
        + encode_lines(len(tail) // 2, code.co_firstlineno - last_line),
        co_exceptiontable=code.co_exceptiontable + handler,
        co_consts=(*code.co_consts, hook, ("hook",), None),
        co_names=(*code.co_names, "start", _HOOK_MODULE, "hook"),
        co_stacksize=code.co_stacksize + _TAIL_STACK,
        co_cellvars=names[: len(names) - len(code.co_freevars)],
        co_flags=code.co_flags | CO_NO_MONITORING_EVENTS,
    )


def original_bytecode(code: CodeType) -> bytes:
    """What the compiler emitted for a routed code object."""
    body = bytearray(code.co_code)
    start, end, distance = _head(code)
    body[2 * start : 2 * end] = _HEAD[: 2 * (end - start)]
    return bytes(body[: 2 * (end + distance)])


def _head(code: CodeType) -> tuple[int, int, int]:
    """The start, end and argument of RETURN_GENERATOR, or of the jump that has replaced it."""
    start = 0
    for index, opname, oparg in decode(code.co_code[: 8 * len(local_names(code)) + 16]):
        if opname in ("RETURN_GENERATOR", "JUMP_FORWARD"):
            return start, index + 1, oparg
        if opname != "EXTENDED_ARG":
            start = index + 1
    raise ValueError(f"the code of {code.co_qualname} does not start with RETURN_GENERATOR")


def _jump(span: int) -> bytes:
    """A jump to `span` units past its own start: two units long, or three for a huge function."""
    size = 2 if span - 2 <= 0xFFFF else 3
    *prefixes, last = (span - size).to_bytes(size)
    return b"".join([encode("EXTENDED_ARG", n) for n in prefixes]) + encode("JUMP_FORWARD", last)


def _tail(code: CodeType, variables: int) -> tuple[bytes, bytes]:
    """The tail's bytecode, and its entry in the exception table."""
    the_hook, fromlist, none = range(len(code.co_consts), len(code.co_consts) + 3)
    start, module, hook_name = range(len(code.co_names), len(code.co_names) + 3)

    find = encode("LOAD_CONST", the_hook) + encode("LOAD_ATTR", start << 1)

    call = encode("PUSH_NULL") + encode("BUILD_LIST")
    for slot in range(variables):
        call += encode("MAKE_CELL", slot) + encode("LOAD_FAST", slot) + encode("LIST_APPEND", 1)
    call += encode("LOAD_CONST", none) if code.co_flags & CO_OPTIMIZED else encode("LOAD_LOCALS")
    call += encode("CALL", 2) + encode("RETURN_VALUE")

    find_by_import = (
        encode("POP_TOP")
        + encode("LOAD_SMALL_INT", 0)
        + encode("LOAD_CONST", fromlist)
        + encode("IMPORT_NAME", module)
        + encode("LOAD_ATTR", hook_name << 1)
        + encode("LOAD_ATTR", start << 1)
    )
    # Back to the call. The jump is padded to four units, so that its own length is known.
    back = encode("JUMP_BACKWARD_NO_INTERRUPT", (len(call) + len(find_by_import)) // 2 + 4)
    find_by_import += encode("NOP") * (4 - len(back) // 2) + back

    first = len(code.co_code) // 2
    found = first + len(find) // 2
    return find + call + find_by_import, encode_handler(first, found, found + len(call) // 2)


@cache
@hide
def prepare_host() -> None:
    """Done when code is first routed, because an import alone must change nothing."""
    # The real module would import `vm`, which by now may be the program's.
    vars(sys.modules.setdefault(_HOOK_MODULE, ModuleType(_HOOK_MODULE)))["hook"] = hook
    hook.prepare()
    # At exit the host empties the modules in `sys.modules`, with generators still to finalize.
    atexit.register(withdraw_our_own)


hide_module(__name__)
