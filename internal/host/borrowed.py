"""Single host opcodes as functions.

Some operations, with their error messages, live in C helpers that only an opcode reaches. These are
how the VM calls them. None has a RESUME, so none is seen on the stack or stopped by a signal.
"""

from collections.abc import Callable, MutableMapping
from functools import cache
from types import CodeType, FunctionType
from typing import Any

from internal.host.bytecode import encode, encode_lines
from internal.host.hiding import CO_NO_MONITORING_EVENTS, hide, hide_code

type Step = str | tuple[str, int]

# Any: what an opcode takes and gives is the compiler's promise, which no annotation can state.
type Borrowed = Callable[..., Any]

_replace = CodeType.replace  # the host's own: the wrapper's audit events count as the program's


def _template() -> None: ...


@cache
@hide
def borrow(operands: int, *steps: Step, results: int = 1, name: str = "") -> Borrowed:
    """A function that pushes its arguments, runs the steps, and returns the top of the stack.

    The steps may push up to `results` values, and use None as constant 0 and `name` as name 0.
    """
    loads = [("LOAD_FAST_AND_CLEAR", operand) for operand in range(operands)]
    parts = [(step, 0) if isinstance(step, str) else step for step in steps]
    bytecode = b"".join([encode(*part) for part in (*loads, *parts, ("RETURN_VALUE", 0))])
    code = _replace(
        _template.__code__,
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


def call_with_null(opname: str, oparg: int, operands: int, last_too: bool = False) -> Borrowed:
    """A call, with C's NULL in place of its second operand, and perhaps of its last."""
    steps: list[Step] = ["PUSH_NULL", ("SWAP", operands), "POP_TOP"]
    if last_too:
        steps += "POP_TOP", "PUSH_NULL"
    return borrow(operands, *steps, (opname, oparg))


def method_loader(opname: str, oparg: int, name: str = "") -> Borrowed:
    """A function that looks up a method of its second argument, ready for a call.

    The opcode may give C's NULL, which cannot be returned. So the results are passed to a function,
    which is the first argument: `(owner, method)`, or only `(attribute)`.
    """
    return borrow(2, (opname, oparg), ("SWAP", 2), ("CALL", 1), name=name)


exception_matches: Callable[[object, object], bool] = borrow(2, "CHECK_EXC_MATCH")
"""Whether an exception, or its class, is caught by a class or tuple. No guest code runs."""

next_item: Borrowed = borrow(2, ("FOR_ITER", 1), "RETURN_VALUE", "END_FOR", "POP_ITER")
"""`next_item(default, iterator)` is `next`, with a `for` loop's messages and no signal check."""

_MAKE_FUNCTION = borrow(1, "MAKE_FUNCTION").__code__
_IMPORT_STAR = hide_code(compile("from _ import *", "", "exec"))


def make_function(code: CodeType, globals: dict[str, object]) -> object:
    """A function as `def` makes it. `FunctionType` would want its closure at once."""
    return FunctionType(_MAKE_FUNCTION, globals)(code)


def import_star(module: object, namespace: MutableMapping[str, object] | None) -> None:
    """Copy a module's public names, as `from module import *` does."""
    exec(_IMPORT_STAR, {"__builtins__": {"__import__": lambda *_: module}}, namespace)
