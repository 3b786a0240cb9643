"""Compiles a changed copy of a function of the mirror. `internal.port.recorder` uses this too."""

import ast
from types import CodeType, FunctionType

from internal.host.hiding import hide_code

_constants: dict[object, object] = {}
"""A syntax tree holds only literals, so a string stands in for each of these objects."""


def constant(value: object) -> ast.expr:
    placeholder = f"\0{id(value)}"
    _constants[placeholder] = value
    return ast.Constant(placeholder)


def method_call(owner: ast.expr, name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Attribute(owner, name), list(arguments))


def compile_copy(definition: ast.FunctionDef, original: FunctionType) -> CodeType:
    """Hidden code that can take the place of the original's."""
    definition.type_params = []
    module = ast.fix_missing_locations(ast.Module([definition], []))
    nested = compile(module, original.__code__.co_filename, "exec").co_consts
    (code,) = [c for c in nested if type(c) is CodeType and c.co_name == definition.name]
    return hide_code(code.replace(co_consts=tuple([_constants.get(c, c) for c in code.co_consts])))
