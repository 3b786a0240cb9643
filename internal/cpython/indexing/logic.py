"""Picks out the lines of genobject.c that hold its logic, as opposed to its memory management.

The trace is compared with gcov on these lines, and `genmirror audit` counts them in its JSON.
"""

import re
from collections.abc import Iterable, Sequence

from internal.cpython.index import Kind, Symbol

LOGIC = re.compile(
    r"""
      \bif\ \((?!exc\))  # branches, except to chain a thrown exception
    | \breturn\b | \bgoto\b | Py_RETURN_
    | PyErr_(SetString|SetNone|Format|Restore|Warn)  # raises
    | ->(gi_frame_state|ag[st]_state|ag_closed|ag_running_async|ag_hooks_inited)\ =\s
    | \b(_?gen_(send|throw|close|clear)\w*|async_gen_unwrap_value)\(  # calls a sibling
    | \b(_PyGen_SetStopIterationValue|_PyFrame_StackPush|_PyEval_EvalFrame)\(
    """,
    re.VERBOSE,
)

# Memory management, the C API's constructors, and accessors of the memory layout.
WITHOUT_LOGIC = re.compile(
    r".*_(traverse|dealloc|sizeof|GetCode)|Py\w+_New\w*|gen_new_with_qualname|is_resume"
)
# In these, the only failure is running out of memory.
ALLOCATING = re.compile(
    r"make_gen|_Py_MakeCoro|coro_await|compute_cr_origin|_PyGen_SetStopIterationValue|.*(_new|New)"
)
ALLOCATION_FAILURE = re.compile(r"== NULL\)|\(!\w+\)|return (NULL|-1);")


def logic_lines(code: Sequence[str], symbols: Iterable[Symbol]) -> frozenset[int]:
    """The lines that branch, return, raise, change an object's state or call a sibling."""
    return frozenset(
        number
        for symbol in symbols
        if symbol.kind is Kind.FUNCTION and not WITHOUT_LOGIC.fullmatch(symbol.name)
        for number in range(symbol.line + 1, symbol.end)
        if LOGIC.search(code[number - 1])
        and not (ALLOCATING.fullmatch(symbol.name) and ALLOCATION_FAILURE.search(code[number - 1]))
    )
