"""Single host opcodes as functions.

The host's objects are the VM's values. Some operations on them, with their error messages, live in
C helpers that only an opcode reaches: unpacking, pattern matching, the intrinsics. These are how
the VM calls them. None has a RESUME, so none is ever seen on the stack or interrupted by a signal.
"""

from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

from internal.host.assembler import Assembler

type Step = str | tuple[str, int]

# Any: what an opcode takes and gives is the compiler's promise, which no annotation can state.
type Borrowed = Callable[..., Any]


def _template() -> None: ...


def borrow(operands: int, *steps: Step, results: int = 1, name: str = "") -> Borrowed:
    """A function that pushes its arguments, runs the steps, and returns the top of the stack.

    `results` is how many values the steps may leave beyond those; `name` is their name 0.
    """
    asm = Assembler(consts=[None], names=[name])
    for operand in range(operands):
        asm.op("LOAD_FAST_AND_CLEAR", operand)
    for step in steps:
        asm.op(*((step, 0) if isinstance(step, str) else step))
    asm.op("RETURN_VALUE")
    bytecode, locations = asm.assemble()
    code = _template.__code__.replace(
        co_code=bytecode,
        co_linetable=locations,
        co_consts=tuple(asm.consts),
        co_names=tuple(asm.names),
        co_argcount=operands,
        co_nlocals=operands,
        co_varnames=tuple([f"operand{n}" for n in range(operands)]),
        co_stacksize=operands + results + 2,
    )
    return FunctionType(code, {})


@cache
def opcode(opname: str, oparg: int, pops: int, pushes: int) -> Borrowed:
    """One opcode, as a function from the values it pops to a list of those it pushes."""
    return borrow(pops, (opname, oparg), ("BUILD_LIST", pushes), results=pushes)


_DROP_SECOND: tuple[Step, ...] = (("SWAP", 2), "POP_TOP")

exception_matches: Callable[[object, object], bool] = borrow(2, "CHECK_EXC_MATCH", *_DROP_SECOND)
"""Whether an exception, or its class, is caught by a class or tuple. No guest code runs."""


@cache
def import_from(name: str) -> Borrowed:
    """A function from a module to what `from module import name` finds."""
    return borrow(1, "IMPORT_FROM", *_DROP_SECOND, name=name)


@cache
def call_special(oparg: int) -> Borrowed:
    """A function that raises as LOAD_SPECIAL does when its operand lacks that method."""
    return borrow(1, ("LOAD_SPECIAL", oparg), "POP_TOP")


merge_keywords: Borrowed = borrow(
    3,
    # DICT_MERGE names the callable in its errors, and looks for it three places under the dict.
    *(("LOAD_CONST", 0), ("SWAP", 3), ("LOAD_CONST", 0), ("SWAP", 3)),
    ("DICT_MERGE", 1),
    *_DROP_SECOND * 3,
)
"""Merge `**mapping` into a call's keywords: takes the callable, the keywords and the mapping."""
