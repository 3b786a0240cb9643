"""One definition for each opcode: a function of the same name, or a row in `values.py`.

Those that make, suspend and resume a frame are the mirror's, in `vm/bytecodes.py`. The rest are
here, by family. Each takes the thread, the frame and the instruction's argument. It raises its
errors, and returns None to go on, or an `Exit` as the mirror's do.
"""

from collections.abc import Callable
from opcode import opmap
from typing import Any

from internal.host.borrowed import borrow, method_loader
from objects.frame import Frame, ThreadState
from vm import bytecodes
from vm.ceval import Exit
from vm.interpreter.opcodes import calls, control, exceptions, loops, names, values, variables

# Any: each opcode has its own kind of argument.
type Handler = Callable[[ThreadState, Frame, Any], Exit | None]

# `loops` comes after `bytecodes`: its SEND chooses between the mirror's SEND and SEND_GEN.
_FAMILIES = bytecodes, calls, control, exceptions, loops, names, values, variables

HANDLERS: dict[str, Handler] = {
    name: handler for family in _FAMILIES for name, handler in vars(family).items() if name in opmap
} | dict.fromkeys(values.operands(0), values.run_on_host)


def argument(opname: str, oparg: int, argval: Any) -> object:  # Any: as in `Instruction`
    """What a handler is given. It is worked out once, when the code is decoded."""
    match opname:
        case "BINARY_OP" | "COMPARE_OP" | "CONTAINS_OP" | "IS_OP":
            return borrow(2, (opname, oparg))
        case "CALL" | "CALL_KW":
            return calls.Call(opname, oparg)
        case "FOR_ITER":
            return loops.for_iter_site(oparg)
        case "SEND":
            return loops.send_site(oparg)
        case "LOAD_ATTR" if oparg & 1:
            return method_loader(opname, 1, argval), True
        case "LOAD_ATTR":
            return borrow(1, opname, name=argval), False
        case "LOAD_SPECIAL":
            return method_loader(opname, oparg), True
        case "LOAD_GLOBAL" | "LOAD_SUPER_ATTR":
            return argval, oparg
    is_borrowed = HANDLERS[opname] is values.run_on_host
    return values.borrowed(opname, oparg, argval) if is_borrowed else argval
