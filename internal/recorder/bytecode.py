"""Says what an instruction's argument means."""

import _opcode  # type: ignore[import-not-found]  # not in typeshed
from opcode import cmp_op, hasconst, hasfree, hasjump, haslocal, hasname, opmap

from internal.recorder.describe import Labeller, describe
from internal.recorder.text import operand
from objects.macros import RESUME_OPARG_DEPTH1_MASK, RESUME_OPARG_LOCATION_MASK
from vm.interpreter.program import Instruction, Program

RESUME_PLACES = ("at function start", "after yield", "after yield from", "after await")
CHOICES: dict[str, list[str]] = {
    "BINARY_OP": [symbol for _, symbol in _opcode.get_nb_ops()],
    "CALL_INTRINSIC_1": _opcode.get_intrinsic1_descs(),
    "CALL_INTRINSIC_2": _opcode.get_intrinsic2_descs(),
    "CONTAINS_OP": ["in", "not in"],
    "GET_AWAITABLE": ["", "after __aenter__", "after __aexit__"],
    "IS_OP": ["is", "is not"],
    "YIELD_VALUE": ["", "a delegate's value"],
}
COMPARISON_SHIFT = 5


def meaning(program: Program, instruction: Instruction, label: Labeller) -> str:
    """The argument in words, as `dis` shows it in brackets. Empty if it is just a number."""
    opname, oparg = instruction.opname, instruction.oparg
    op = opmap[opname]
    if opname == "RESUME":
        place = RESUME_PLACES[oparg & RESUME_OPARG_LOCATION_MASK]
        return f"{place}, exception depth 1" if oparg & RESUME_OPARG_DEPTH1_MASK else place
    if opname in CHOICES:
        return CHOICES[opname][oparg]
    if opname == "COMPARE_OP":
        return cmp_op[oparg >> COMPARISON_SHIFT]
    if op in hasconst:
        return describe(instruction.argval, label)
    if op in hasname:
        return str(instruction.argval)
    if op in hasjump and opname != "END_ASYNC_FOR":
        return f"to {2 * instruction.argval}"
    if op in haslocal or op in hasfree:
        slots = instruction.argval if opname.count("_FAST") == 2 else (oparg,)
        return ", ".join([program.local_names[slot] for slot in slots])
    return ""


def listing(program: Program, label: Labeller) -> list[tuple[int, str, str]]:
    """The offset, name and argument of each instruction."""
    return [
        (2 * i.index, i.opname, operand(i.opname, i.oparg, meaning(program, i, label)))
        for i in dict.fromkeys(program.instructions)  # Each repeats to fill its inline cache.
    ]
