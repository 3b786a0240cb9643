"""A function's variables. Python's last as long as the call, and Go's as long as their block."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from internal.gogen.types import Type

type Names = frozenset[str]


class Variables:
    """Those that Go can see at this point. One declared ahead has no type until it is assigned."""

    def __init__(self) -> None:
        self.blocks: list[dict[str, Type | None]] = [{}]

    def __contains__(self, name: str) -> bool:
        return any(name in block for block in self.blocks)

    def type_of(self, name: str) -> Type | None:
        return self.block_of(name).get(name)

    def is_outer(self, name: str) -> bool:
        """Whether it belongs to an enclosing block, so that `:=` would hide it."""
        return self.block_of(name) is not self.blocks[-1]

    def declare(self, name: str, type: Type | None = None) -> None:
        """A variable keeps the first type that it is given."""
        self.block_of(name)[name] = self.type_of(name) or type

    def block_of(self, name: str) -> dict[str, Type | None]:
        return next((block for block in self.blocks if name in block), self.blocks[-1])

    @contextmanager
    def inner_block(self) -> Iterator[None]:
        self.blocks.append({})
        yield
        self.blocks.pop()


def needed(statements: Sequence[ast.stmt], after: Names = frozenset()) -> Names:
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


def read(node: ast.AST) -> Names:
    return names_in(node, ast.Load)


def assigned(node: ast.AST) -> Names:
    return names_in(node, ast.Store)


def names_in(node: ast.AST, context: type[ast.expr_context]) -> Names:
    found = (part for part in ast.walk(node) if isinstance(part, ast.Name))
    return frozenset(name.id for name in found if isinstance(name.ctx, context))
