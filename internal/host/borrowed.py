"""Single host opcodes as functions.

Some operations, with their error messages, live in C helpers that only an opcode reaches. These are
how the VM calls them. None has a RESUME, so none is seen on the stack or stopped by a signal.
"""

from collections.abc import Callable, MutableMapping
from functools import cache
from types import CodeType, FunctionType
from typing import Any

from internal.host.bytecode import encode, encode_lines
from internal.host.hiding import CO_NO_MONITORING_EVENTS, hide, hide_code, hide_module

type Step = str | tuple[str, int]

# Any: what an opcode takes and gives is the compiler's promise, which no annotation can state.
type Borrowed = Callable[..., Any]


def _template() -> None: ...


def borrow(operands: int, *steps: Step, results: int = 1, name: str = "") -> Borrowed:
    """A function that pushes its arguments, runs the steps, and returns the top of the stack.

    The steps may push up to `results` values, and use None as constant 0 and `name` as name 0.
    """
    loads = [("LOAD_FAST_AND_CLEAR", operand) for operand in range(operands)]
    parts = [(step, 0) if isinstance(step, str) else step for step in steps]
    bytecode = b"".join([encode(*part) for part in (*loads, *parts, ("RETURN_VALUE", 0))])
    code = _template.__code__.replace(
        co_code=bytecode,
        co_linetable=encode_lines(len(bytecode) // 2),
        co_consts=(None,),
        co_names=(name,),
        co_argcount=operands,
        co_nlocals=operands,
        co_varnames=tuple([f"operand{n}" for n in range(operands)]),
        co_stacksize=operands + results + 1,
        co_flags=_template.__code__.co_flags | CO_NO_MONITORING_EVENTS,
    )
    return FunctionType(code, {})


@cache
@hide
def host_opcode(opname: str, oparg: int, operands: int, name: str = "") -> Borrowed:
    """A function that runs one opcode on its arguments, and gives the value on top afterwards."""
    return borrow(operands, (opname, oparg), name=name)


@cache
@hide
def unpacker(opname: str, oparg: int, count: int) -> Borrowed:
    """A function that gives the values that an unpacking opcode pushes, the deepest first."""
    return borrow(1, (opname, oparg), ("BUILD_TUPLE", count), results=count)


@cache
@hide
def missing_special(oparg: int) -> Borrowed:
    """A function that raises as LOAD_SPECIAL does when its operand lacks that method."""
    return borrow(1, ("LOAD_SPECIAL", oparg), "POP_TOP")


exception_matches: Callable[[object, object], bool] = borrow(2, "CHECK_EXC_MATCH")
"""Whether an exception, or its class, is caught by a class or tuple. No guest code runs."""

_MAKE_FUNCTION = borrow(1, "MAKE_FUNCTION").__code__
_IMPORT_STAR = hide_code(compile("from _ import *", "", "exec"))


def make_function(code: CodeType, globals: dict[str, object]) -> object:
    """A function as `def` makes it. `FunctionType` would want its closure at once."""
    return FunctionType(_MAKE_FUNCTION, globals)(code)


def import_star(module: object, namespace: MutableMapping[str, object] | None) -> None:
    """Copy a module's public names, as `from module import *` does."""
    exec(_IMPORT_STAR, {"__builtins__": {"__import__": lambda *_: module}}, namespace)


hide_module(__name__)
