"""The definitions at the top level of a file, and what each one is."""

import ast
from collections.abc import Iterator
from enum import Enum, auto

from attrs import frozen

from internal.gogen.types import Type
from internal.mirror import Source
from internal.mirror.ownership import Ownership, ownership
from internal.mirror.syntax import defined_name, documented

OPTIONAL_PATHS = ("objects/runtime/references.py", "objects/runtime/optional.py")


class Role(Enum):
    FUNCTION = auto()
    TYPE_TEST = auto()
    """A function that returns `TypeIs`. Its Go is made from that alone."""
    OPTIONAL = auto()
    """A function that a port need not supply, such as `Py_INCREF`. Its Go is written by hand."""
    CLASS = auto()
    MEMBER = auto()
    """Of an enum."""
    VALUE = auto()
    HOOK = auto()
    """A variable that is declared with no value, for the other package to set."""
    ALIAS = auto()


@frozen(eq=False)
class Symbol:
    name: str
    role: Role
    source: Source
    node: ast.stmt
    doc: str
    is_runtime: bool = False

    @property
    def bases(self) -> list[str]:
        return [ast.unparse(base) for base in getattr(self.node, "bases", ())]

    @property
    def body(self) -> list[ast.stmt]:
        return getattr(self.node, "body", [])

    @property
    def value(self) -> ast.expr | None:
        return getattr(self.node, "value", None)

    @property
    def type_parameters(self) -> list[str]:
        """Those that Go needs. One that has a bound is simply that type."""
        return [p.name for p in getattr(self.node, "type_params", ()) if not p.bound]

    @property
    def bounds(self) -> dict[str, ast.expr]:
        return {p.name: p.bound for p in getattr(self.node, "type_params", ()) if p.bound}

    @property
    def ownership(self) -> Ownership:
        return (
            ownership(self.node) if isinstance(self.node, ast.FunctionDef) else Ownership((), None)
        )


@frozen
class Field:
    """A field of a struct, or a property of a protocol."""

    name: str
    go: str
    type: Type
    owner: Symbol
    node: ast.stmt
    doc: str


def is_enum(node: ast.stmt) -> bool:
    return any(ast.unparse(base).endswith("Enum") for base in getattr(node, "bases", ()))


def definitions(source: Source) -> Iterator[Symbol]:
    for node, doc in documented(source.tree.body):
        name = defined_name(node) or ""
        match node:
            case ast.FunctionDef(returns=ast.Subscript(ast.Name(id="TypeIs"))):
                yield Symbol(name, Role.TYPE_TEST, source, node, doc)
            case ast.FunctionDef() | ast.Assign() if source.path in OPTIONAL_PATHS:
                yield Symbol(name, Role.OPTIONAL, source, node, doc)
            case ast.FunctionDef():
                yield Symbol(name, Role.FUNCTION, source, node, doc)
            case ast.ClassDef():
                yield Symbol(name, Role.CLASS, source, node, doc)
                for member, _ in documented(node.body) if is_enum(node) else ():
                    yield Symbol(defined_name(member) or "", Role.MEMBER, source, node, "")
            case ast.TypeAlias():
                yield Symbol(name, Role.ALIAS, source, node, doc)
            case ast.AnnAssign(value=None):
                yield Symbol(f"{name}Hook", Role.HOOK, source, node, doc)
            case ast.Assign() | ast.AnnAssign() if name and not repeats_member(node):
                yield Symbol(name, Role.VALUE, source, node, doc)


def repeats_member(node: ast.stmt) -> bool:
    """`FRAME_CREATED = FrameState.FRAME_CREATED`, which Go has no need of."""
    value = getattr(node, "value", None)
    return isinstance(value, ast.Attribute) and value.attr == defined_name(node)
