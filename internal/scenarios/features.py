"""What a program's text uses of Python: syntax, builtins, modules and attributes."""

import ast
import builtins
from collections.abc import Iterator

BUILTINS = frozenset(
    name
    for name, value in vars(builtins).items()
    if getattr(value, "__module__", None) == "builtins" and getattr(value, "__name__", "") == name
)
"""Python's own functions and classes, without what a library may add, such as gettext's `_`."""
UNDER_TEST = ("g", "agen")
"""The variables that hold the object under test. Its attributes are what a scenario is about."""


def features_of(program: str) -> set[str]:
    """Such as `While`, `range`, `import sys`, `sys.exc_info` and `.append`."""
    nodes = list(ast.walk(ast.parse(program)))
    modules = {node.name for node in nodes if isinstance(node, ast.alias)}
    functions = {n.name for n in nodes if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef)}
    members = {name for n in nodes if isinstance(n, ast.ClassDef) for name in members_of(n)}
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    return {
        *(type(node).__name__ for node in nodes),
        *(form for node in nodes for form in special_forms(node)),
        *(used - functions) & BUILTINS,
        *(f"import {module}" for module in modules),
        *(name for node in attributes if (name := attribute_name(node, modules, members))),
    }


def members_of(definition: ast.ClassDef) -> Iterator[str]:
    for statement in definition.body:
        match statement:
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.Assign([ast.Name(name)]):
                yield name


def attribute_name(node: ast.Attribute, modules: set[str], members: set[str]) -> str | None:
    """None for an attribute that the program tests, or that it defines itself."""
    *owners, _ = path = ast.unparse(node).split(".")
    if owners[0] in modules and all(map(str.isidentifier, path)):
        return ".".join(path)
    match node.value:
        case ast.Name(owner) if owner in (*UNDER_TEST, "self"):
            return None
        case ast.Call(func=ast.Name("type")):
            return f"type.{node.attr}"
    is_own = node.attr in members or (isinstance(node.ctx, ast.Store) and node.attr[0] != "_")
    return None if is_own else f".{node.attr}"


def special_forms(node: ast.AST) -> Iterator[str]:
    """Syntax that has no node of its own, and that an implementation may well lack."""
    if decorators := getattr(node, "decorator_list", None):
        is_named = all(isinstance(each, ast.Name | ast.Attribute) for each in decorators)
        yield "Decorator" if is_named else "DecoratorExpression"
    if isinstance(node, ast.arguments) and node.defaults:
        yield "Defaults"
    match node:
        case ast.Try(finalbody=[_, *_]):
            yield "Finally"
        case ast.Raise(exc=None):
            yield "BareRaise"
        case ast.Raise(cause=ast.expr()):
            yield "RaiseFrom"
        case ast.For() | ast.AsyncFor() | ast.While() if node.orelse:
            yield "LoopElse"
        case ast.Tuple(ctx=ast.Store()):
            yield "Unpacking"
        case ast.Dict(keys) if None in keys:
            yield "DictUnpacking"
        case ast.keyword(arg=None):
            yield "KeywordUnpacking"
        case ast.arguments(vararg=ast.arg()):
            yield "StarArguments"
        case ast.arguments(kwonlyargs=[_, *_]):
            yield "KeywordOnly"
        case ast.Slice(step=ast.expr()):
            yield "SliceStep"
        case ast.comprehension(is_async=1):
            yield "AsyncComprehension"
        case ast.FunctionDef("__next__"):
            yield "IteratorClass"
        case ast.FunctionDef("__getitem__"):
            yield "SequenceClass"
        case ast.AsyncFunctionDef() if any(isinstance(n, ast.Yield) for n in ast.walk(node)):
            yield "AsyncGenerator"
        case ast.GeneratorExp() if is_asynchronous(node):
            yield "AsyncGenerator"
        case ast.ClassDef(keywords=[_, *_]):
            yield "Metaclass"
        case ast.ClassDef(bases=[ast.Name(base)]) if base in BUILTINS:
            yield "ExceptionClass"


def is_asynchronous(expression: ast.GeneratorExp) -> bool:
    loops = [node for node in ast.walk(expression) if isinstance(node, ast.comprehension)]
    awaits = any(isinstance(node, ast.Await) for node in ast.walk(expression.elt))
    return awaits or any(loop.is_async for loop in loops)
