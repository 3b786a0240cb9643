"""One definition for each opcode: a function of the same name.

Those that make, suspend and resume a frame are the mirror's, in `vm/bytecodes.py`. The rest are
here, by family. Each takes the thread, the frame and the instruction's argument. It raises its
errors, and returns None to go on, or an `Exit` as the mirror's do.
"""

from collections.abc import Callable
from functools import partial
from opcode import opmap
from typing import Any

from objects.frame import Frame, ThreadState
from vm import bytecodes
from vm.ceval import Exit
from vm.interpreter.opcodes import (
    calls,
    containers,
    control,
    exceptions,
    loops,
    names,
    operators,
    variables,
)

# Any: each opcode has its own kind of argument.
type Handler = Callable[[ThreadState, Frame, Any], Exit | None]

# `loops` comes after `bytecodes`: its SEND chooses between the mirror's SEND and SEND_GEN.
_FAMILIES = bytecodes, calls, containers, control, exceptions, loops, names, operators, variables

HANDLERS: dict[str, Handler] = {
    name: handler for family in _FAMILIES for name, handler in vars(family).items() if name in opmap
}

ARGUMENTS: dict[str, Callable[[int], object]] = {
    "BINARY_OP": partial(operators.of_two, "BINARY_OP"),
    "CALL": partial(calls.Call, "CALL"),
    "CALL_KW": partial(calls.Call, "CALL_KW"),
    "COMPARE_OP": partial(operators.of_two, "COMPARE_OP"),
    "CONTAINS_OP": partial(operators.of_two, "CONTAINS_OP"),
    "FOR_ITER": loops.for_iter_site,
    "LOAD_FAST_BORROW_LOAD_FAST_BORROW": variables.two_slots,
    "LOAD_FAST_LOAD_FAST": variables.two_slots,
    "SEND": loops.send_site,
    "STORE_FAST_LOAD_FAST": variables.two_slots,
    "STORE_FAST_STORE_FAST": variables.two_slots,
}
"""For some opcodes, what makes the handler's argument from `oparg` when the code is decoded."""
