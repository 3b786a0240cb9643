"""What the mirror's Python is made of: its definitions, and the members that take an anchor."""

import ast
from collections.abc import Iterator
from inspect import cleandoc
from itertools import zip_longest

type Member = ast.stmt | ast.ExceptHandler | ast.keyword | ast.expr
"""A statement of a function, a field of a class, or a slot or row of a table."""

WITH_DOCSTRING = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def defined_name(node: ast.AST) -> str | None:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return node.name
        case (
            ast.Assign(targets=[ast.Name() as target])
            | ast.AnnAssign(target=ast.Name() as target)
            | ast.TypeAlias(name=target)
        ):
            return target.id
    return None


def is_idle(node: ast.AST) -> bool:
    """Whether a statement only names or describes things: an import, an alias or a docstring."""
    match node:
        case ast.Import() | ast.ImportFrom() | ast.TypeAlias() | ast.Expr(value=ast.Constant()):
            return True
        case ast.If(test=ast.Name(id="TYPE_CHECKING")):
            return True
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Attribute(attr=member)):
            return name == member and name.isupper()  # FRAME_CREATED = FrameState.FRAME_CREATED
    return False


def members(definition: ast.stmt) -> list[Member]:
    """What must be anchored or marked as ours within a definition, in the order of the text."""
    found: list[Member] = []
    match definition:
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            nested = (node for statement in definition.body for node in ast.walk(statement))
            found += (node for node in nested if isinstance(node, ast.stmt | ast.ExceptHandler))
        case ast.ClassDef():
            found += (node for node in definition.body if not isinstance(node, WITH_DOCSTRING))
        case ast.Assign(value=table) | ast.AnnAssign(value=table):
            found += (row for row in rows(table) if row.lineno > definition.lineno)
    return sorted((node for node in found if not is_idle(node)), key=lambda node: node.lineno)


def rows(table: ast.expr | None) -> Iterator[Member]:
    match table:
        case ast.Call():
            yield from table.args
            yield from table.keywords
        case ast.List() | ast.Tuple():
            yield from table.elts


def member_name(member: Member) -> str | None:
    """A field's name, a slot's, or the string that a row starts with."""
    match member:
        case ast.keyword():
            return member.arg
        case ast.Constant(value=str(name)) | ast.Call(args=[ast.Constant(value=str(name)), *_]):
            return name
    return defined_name(member)


def docstring(definition: ast.stmt, following: ast.stmt | None = None) -> ast.Constant | None:
    """A definition's docstring. That of an assignment is the statement that follows it."""
    match definition.body[0] if isinstance(definition, WITH_DOCSTRING) else following:
        case ast.Expr(value=ast.Constant(value=str()) as text):
            return text
    return None


def documented(body: list[ast.stmt]) -> Iterator[tuple[ast.stmt, str]]:
    """Each statement of a module or a class, with the docstring that is in it or follows it."""
    for node, following in zip_longest(body, body[1:]):
        if not is_docstring(node):
            text = docstring(node, following)
            yield node, cleandoc(str(text.value)) if text else ""


def is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def lines_of(node: Member) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


def intro_end(definition: ast.stmt) -> int:
    """The last line of a definition's docstring, or else of its heading."""
    if not isinstance(definition, WITH_DOCSTRING):
        return definition.lineno
    return header_end(docstring(definition) or definition)


def header_end(node: Member) -> int:
    """A member's last line. For a compound statement, the last line of its header."""
    if isinstance(node, ast.expr) or not hasattr(node, "body"):
        return lines_of(node)[-1]
    parts = (part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr))
    return max((lines_of(part)[-1] for part in parts), default=node.lineno)
