"""The opcodes that only turn values into values.

The VM's values are the host's objects, so these are the host's operations, error messages and all.
The VM needs to know only what each does to the stack.
"""

from collections.abc import Callable
from typing import NamedTuple


class Effect(NamedTuple):
    pops: int
    pushes: int
    peeks: int = 0
    """How many more values it uses, beneath those it pops, and leaves in place."""


type EffectOf = Callable[[int], Effect]


def _each(opnames: str, effect: EffectOf) -> dict[str, EffectOf]:
    return dict.fromkeys(opnames.split(), effect)


STACK_EFFECTS: dict[str, EffectOf] = {
    # Discarding
    **_each("POP_TOP POP_ITER END_FOR", lambda _: Effect(1, 0)),
    # Operators
    **_each("UNARY_NEGATIVE UNARY_INVERT UNARY_NOT TO_BOOL GET_ITER", lambda _: Effect(1, 1)),
    **_each("BINARY_OP COMPARE_OP IS_OP CONTAINS_OP", lambda _: Effect(2, 1)),
    # Attributes and items
    "LOAD_ATTR": lambda _: Effect(1, 1),
    "STORE_ATTR": lambda _: Effect(2, 0),
    "DELETE_ATTR": lambda _: Effect(1, 0),
    "BINARY_SLICE": lambda _: Effect(3, 1),
    "STORE_SLICE": lambda _: Effect(4, 0),
    "STORE_SUBSCR": lambda _: Effect(3, 0),
    "DELETE_SUBSCR": lambda _: Effect(2, 0),
    # Globals and imports
    **_each("LOAD_GLOBAL LOAD_COMMON_CONSTANT LOAD_BUILD_CLASS", lambda _: Effect(0, 1)),
    "LOAD_FROM_DICT_OR_GLOBALS": lambda _: Effect(1, 1),
    "STORE_GLOBAL": lambda _: Effect(1, 0),
    "DELETE_GLOBAL": lambda _: Effect(0, 0),
    "IMPORT_FROM": lambda _: Effect(0, 1, peeks=1),
    # Containers
    **_each("BUILD_TUPLE BUILD_LIST BUILD_SET BUILD_SLICE", lambda n: Effect(n, 1)),
    "BUILD_MAP": lambda n: Effect(2 * n, 1),
    **_each("LIST_APPEND LIST_EXTEND SET_ADD SET_UPDATE DICT_UPDATE", lambda n: Effect(1, 0, n)),
    "MAP_ADD": lambda n: Effect(2, 0, peeks=n),
    "DICT_MERGE": lambda n: Effect(1, 0, peeks=n + 3),  # its errors name the function being called
    "UNPACK_SEQUENCE": lambda n: Effect(1, n),
    "UNPACK_EX": lambda n: Effect(1, sum(divmod(n, 256)) + 1),
    # f-strings and t-strings
    **_each("FORMAT_SIMPLE CONVERT_VALUE", lambda _: Effect(1, 1)),
    **_each("FORMAT_WITH_SPEC BUILD_TEMPLATE", lambda _: Effect(2, 1)),
    "BUILD_STRING": lambda n: Effect(n, 1),
    "BUILD_INTERPOLATION": lambda flags: Effect(2 + (flags & 1), 1),
    # Functions and type parameters
    "MAKE_FUNCTION": lambda _: Effect(1, 1),
    **_each("SET_FUNCTION_ATTRIBUTE CALL_INTRINSIC_2", lambda _: Effect(2, 1)),
    # Patterns and `except` clauses
    **_each("GET_LEN MATCH_MAPPING MATCH_SEQUENCE", lambda _: Effect(0, 1, peeks=1)),
    "MATCH_KEYS": lambda _: Effect(0, 1, peeks=2),
    "MATCH_CLASS": lambda _: Effect(3, 1),
    "CHECK_EXC_MATCH": lambda _: Effect(1, 1, peeks=1),
}
