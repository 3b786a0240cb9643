"""Expressions that cannot run any other code, each composed into one function.

Loading a variable or adding two numbers changes nothing, and nothing can see it happen. So a run of
such instructions needs no value stack and no frame object: `(a + b) % 7` becomes
`arithmetic("%", arithmetic("+", a, b), 7)`. Like CPython's specialized instructions (PEP 659), each
function checks its operands. If they do not suit, it raises, and the opcodes' handlers run instead.
"""

from collections import deque
from collections.abc import Callable
from dis import _nb_ops, cmp_op  # type: ignore[attr-defined]  # not in typeshed
from types import FunctionType, MethodDescriptorType
from typing import TYPE_CHECKING, Any, NamedTuple

from internal.host.borrowed import Borrowed
from internal.host.frames import FUNCTION
from internal.host.typeslots import is_instance_attribute, type_version
from objects.runtime import NULL
from objects.structs import AsyncGenerator, Coroutine, Generator

if TYPE_CHECKING:
    from vm.interpreter.program import Instruction

# Any: a guest's values.
type Evaluate = Callable[[tuple[Any, ...]], Any]
"""Takes `frame.fast`, and gives a value."""

_LONGEST = 16
"""Runs overlap, so a limit keeps the time to decode linear. It also limits the nesting of calls."""
_SMALL = (1 << 30) - 1
"""With larger ints, multiplying and dividing stop now and then to run signal handlers."""
_MOST_TYPES = 8
"""How many types one attribute load remembers, before it gives way."""
_METHODS = {
    kind: vars(kind) for kind in (list, dict, set, str, deque, Generator, Coroutine, AsyncGenerator)
}
"""These types' instances have no attributes of their own, so finding a method is one look-up."""


class UnsuitedError(Exception):
    """An operand is of a type that could run other code."""


class Expression(NamedTuple):
    """A variable or a constant also says which, so that an operator can read it without a call."""

    evaluate: Evaluate
    slot: int | None = None
    constant: object = NULL
    name: str = ""
    """That of a method."""


def constant(value: object) -> Expression:
    def evaluate(fast: tuple[Any, ...]) -> object:
        return value

    return Expression(evaluate, constant=value)


def _null(fast: tuple[Any, ...]) -> object:
    """`constant(NULL)` would be made before this module is hidden, and so would take signals."""
    return NULL


NO_SELF = Expression(_null)
"""What follows a callable that is not a method."""


def variable(slot: int) -> Expression:
    def evaluate(fast: tuple[Any, ...]) -> object:
        return fast[slot].cell_contents

    return Expression(evaluate, slot)


def closure_variable(slot: int) -> Expression:
    def evaluate(fast: tuple[Any, ...]) -> object:
        return fast[slot].cell_contents.cell_contents

    return Expression(evaluate)


def global_variable(name: str) -> Expression:
    def evaluate(fast: tuple[Any, ...]) -> object:
        namespace = fast[FUNCTION].__globals__
        if type(namespace) is dict and name not in namespace:
            namespace = fast[FUNCTION].__builtins__
        if type(namespace) is not dict:
            raise UnsuitedError
        return namespace[name]

    return Expression(evaluate)


def method(slot: int, name: str) -> Expression:
    """A variable's method, not yet bound."""

    def evaluate(fast: tuple[Any, ...]) -> object:
        kind = type(fast[slot].cell_contents)
        found = _METHODS[kind][name] if type(kind) is type else None
        if type(found) is not FunctionType and type(found) is not MethodDescriptorType:
            raise UnsuitedError
        return found

    return Expression(evaluate, name=name)


def attribute(slot: int, name: str, load: Borrowed) -> Expression:
    """A variable's attribute, where its type has no property or hook that could answer instead."""
    versions: dict[int, None] = {}

    def evaluate(fast: tuple[Any, ...]) -> object:
        owner = fast[slot].cell_contents
        version = type_version(owner)
        if version not in versions:
            is_new = version != 0 and len(versions) < _MOST_TYPES
            if not is_new or not is_instance_attribute(type(owner), name):
                raise UnsuitedError
            versions[version] = None
        return load(owner)

    return Expression(evaluate)


def arithmetic(symbol: str, left: Expression, right: Expression) -> Expression:
    (first, slot, _, _), (second, other, known, _) = left, right

    def evaluate(fast: tuple[Any, ...]) -> object:
        a = first(fast) if slot is None else fast[slot].cell_contents
        b: Any = known
        if b is NULL:
            b = second(fast) if other is None else fast[other].cell_contents
        if (type(a) is not int and type(a) is not float) or (
            type(b) is not int and type(b) is not float
        ):
            raise UnsuitedError
        if symbol == "+":
            return a + b
        if symbol == "-":
            return a - b
        if b > _SMALL or b < 0:
            raise UnsuitedError
        if symbol == "%":
            return a % b
        if symbol == "//":
            return a // b
        if a > _SMALL or a < -_SMALL:
            raise UnsuitedError
        return a * b

    return Expression(evaluate)


def comparison(symbol: str, left: Expression, right: Expression) -> Expression:
    first, slot, second, known = left.evaluate, left.slot, right.evaluate, right.constant

    def evaluate(fast: tuple[Any, ...]) -> object:
        a = first(fast) if slot is None else fast[slot].cell_contents
        b = second(fast) if known is NULL else known
        kind = type(a)
        if kind is not type(b) or not (kind is int or kind is str or kind is float):
            raise UnsuitedError
        if symbol == "<":
            return a < b
        if symbol == "==":
            return a == b
        if symbol == ">":
            return a > b
        if symbol == "!=":
            return a != b
        return a <= b if symbol == "<=" else a >= b

    return Expression(evaluate)


def read(
    instructions: list[Instruction], index: int, with_operators: bool
) -> tuple[list[Expression], int]:
    """What the longest run of such instructions from an index pushes, and where it ends."""
    stack: list[Expression] = []
    for _ in range(_LONGEST):
        instruction = instructions[index]
        if loaded := _loaded(instruction):
            stack += loaded
        elif not (with_operators and stack and _operate(stack, instruction)):
            break
        index = instruction.next
    return stack, index


def _loaded(instruction: Instruction) -> list[Expression]:
    match instruction.opname:
        case "LOAD_CONST" | "LOAD_SMALL_INT":
            return [constant(instruction.arg)]
        case "PUSH_NULL":
            return [NO_SELF]
        case "LOAD_FAST" | "LOAD_FAST_BORROW" | "LOAD_FAST_CHECK":
            return [variable(instruction.arg)]
        case "LOAD_FAST_LOAD_FAST" | "LOAD_FAST_BORROW_LOAD_FAST_BORROW":
            return [variable(slot) for slot in instruction.arg]
        case "LOAD_DEREF":
            return [closure_variable(instruction.arg)]
        case "LOAD_GLOBAL":
            loaded = global_variable(instruction.argval)
            return [loaded, NO_SELF] if instruction.oparg & 1 else [loaded]
    return []


def _operate(stack: list[Expression], instruction: Instruction) -> bool:
    """Replace an instruction's operands by its results, if it is one that can be composed."""
    opname, oparg, top = instruction.opname, instruction.oparg, stack[-1]
    symbol = _nb_ops[oparg][1].removesuffix("=") if opname == "BINARY_OP" else ""
    if opname == "LOAD_ATTR" and oparg & 1 and top.slot is not None:
        stack[-1:] = method(top.slot, instruction.argval), top
    elif opname == "LOAD_ATTR" and top.slot is not None:
        stack[-1] = attribute(top.slot, instruction.argval, instruction.arg[0])
    elif opname == "COMPARE_OP" and len(stack) > 1:
        stack[-2:] = [comparison(cmp_op[oparg >> 5], *stack[-2:])]
    elif symbol in ("+", "-", "*", "//", "%") and len(stack) > 1:
        stack[-2:] = [arithmetic(symbol, *stack[-2:])]
    else:
        return False
    return True
