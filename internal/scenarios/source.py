"""Reading a function's text, and editing it where its syntax tree says.

`ast.unparse` would not do, since a scenario's layout shows in the line numbers that it prints.
"""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from textwrap import dedent
from typing import Any, NamedTuple

type Function = Callable[..., Any]
type Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


class Edit(NamedTuple):
    line: int
    column: int
    old: str
    """The text that must be found there."""
    new: str


def at_start(node: ast.stmt | ast.expr, old: str, new: str) -> Edit:
    return Edit(node.lineno, node.col_offset, old, new)


def at_end(node: ast.stmt | ast.expr, old: str, new: str) -> Edit:
    assert node.end_lineno and node.end_col_offset
    return Edit(node.end_lineno, node.end_col_offset - len(old), old, new)


def edited(source: str, edits_for: Callable[[ast.AST], Iterable[Edit]]) -> str:
    """The source, with the edits that `edits_for` gives for each of its nodes."""
    edits = [edit for node in ast.walk(ast.parse(source)) for edit in edits_for(node)]
    lines = [bytearray(line) for line in source.encode().split(b"\n")]  # ast counts in bytes.
    for line, column, old, new in sorted(edits, reverse=True):
        if not lines[line - 1].startswith(old.encode(), column):
            raise ValueError(f"expected {old!r} in line {line} of:\n{source}")
        lines[line - 1][column : column + len(old.encode())] = new.encode()
    return b"\n".join(lines).decode()


@cache
def read_file(path: str) -> tuple[list[str], Mapping[int, list[Definition]]]:
    """A file's lines, and its functions by the line on which each starts."""
    text, found = Path(path).read_text(encoding="utf-8"), defaultdict(list)
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            found[[*getattr(node, "decorator_list", ()), node][0].lineno].append(node)
    return text.split("\n"), found


def definition_of(function: Function) -> Definition:
    """Of two on one line, it must be the outer one, or have other parameters."""
    code = function.__code__
    wanted = code.co_name, code.co_varnames[: code.co_argcount]
    on_its_line = read_file(code.co_filename)[1][code.co_firstlineno]
    found, *others = (
        node
        for node in on_its_line
        if (getattr(node, "name", "<lambda>"), parameters(node)) == wanted
    )
    if any(other not in ast.walk(found) for other in others):
        raise ValueError(f"give {ast.unparse(found)} a line of its own")
    return found


def parameters(definition: Definition) -> tuple[str, ...]:
    return tuple(parameter.arg for parameter in definition.args.args)


def body_of(function: Function) -> str:
    """The lines of a `def`, or the expression of a `lambda`."""
    node, (lines, _) = definition_of(function), read_file(function.__code__.co_filename)
    if isinstance(node, ast.Lambda):
        return expression_of(node, lines)
    return dedent("\n".join(lines[node.lineno : node.end_lineno]))


def expression_of(node: ast.Lambda, lines: list[str]) -> str:
    if node.end_lineno != node.lineno:
        raise ValueError(f"this lambda must be on one line: {ast.unparse(node)}")
    text = lines[node.lineno - 1].encode()[node.col_offset : node.end_col_offset]
    return text.decode().partition(":")[2].strip()


@cache
def inlined(function: Function, **callees: Function) -> str:
    """A function's body, with the body of each callee in place of the calls to it."""

    def edits_for(node: ast.AST) -> Iterator[Edit]:
        match node:
            case ast.Call(ast.Name(name), arguments) if name in callees:
                callee, call = callees[name], ast.unparse(node)
                if tuple(map(ast.unparse, arguments)) != parameters(definition_of(callee)):
                    raise ValueError(f"the parameters of {body_of(callee)!r} do not match {call}")
                margin = " " * node.col_offset
                yield at_start(node, call, body_of(callee).replace("\n", f"\n{margin}"))

    return edited(body_of(function), edits_for)
