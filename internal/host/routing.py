"""Routing: changing the code of a generator function so that calling it enters the VM.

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
from opcode import opmap
from operator import is_not
from types import CellType, CodeType, ModuleType

from internal.host.bytecode import decode, encode, encode_handler, encode_lines, fit_lines
from internal.host.hiding import CO_NO_MONITORING_EVENTS, CO_SUSPENDS, hide
from internal.host.startup import withdraw_our_own

type Namespace = MutableMapping[str, object]

TAIL_STACK = 4
"""What routing adds to `co_stacksize`."""

HOOK_MODULE = "genmirror.hook"
_RETURN_GENERATOR, _JUMP_FORWARD = opmap["RETURN_GENERATOR"], opmap["JUMP_FORWARD"]
_CREATE, _RESUME, _NOP = (
    encode("RETURN_GENERATOR") + encode("POP_TOP"),
    encode("RESUME"),
    encode("NOP"),
)
_CALL_START = encode("PUSH_NULL") + encode("BUILD_LIST")
_CALL_END = b"".join(map(encode, ("RETURN_VALUE", "POP_TOP", "LOAD_SMALL_INT")))
_replace = CodeType.replace  # the host's own, which `rebuilding.py` wraps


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

TAIL_CONSTS = (hook, ("hook",), None)
TAIL_NAMES = ("start", HOOK_MODULE, "hook")


def can_suspend(code: CodeType) -> bool:
    return bool(code.co_flags & CO_SUSPENDS)


def is_routed(code: CodeType) -> bool:
    return HOOK_MODULE in code.co_names and has_tail(code)


def has_tail(code: CodeType) -> bool:
    return _CALL_END in code.co_code and _RETURN_GENERATOR not in code.co_code[::2]


def local_names(code: CodeType) -> tuple[str, ...]:
    """The name of each of a frame's variable slots."""
    variables = set(code.co_varnames)
    cells = [name for name in code.co_cellvars if name not in variables]
    return (*code.co_varnames, *cells, *code.co_freevars)


def slot_count(code: CodeType) -> int:
    """The size of a frame for the code as it was compiled, in variables and stack entries."""
    return len(local_names(code)) + code.co_stacksize - TAIL_STACK


def route(code: CodeType) -> CodeType:
    """Route some code and all the code nested in it."""
    consts = tuple([route(c) if type(c) is CodeType else c for c in code.co_consts])
    if any(map(is_not, consts, code.co_consts, strict=True)):
        code = _replace(code, co_consts=consts)
    # Without that opcode it is routed already, or only has the flags, to mislead `inspect`.
    start = code.co_code[::2].find(_RETURN_GENERATOR) if can_suspend(code) else -1
    if start < 0:
        return code
    body, names = bytearray(code.co_code), local_names(code)
    if not body.startswith(_CREATE + _RESUME, 2 * start):
        raise cannot_run(code, "POP_TOP and RESUME do not follow its RETURN_GENERATOR")
    prepare_host()
    tail, handler = _tail(code, len(names))
    jump = _jump(len(body) // 2 - start)
    body[2 * start : 2 * start + len(jump)] = jump
    code = _replace(code, co_linetable=fit_lines(code.co_linetable, len(body) // 2))
    lines = [code.co_firstlineno, *[line for _, _, line in code.co_lines() if line is not None]]
    return _replace(
        code,
        co_code=bytes(body) + tail,
        co_linetable=code.co_linetable + encode_lines(len(tail) // 2, lines[0] - lines[-1]),
        co_exceptiontable=code.co_exceptiontable + handler,
        co_consts=code.co_consts + TAIL_CONSTS,
        co_names=code.co_names + TAIL_NAMES,
        co_stacksize=code.co_stacksize + TAIL_STACK,
        co_cellvars=names[: len(names) - len(code.co_freevars)],
        co_flags=code.co_flags | CO_NO_MONITORING_EVENTS,
    )


def cannot_run(code: CodeType, cause: str) -> ValueError:
    return ValueError(f"genmirror cannot run the rebuilt code of {code.co_qualname}: {cause}")


def original_bytecode(code: CodeType) -> bytes:
    """The bytecode that the VM is to run for a routed code object.

    Any tool may have rebuilt the object, so this checks all that the VM and its frames rely on.
    """
    body, names = without_tail(code), local_names(code)
    if not can_suspend(code):
        raise cannot_run(code, "its flags no longer say that it is a generator or a coroutine")
    tail = code.co_code[len(body) :]
    cells = len(code.co_cellvars) + len(code.co_freevars)
    if cells != len(names) or _call_with(len(names)) not in tail:
        raise cannot_run(code, "its variables have changed, which only code.replace() may do")
    if not _has_what_it_loads(code, tail):
        raise cannot_run(code, "a constant or a name that genmirror added to it has changed")
    if sum([end - start for start, end, _ in code.co_lines()]) < len(body):
        raise cannot_run(code, "its co_linetable is too short, which only code.replace() allows")
    return body


def _has_what_it_loads(code: CodeType, tail: bytes) -> bool:
    """The first constant is not checked: a tail that has lost its hook imports it."""
    loads = decode(tail)
    consts = [code.co_consts[arg] for _, name, arg in loads if name == "LOAD_CONST"]
    names = [code.co_names[arg >> 1] for _, name, arg in loads if name == "LOAD_ATTR"]
    names += [code.co_names[arg] for _, name, arg in loads if name == "IMPORT_NAME"]
    changed = [const for const in consts[1:] if const not in TAIL_CONSTS]
    return set(names) == set(TAIL_NAMES) and not changed


def without_tail(code: CodeType) -> bytes:
    """A routed code object's bytecode, with RETURN_GENERATOR back in place of the jump."""
    bytecode = code.co_code
    start = jump = bytecode[::2].find(_JUMP_FORWARD)
    while start > 0 and bytecode[2 * start - 2] == opmap["EXTENDED_ARG"]:
        start -= 1
    start, end = 2 * start, 2 * jump + 2
    tail = end + 2 * int.from_bytes(bytecode[start + 1 : end : 2])
    # A tool that assembles the code again can make the jump longer or shorter.
    end += 2 * bytecode.startswith(_NOP, end)
    if end - start >= len(_CREATE) and bytecode.startswith(_RESUME, end):
        head = _CREATE
    else:
        head = _CREATE + _RESUME
    if jump < 0 or end - start < len(head) or _CALL_START not in bytecode[tail : tail + 48]:
        raise cannot_run(code, "the jump that starts it no longer leads to the VM")
    return bytecode[:start] + _NOP * ((end - start - len(head)) // 2) + head + bytecode[end:tail]


def _jump(span: int) -> bytes:
    """A jump to `span` units past its own start: two units long, or three for a huge function."""
    if span - 1 <= 0xFF:
        return encode("JUMP_FORWARD", span - 1) + _NOP
    size = 2 if span - 2 <= 0xFFFF else 3
    *prefixes, last = (span - size).to_bytes(size)
    return b"".join([encode("EXTENDED_ARG", n) for n in prefixes]) + encode("JUMP_FORWARD", last)


def _call_with(variables: int) -> bytes:
    """The part of a tail that makes a list of the variables, each in a cell."""
    call = _CALL_START
    for slot in range(variables):
        call += encode("MAKE_CELL", slot) + encode("LOAD_FAST", slot) + encode("LIST_APPEND", 1)
    return call + _NOP  # so that no shorter list looks the same


def _tail(code: CodeType, variables: int) -> tuple[bytes, bytes]:
    """The tail's bytecode, and its entry in the exception table."""
    the_hook, fromlist, none = range(len(code.co_consts), len(code.co_consts) + 3)
    start, module, hook_name = range(len(code.co_names), len(code.co_names) + 3)

    find = encode("LOAD_CONST", the_hook) + encode("LOAD_ATTR", start << 1)

    call = _call_with(variables)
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
    """Patch the host. This waits until code is first routed, so that an import changes nothing."""
    # Importing the real module would import `vm`, and by now that may be the program's own module.
    vars(sys.modules.setdefault(HOOK_MODULE, ModuleType(HOOK_MODULE)))["hook"] = hook
    hook.prepare()
    # At exit the host empties the modules in `sys.modules`, with generators still to finalize.
    atexit.register(withdraw_our_own)
