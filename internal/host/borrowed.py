"""Single host opcodes as functions.

Some operations, with their error messages, live in C helpers that only an opcode reaches. These are
how the VM calls them. None has a RESUME, so none is seen on the stack or stopped by a signal.
"""

from collections.abc import Callable, MutableMapping
from types import CodeType, FunctionType
from typing import Any

from internal.host.bytecode import encode, encode_lines
from internal.host.hiding import CO_NO_MONITORING_EVENTS, hide, hide_code

type Step = str | tuple[str, int]

# Any: what an opcode takes and gives is the compiler's promise, which no annotation can state.
type Borrowed = Callable[..., Any]

_replace = CodeType.replace  # the host's own: the wrapper's audit events count as the program's


@hide
def _remembered(make: Callable[..., Borrowed]) -> Callable[..., Borrowed]:
    """`functools.cache`, without the call to C after which the host would look for signals."""
    made: dict[tuple[object, ...], Borrowed] = {}
    hide(make)

    def find(*args: object) -> Borrowed:
        if args not in made:
            made[args] = make(*args)
        return made[args]

    return find


def _template() -> None: ...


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


@_remembered
def host_opcode(opname: str, oparg: int, operands: int, name: str = "") -> Borrowed:
    """A function that runs one opcode on its arguments, and gives the value on top afterwards."""
    return borrow(operands, (opname, oparg), name=name)


@_remembered
def call_with_null(opname: str, oparg: int, operands: int, last_too: bool = False) -> Borrowed:
    """The same for a call, with C's NULL in place of its second operand, and perhaps its last."""
    steps: list[Step] = ["PUSH_NULL", ("SWAP", operands), "POP_TOP"]
    if last_too:
        steps += "POP_TOP", "PUSH_NULL"
    return borrow(operands, *steps, (opname, oparg))


@_remembered
def attribute_loader(name: str, is_for_call: int) -> Borrowed:
    """A function that runs LOAD_ATTR on its last argument.

    For a call, the opcode may give C's NULL, which cannot be returned. So the results are passed
    to a function, which is the first argument: `(owner, method)`, or only `(attribute)`.
    """
    if is_for_call:
        return borrow(2, ("LOAD_ATTR", 1), ("SWAP", 2), ("CALL", 1), name=name)
    return host_opcode("LOAD_ATTR", 0, 1, name)


@_remembered
def unpacker(opname: str, oparg: int, count: int) -> Borrowed:
    """A function that gives the values that an unpacking opcode pushes, the deepest first."""
    return borrow(1, (opname, oparg), ("BUILD_TUPLE", count), results=count)


@_remembered
def missing_special(oparg: int) -> Borrowed:
    """A function that raises as LOAD_SPECIAL does when its operand lacks that method."""
    return borrow(1, ("LOAD_SPECIAL", oparg), "POP_TOP")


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
