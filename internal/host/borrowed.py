"""Single host opcodes as functions.

Some operations, with their error messages, live in C helpers that only an opcode reaches. These are
how the mirror calls them. None has a RESUME, so none is seen on the stack or stopped by a signal.
"""

from collections.abc import Callable, MutableMapping
from functools import cache
from types import FunctionType
from typing import Any

from internal.host.assembler import Assembler
from internal.host.hiding import hide_code, hide_module

type Step = str | tuple[str, int]

# Any: what an opcode takes and gives is the compiler's promise, which no annotation can state.
type Borrowed = Callable[..., Any]


def _template() -> None: ...


def borrow(operands: int, *steps: Step) -> Borrowed:
    """A function that pushes its arguments, runs the steps, and returns the top of the stack."""
    asm = Assembler(consts=[None])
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
        co_argcount=operands,
        co_nlocals=operands,
        co_varnames=tuple([f"operand{n}" for n in range(operands)]),
        co_stacksize=operands + 2,
    )
    return FunctionType(code, {})


exception_matches: Callable[[object, object], bool] = borrow(
    2, "CHECK_EXC_MATCH", ("SWAP", 2), "POP_TOP"
)
"""Whether an exception, or its class, is caught by a class or tuple. No guest code runs."""


@cache
def call_special(oparg: int) -> Borrowed:
    """A function that raises as LOAD_SPECIAL does when its operand lacks that method."""
    return borrow(1, ("LOAD_SPECIAL", oparg), "POP_TOP")


@cache
def call_intrinsic(oparg: int) -> Borrowed:
    return borrow(1, ("CALL_INTRINSIC_1", oparg))


_IMPORT_STAR = hide_code(compile("from _ import *", "", "exec"))


def import_star(module: object, namespace: MutableMapping[str, object] | None) -> None:
    """Copy a module's public names, as `from module import *` does."""
    exec(_IMPORT_STAR, {"__builtins__": {"__import__": lambda *_: module}}, namespace)


hide_module(__name__)
