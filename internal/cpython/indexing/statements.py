"""Splits a definition into its statements, and says what kind of work each one does."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from internal.cpython.index import Kind, Role, Statement, Symbol
from internal.cpython.indexing.syntax import DIRECTIVE, GENERATOR_HEAD, compiled, parse, text_of

BRANCHES = ("if_statement", "while_statement", "for_statement", "switch_statement")
SIMPLE = (
    "declaration",
    "expression_statement",
    "return_statement",
    "goto_statement",
    "break_statement",
    "continue_statement",
)
FIELDS = ("field_declaration", "enumerator")

# Each is matched against a whole statement, without its semicolon.
TYPE = r"(?:\w+[ *]+)"
CAST = r"\(\w+ ?\*\) ?"
ROLES = {
    Role.ASSERT: r"assert ?\(.*|_Py_EnsureTstateNotNULL\(.*",
    Role.REFERENCE_COUNT: (
        r"(Py_X?(INCREF|DECREF)|PyStackRef_X?CLOSE|DECREF_INPUTS)\(.*"
        rf"|{TYPE}*\w+ = PyStackRef_MakeHeapSafe\(\w+\)"
    ),
    Role.CAST: (
        rf"{TYPE}+\w+ = ({CAST}\w+|({CAST})?(\w+_CAST|PyStackRef_AsPyObject\w+)\([\w>-]+\))"
    ),
    Role.DECLARATION: rf"(?!return |goto ){TYPE}+\w+(, \*?\w+)*",
    Role.ALLOCATOR: r"(_PyObject_GC_(UN)?TRACK|PyObject_GC_Del|_Py_FREELIST_FREE|_PyGC_\w+)\(.*",
    Role.STACK_POINTER: (
        r"(DEAD|INPUTS_DEAD|SYNC_SP|SAVE_STACK|RELOAD_STACK|LOAD_SP|_PyFrame_SetStackPointer)\(.*"
        r"|stack_pointer = _PyFrame_GetStackPointer\(frame\)"
    ),
    Role.OTHER_BUILD: r"(\w*STAT_INC|OPCODE_DEFERRED_INC|SPECIALIZATION_FAIL|LLTRACE_\w+|QSBR_\w+"
    r"|_Py_CHECK_EMSCRIPTEN_\w+)\(.*",
}
# These fail only when memory runs out.
ALLOCATION = re.compile(
    rf"(\w+) = (?:{CAST})?(?:PyObject_GC_New\w*|_Py_FREELIST_POP|PyTuple_New|Py_BuildValue"
    r"|make_gen|_Py_MakeCoro|compute_cr_origin|_PyUnicode_FromASCII"
    r"|PyObject_CallOneArg(?=\(PyExc_))\("
)
NULL_TEST = re.compile(r"(?:if|ERROR_IF) ?\((?:!(\w+)|(\w+) == NULL)\)")
EMPTY_ROW = re.compile(r"0|NULL|\{NULL(, NULL)*\}")


def statements(symbol: Symbol, lines: Sequence[str]) -> Iterator[Statement]:
    """The statements of code, the fields of a struct or an enum, or the rows of a table."""
    own = lines[symbol.start - 1 : symbol.end]
    if symbol.kind is Kind.MACRO and symbol.name != GENERATOR_HEAD:
        # A macro with parameters counts as one statement. A constant has none to anchor.
        if f"{symbol.name}(" in own[0]:
            yield Statement(symbol.start, symbol.end, Role.ACTION)
        return
    is_compiled = list(compiled(own))
    for first, last, role in split(parse(as_plain_c(symbol, own)), set()):
        role = role if is_compiled[first] else Role.OTHER_BUILD
        yield Statement(symbol.start + first, symbol.start + last, role)


def as_plain_c(symbol: Symbol, lines: Sequence[str]) -> str:
    """A definition that the parser can read, line for line, with both sides of each `#if`."""
    heading, *body = ("" if DIRECTIVE.match(line) else line for line in lines)
    if symbol.name == GENERATOR_HEAD:
        return re.sub(r"\\|##", "", "\n".join(("struct head {", *body))) + "};"
    return "\n".join(
        ("void op(void) {" if symbol.kind in (Kind.OP, Kind.OPCODE) else heading, *body)
    )


def split(
    node: Node, allocated: set[str], failing: bool = False
) -> Iterator[tuple[int, int, Role]]:
    """Each statement's first and last row, and role. A branch's are those of its heading.

    `allocated` gathers the variables that hold a fresh allocation, and `failing` is set within the
    branch for an allocation that failed.
    """
    first, last = node.start_point.row, node.end_point.row
    text = " ".join(text_of(node).split())
    test = NULL_TEST.match(text)
    fails = failing or bool(test and (test[1] or test[2]) in allocated)
    if node.type in BRANCHES:
        body = node.child_by_field_name("consequence") or node.child_by_field_name("body")
        if body and (heading := body.prev_sibling):
            yield first, heading.end_point.row, Role.ALLOCATION_FAILURE if fails else Role.BRANCH
            yield from split(body, allocated, fails)
        if otherwise := node.child_by_field_name("alternative"):
            yield from split(otherwise, allocated, failing)
    elif node.type in FIELDS:
        yield first, last, Role.MEMBER
    elif node.type == "initializer_list":
        for row in node.named_children:
            role = Role.EMPTY_SLOT if EMPTY_ROW.fullmatch(text_of(row)) else Role.MEMBER
            yield row.start_point.row, row.end_point.row, role
    elif node.type in SIMPLE and node.parent and node.parent.parent:  # It is inside a function.
        allocated.update(ALLOCATION.findall(text))
        if text != ";":
            yield first, last, Role.ALLOCATION_FAILURE if fails else role_of(text)
    else:
        for child in node.named_children:
            yield from split(child, allocated, failing)


def role_of(text: str) -> Role:
    statement = text.removesuffix(";").strip()
    roles = (role for role, pattern in ROLES.items() if re.fullmatch(pattern, statement))
    return next(roles, Role.ACTION)
