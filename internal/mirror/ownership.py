"""Who owns the references that a function is given and gives back, from its annotations."""

import ast
from typing import Literal

from attrs import frozen

MARKS = ("Stolen", "New", "Borrowed")
HOLD_NEW = ("New", "Result", "SendResult")


@frozen
class Ownership:
    steals: tuple[str, ...]
    """The parameters whose references it takes over. It borrows the others."""
    result: Literal["new", "borrowed"] | None
    """None if it gives no object. An error that it returns is always the caller's."""


def ownership(function: ast.FunctionDef) -> Ownership:
    """Read the annotations of a function of the mirror or of its runtime."""
    parameters = (node for node in ast.walk(function.args) if isinstance(node, ast.arg))
    steals = tuple(p.arg for p in parameters if "Stolen" in names_in(p.annotation))
    result = names_in(function.returns)
    if "Borrowed" in result:
        return Ownership(steals, "borrowed")
    return Ownership(steals, None if result.isdisjoint(HOLD_NEW) else "new")


def names_in(annotation: ast.expr | None) -> set[str]:
    nodes = ast.walk(annotation) if annotation else ()
    return {node.id for node in nodes if isinstance(node, ast.Name)}
