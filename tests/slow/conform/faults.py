"""Ports with one known fault: a slip in the mirror, a stubbed entry point, or a missing need."""

import ast
import re
from collections.abc import Callable
from copy import deepcopy
from functools import cache, partial
from typing import NamedTuple

from internal.conform.diagnosis.stubs import ENTRY_POINTS
from internal.mirror import load_mirror


class Fault(NamedTuple):
    kind: str
    cause: str
    """The C function, or the tag of the need, that a report should name first."""
    c_line: tuple | None = None
    path: str | None = None
    source: Callable[[], str] | None = None
    """Gives the file of the mirror at `path`, with the fault."""
    rule: tuple[str, str] | None = None
    """Or else how every program is rewritten, as the arguments of `re.sub`."""


# Each slip changes a statement in place, and says whether it could.


def branch(operator, value):
    def slip(node):
        if isinstance(node, ast.If):
            node.test = ast.BoolOp(operator, [node.test, ast.Constant(value)])
            return True

    return slip


def field_not_set(node):
    if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Attribute):
        node.targets = [ast.Name("_")]
        return True


def call_left_out(node):
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        node.value = ast.Constant(None)
        return True


def parts(node, kind):
    """Of a simple statement."""
    is_simple = isinstance(node, ast.Assign | ast.Return | ast.Expr)
    return [part for part in ast.walk(node) if is_simple and isinstance(part, kind)]


def wrong_exception(node):
    for call in parts(node, ast.Call):
        if ast.unparse(call.func) in ("PyErr_SetString", "PyErr_SetNone", "_PyErr_FormatFromCause"):
            call.args[0] = ast.Name("LookupError")
            return True


def wrong_message(node):
    for constant in parts(node, ast.Constant):
        if isinstance(constant.value, str) and constant.value.count(" ") > 1:
            constant.value = constant.value.upper()
            return True


def wrong_flag(node):
    for constant in parts(node, ast.Constant):
        if isinstance(constant.value, bool):
            constant.value = not constant.value
            return True


def error_lost(node):
    match node:
        case ast.Return(ast.Tuple([_, ast.Name("err")] as results)):
            results[1] = ast.Constant(None)
            return True


SLIPS = {
    "branch never taken": branch(ast.And(), False),
    "branch always taken": branch(ast.Or(), True),
    "field not set": field_not_set,
    "call left out": call_left_out,
    "wrong exception": wrong_exception,
    "wrong message": wrong_message,
    "wrong flag": wrong_flag,
    "error lost": error_lost,
}


@cache
def statements(path):
    """Those of a file of the mirror, by the line on which each starts."""
    nodes = reversed(list(ast.walk(load_mirror().sources[path].tree)))  # so the outermost wins
    return {node.lineno: node for node in nodes if isinstance(node, ast.stmt)}


def changed(path, line, slip):
    """A file of the mirror, with a slip in the statement that starts on this line."""
    tree = ast.parse("\n".join(load_mirror().sources[path].lines))
    slip(next(n for n in ast.walk(tree) if isinstance(n, ast.stmt) and n.lineno == line))
    return ast.unparse(tree)


def slips(c_file=None, c_line=None):
    for function in load_mirror().functions:
        for anchor in function.anchors:
            if c_file and (c_file, c_line) != (function.c_file, anchor.c_lines[0]):
                continue
            line = (function.c_file, function.c_symbol, anchor.c_lines[0])
            for kind, slip in SLIPS.items():
                if slip(deepcopy(statements(function.path).get(anchor.line))):
                    source = partial(changed, function.path, anchor.line, slip)
                    yield Fault(kind, function.c_symbol, line, function.path, source)


def stubs():
    def stub(node):
        node.body = ast.parse("return None, NotImplementedError()").body
        return True

    for symbol in dict.fromkeys(" ".join(ENTRY_POINTS.values()).split()):
        function = next(f for f in load_mirror().functions if f.c_symbol == symbol)
        line = (function.c_file, symbol, function.anchors[0].c_lines[0])
        source = partial(changed, function.path, function.line, stub)
        yield Fault("stub", symbol, line, function.path, source)


SYNTAX = {
    "syntax:async-def": "async def",
    "syntax:async-with": "async with",
    "syntax:await": r"\bawait ",
    "syntax:class": r"\bclass ",
    "syntax:finally": "finally:",
    "syntax:lambda": "lambda",
    "syntax:nonlocal": "nonlocal",
    "syntax:while": r"\bwhile ",
    "syntax:yield": r"\byield\b",
    "syntax:yield-from": "yield from",
}
NAMES = {
    "builtin:BaseException": r"\bBaseException\b",
    "builtin:GeneratorExit": r"\bGeneratorExit\b",
    "builtin:next": r"\bnext(?=\()",
    "builtin:range": r"\brange\b",
    "builtin:repr": r"\brepr\b",
    "attribute:__context__": "__context__",
    "attribute:co_name": "co_name",
    "attribute:sys.exc_info": "exc_info",
    "attribute:tb_next": "tb_next",
    "attribute:type.__name__": r"(?<=\)\.)__name__",
    "attribute:value": r"(?<!self\.)(?<=\.)value",
    "module:sys": r"(?<=import )sys",
    "module:warnings": r"(?<=import )warnings",
}


def missing_needs():
    for tag, pattern in SYNTAX.items():
        yield Fault("missing need", tag, rule=(pattern, "?"))
    for tag, pattern in NAMES.items():
        yield Fault("missing need", tag, rule=(pattern, "missing"))
    yield Fault("missing need", "refcount", rule=(r"\bdel (\w+)\n", "pass\n"))
    yield Fault("missing need", "repr:tuple", rule=(r"\brepr\((value|\(.*?\))\)", WRONG_REPR))


WRONG_REPR = r"(lambda v: repr(list(v) if v.__class__ is ().__class__ else v))(\1)"


def rewritten(program, fault):
    return re.sub(*fault.rule, program) if fault.rule else program
