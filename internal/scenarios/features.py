"""What a program's text uses of Python: syntax, builtins, modules and attributes."""

import ast
import builtins
from collections.abc import Iterator

UNDER_TEST = ("g", "agen")
"""The variables that hold the object under test. Its attributes are what a scenario is about."""


def features_of(program: str) -> set[str]:
    """Such as `While`, `range`, `import sys`, `sys.exc_info` and `.append`."""
    nodes = list(ast.walk(ast.parse(program)))
    modules = {node.name for node in nodes if isinstance(node, ast.alias)}
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    own = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)}
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    return {
        *(type(node).__name__ for node in nodes),
        *(form for node in nodes for form in special_forms(node)),
        *(used - own) & vars(builtins).keys(),
        *(f"import {module}" for module in modules),
        *(name for node in attributes if (name := attribute_name(node, modules, own))),
    }


def attribute_name(node: ast.Attribute, modules: set[str], own: set[str]) -> str | None:
    """None for an attribute that the program tests, or that it defines itself."""
    match node.value:
        case ast.Name(owner) if owner in modules:
            return f"{owner}.{node.attr}"
        case ast.Name(owner) if owner in (*UNDER_TEST, "self"):
            return None
        case ast.Call(func=ast.Name("type")):
            return f"type.{node.attr}"
        case ast.Attribute() if ast.unparse(node).partition(".")[0] in modules:
            return None  # it comes with the module's attribute, as those of sys.monitoring do
    is_own = node.attr in own or (isinstance(node.ctx, ast.Store) and node.attr[0] != "_")
    return None if is_own else f".{node.attr}"


def special_forms(node: ast.AST) -> Iterator[str]:
    """Syntax that has no node of its own, and that an implementation may well lack."""
    match node:
        case ast.Try(finalbody=[_, *_]):
            yield "Finally"
        case ast.Raise(exc=None):
            yield "BareRaise"
        case ast.For(orelse=[_, *_]) | ast.AsyncFor(orelse=[_, *_]):
            yield "LoopElse"
        case ast.Tuple(ctx=ast.Store()):
            yield "Unpacking"
        case ast.arguments(vararg=ast.arg()):
            yield "StarArguments"
        case ast.arguments(defaults=[_, *_]):
            yield "Defaults"
        case ast.comprehension(is_async=1):
            yield "AsyncComprehension"
        case ast.FunctionDef(decorator_list=[_, *_]):
            yield "Decorator"
        case ast.AsyncFunctionDef() if any(isinstance(n, ast.Yield) for n in ast.walk(node)):
            yield "AsyncGenerator"
        case ast.ClassDef(bases=[ast.Name(base)]) if base in vars(builtins):
            yield "ExceptionClass"
