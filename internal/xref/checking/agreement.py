"""Checks that an anchored statement resembles its C, which shows that the anchor is in place."""

import re
from collections.abc import Iterator, Sequence

from internal.cpython.index import Kind, Role
from internal.mirror import Problem
from internal.mirror.table import Table
from internal.xref.checking.account import Fate, Item

BRANCH = re.compile(r"^\s*(if|elif|while)\b", re.MULTILINE)
COMMENT = re.compile(r"(^|\s)# .*")

TAKES = r"\bPy_X?(INCREF|NewRef)\("
DROPS = r"(?m)^\s*(del |_PyFrame_StackPop\()|\bPy_(CLEAR|XSETREF)\("
COUNTING = {
    **dict.fromkeys(("Py_INCREF", "Py_XINCREF", "Py_NewRef", "Py_XNewRef", "_Py_XNewRef"), TAKES),
    **dict.fromkeys(("PyStackRef_FromPyObjectNew", "PyStackRef_AsPyObjectNew"), TAKES),
    **dict.fromkeys(("Py_DECREF", "Py_XDECREF", "Py_CLEAR", "Py_SETREF", "Py_XSETREF"), DROPS),
    **dict.fromkeys(("PyStackRef_CLOSE", "PyStackRef_XCLOSE", "PyStackRef_CLEAR"), DROPS),
    **dict.fromkeys(("DECREF_INPUTS", "PyErr_Clear", "_PyErr_ClearExcState"), DROPS),
}
"""The C's ways to take or drop a reference, each with a pattern for the mirror's."""


def check_agreement(table: Table, statements: Sequence[Item]) -> Iterator[Problem]:
    """A branch is mirrored by a branch, and the names that the two sides share are on both."""
    shared = shared_names(table)
    named = {
        path: [(name, set(lines)) for name, lines in file.mentions.items() if name in shared]
        for path, file in table.index.files.items()
    }
    for before, item in zip((None, *statements), statements, strict=False):
        if item.fate is not Fate.ANCHORED or not item.statement.role.needs_anchor:
            continue
        code, (cited, anchor) = python_of(item), item.anchors[0]
        faults = [
            f"names {name}"
            for name, lines in named[item.symbol.file]
            if name != item.symbol.name
            and not lines.isdisjoint(item.statement.lines)
            and not re.search(shared[name], code)
        ]
        # A test that directly follows another may be folded into it.
        is_nested = before and before.statement.role is Role.BRANCH
        if item.statement.role is Role.BRANCH and not is_nested and not BRANCH.search(code):
            faults.append("branches")
        for fault in faults:
            message = f"C line {item.statement.line} {fault}, and nothing anchored to it does"
            yield Problem(cited.path, anchor.line, message)


def shared_names(table: Table) -> dict[str, str]:
    """The C's functions, tables, constants, exceptions and counting, with a pattern for each.

    Types and labels are left out: Python has classes and `return` where the C names those.
    """
    exceptions = (n for f in table.index.files.values() for n in f.mentions if "PyExc_" in n)
    shared = COUNTING | {name: name.removeprefix("PyExc_") for name in exceptions}
    for entry in (entry for entry in table.entries if entry.mirrors):
        symbol, cited = entry.symbol, entry.mirrors[0]
        if symbol.kind is Kind.TYPE:
            values = (anchor.name for anchor in cited.anchors if anchor.name)
            shared |= {name: rf"\b{name}\b" for name in values if name.isupper()}
        elif symbol.kind is not Kind.OP and not symbol.name.endswith("_Type"):
            shared[symbol.name] = rf"\b(OP_)?{cited.name}\b"
    return shared


def python_of(item: Item) -> str:
    return "\n".join(
        COMMENT.sub("", line)
        for cited, anchor in item.anchors
        for line in cited.source.lines[anchor.line - 1 : anchor.end_line]
    )
