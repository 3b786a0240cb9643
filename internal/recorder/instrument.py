"""Compiles a copy of each mirrored function that reports where it has got to.

The mirror's source holds no trace calls. While a trace runs, each function's code is swapped for a
copy that reads as if it had been written like this:

    def GeneratorClose(gen):
        hooks.enter(<this function>, gen)
        try:
            if hooks.line(<C:391>) or gen.gi_frame_state is FRAME_CREATED:
                ...
                hooks.line(<C:394>)
                return hooks.result((None, None))
        finally:
            hooks.leave()

The copy has no variables of its own, so it keeps nothing alive that the original would drop.
"""

import ast
import importlib
from functools import cache
from types import CodeType, FunctionType, SimpleNamespace

from attrs import evolve, frozen

from internal.mirror import MirrorFunction, load_mirror
from internal.recorder.copies import compile_copy, constant, method_call


@frozen(eq=False)
class Site:
    """A place in the mirror: an anchored statement, or a function's `def`."""

    function: FunctionType
    acts_on: int | None
    """Which of the function's arguments is the generator, awaitable or frame that it acts on."""
    line: int
    path: str
    c_file: str
    c_symbol: str
    c_lines: tuple[int, ...] = ()

    @property
    def is_finalizer(self) -> bool:
        return self.c_symbol.lower().endswith(("_finalize", "_dealloc"))


hooks = SimpleNamespace()
"""The four functions that the copies call. A session fills it in."""


@cache
def copies() -> dict[FunctionType, tuple[CodeType, CodeType]]:
    """The plain and the traced code of each mirrored function, but for those of C headers."""
    found = {}
    for cited in load_mirror().functions:
        if not cited.c_file.endswith(".h"):
            function = getattr(importlib.import_module(cited.module), cited.name)
            traced = compile_copy(Rewriter(function, cited).rewrite(), function)
            found[function] = function.__code__, traced
    return found


def hook(name: str, *arguments: ast.expr) -> ast.expr:
    return method_call(constant(hooks), name, *arguments)


def acted_on(parameters: list[ast.arg]) -> int | None:
    """The index of the parameter that tells which generator a function is working on.

    That is the last one that is a frame, or else the first, unless its type is just `object`.
    """
    types = [ast.unparse(parameter.annotation or ast.Name("object")) for parameter in parameters]
    frames = [index for index, name in enumerate(types) if name == "Frame"]
    if frames:
        return frames[-1]
    return 0 if types and types[0] != "object" else None


class Rewriter(ast.NodeTransformer):
    """Adds the hooks to one function."""

    def __init__(self, function: FunctionType, cited: MirrorFunction) -> None:
        self.definition = definition = cited.source.copy_of(cited.node)
        self.parameters = [*definition.args.posonlyargs, *definition.args.args]
        acts_on = acted_on(self.parameters)
        self.start = Site(function, acts_on, cited.line, cited.path, cited.c_file, cited.c_symbol)
        self.anchors = {anchor.line: anchor for anchor in cited.anchors}

    def rewrite(self) -> ast.FunctionDef:
        definition = self.definition
        names = [parameter.arg for parameter in self.parameters]
        enter = hook("enter", constant(self.start), *map(ast.Name, names))
        self.generic_visit(definition)
        body = ast.Try(definition.body, finalbody=[ast.Expr(hook("leave"))])
        definition.body = [ast.Expr(enter), body]
        return definition

    def visit(self, node: ast.AST) -> ast.AST | list[ast.AST]:
        anchor = self.anchors.pop(node.lineno, None) if isinstance(node, ast.stmt) else None
        self.generic_visit(node)
        if isinstance(node, ast.Return) and node.value is not None:
            node.value = hook("result", node.value)
        if anchor is None:
            return node
        site = evolve(self.start, line=anchor.line, c_lines=anchor.c_lines)
        passed = hook("line", constant(site))
        if isinstance(node, ast.If | ast.While):
            # In the test, so that a loop reports each round.
            node.test = ast.BoolOp(ast.Or(), [passed, node.test])
            return node
        return [ast.Expr(passed), node]
