"""Deriving a scenario for each other kind of object from the one that is written for a generator.

The generator is called `g`. Only functions called `subject`, `middle` or `inner` become `async`.
Each rule gives the edits for one node of the syntax tree, and raises if it could get them wrong.
"""

import ast
from collections.abc import Callable, Iterator

from internal.scenarios.source import Edit, at_end, at_start

CONVERTED = ("subject", "middle", "inner")


def own_nodes(function: ast.AST) -> Iterator[ast.AST]:
    """Those that run in a function's frame. The body of a function that it defines does not."""
    for child in ast.iter_child_nodes(function):
        yield child
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            for part in (child.args, *getattr(child, "decorator_list", ())):
                yield from (part, *own_nodes(part))
        else:
            yield from own_nodes(child)


def through_pause(node: ast.Yield, keyword: str) -> Iterator[Edit]:
    """`yield 1` becomes `await Pause(1)` or `yield from Pause(1)`, which suspend alike."""
    if node.value is None or isinstance(node.value, ast.Tuple):
        raise ValueError(f"`Pause` takes one value, so it cannot stand for {ast.unparse(node)}")
    yield at_start(node, "yield ", f"{keyword} Pause(")
    yield at_end(node, "", ")")


def awaiting(function: ast.FunctionDef) -> Iterator[Edit]:
    yield at_start(function, "def", "async def")
    for node in own_nodes(function):
        match node:
            case ast.Yield():
                yield from through_pause(node, "await")
            case ast.YieldFrom(ast.Name() | ast.Constant() | ast.Call() | ast.YieldFrom()):
                yield at_start(node, "yield from", "await")
            case ast.YieldFrom():
                raise ValueError(f"`await` may take only a part of {ast.unparse(node.value)}")


def renaming(node: ast.AST, prefix: str) -> Iterator[Edit]:
    """Each attribute of a generator has a twin, such as `cr_frame` for `gi_frame`."""

    def twin(name: str) -> str:
        return prefix + ("await" if name == "gi_yieldfrom" else name.removeprefix("gi_"))

    match node:
        case ast.Attribute(attr=name) if name.startswith("gi_"):
            yield at_end(node, name, twin(name))
        case ast.Constant(str(name)) if name.startswith("gi_"):
            yield at_start(node, f'"{name}"', f'"{twin(name)}"')


def as_coroutine(node: ast.AST) -> Iterator[Edit]:
    match node:
        case ast.FunctionDef(name) if name in CONVERTED:
            yield from awaiting(node)
        case ast.Call(ast.Name("next"), [ast.Name("g") as g]):
            yield at_end(g, "", ".__await__()")
        case _:
            yield from renaming(node, "cr_")


def as_wrapper(node: ast.AST) -> Iterator[Edit]:
    """A coroutine, seen through the iterator that its `__await__` returns."""
    match node:
        case ast.FunctionDef(name) if name in CONVERTED:
            yield from awaiting(node)
        case ast.Assign([ast.Name("g")], ast.Call()):
            yield at_end(node, "", ".__await__()")


def as_async_generator(node: ast.AST) -> Iterator[Edit]:
    """Each call of a method becomes its asynchronous twin, run to completion."""
    match node:
        case ast.FunctionDef(name) if name in CONVERTED:
            yield at_start(node, "def", "async def")
            yield from without_results(node)
        case ast.Call(ast.Attribute(ast.Name("g"), "send" | "throw" | "close")):
            yield at_start(node, "g.", "run(g.a")
            yield at_end(node, "", ")")
        case ast.Call(ast.Name("next"), [ast.Name("g")]):
            yield at_start(node, "next(g)", "run(g.__anext__())")
        case _:
            yield from renaming(node, "ag_")


def without_results(function: ast.FunctionDef) -> Iterator[Edit]:
    """An async generator may not return a value."""
    for node in own_nodes(function):
        match node:
            case ast.Return(ast.Constant() | ast.Name()):
                yield at_start(node, ast.unparse(node).replace("'", '"'), "return")
            case ast.Return(ast.expr()):
                raise ValueError(f"an async generator cannot {ast.unparse(node)}")


KINDS: dict[str, Callable[[ast.AST], Iterator[Edit]]] = {
    "coro": as_coroutine,
    "wrapper": as_wrapper,
    "agen": as_async_generator,
}
