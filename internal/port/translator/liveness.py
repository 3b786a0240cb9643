"""Which variables are still needed at a point. That decides where Go declares each one."""

import ast
from collections.abc import Sequence


def needed(statements: Sequence[ast.stmt], after: frozenset[str] = frozenset()) -> frozenset[str]:
    """The names that may be read, here or afterwards, before they are assigned."""
    for statement in reversed(statements):
        match statement:
            case ast.If(test, body, orelse):
                after = (needed(body, after) | needed(orelse, after)) - assigned(test) | read(test)
            case ast.While(test, body):
                after |= needed(body) | read(test)
            case ast.Return():
                after = read(statement)
            case ast.AugAssign():
                after |= read(statement) | assigned(statement)
            case _:
                after = after - assigned(statement) | read(statement)
    return after


def read(node: ast.AST) -> frozenset[str]:
    return names_in(node, ast.Load)


def assigned(node: ast.AST) -> frozenset[str]:
    return names_in(node, ast.Store)


def names_in(node: ast.AST, context: type[ast.expr_context]) -> frozenset[str]:
    found = (part for part in ast.walk(node) if isinstance(part, ast.Name))
    return frozenset(name.id for name in found if isinstance(name.ctx, context))
