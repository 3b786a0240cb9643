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
from collections.abc import Callable
from functools import cache
from types import CodeType, FunctionType

from attrs import evolve, frozen

from internal.host.hiding import hide_code
from internal.mirror import MirrorFunction, load_mirror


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


class Hooks:
    """What the copies call. A tracer fills it in."""

    enter: Callable[..., object]
    """Takes the function's site, and then its arguments."""
    line: Callable[[Site], object]
    result: Callable[[object], object]
    """Takes what the function is returning, and gives it back."""
    leave: Callable[[], object]


hooks = Hooks()


@frozen
class Probe:
    """A mirrored function, with its own code and the copy that calls the hooks."""

    function: FunctionType
    plain: CodeType
    traced: CodeType

    def switch(self, on: bool) -> None:
        # mypy takes a function that is held in a field for a method.
        self.function.__code__ = self.traced if on else self.plain  # type: ignore[misc]


@cache
def probes() -> tuple[Probe, ...]:
    """A probe for each mirrored function, but for those of C headers, which are not traced."""
    return tuple(probe(f) for f in load_mirror().functions if not f.c_file.endswith(".h"))


def probe(cited: MirrorFunction) -> Probe:
    function = getattr(importlib.import_module(cited.module), cited.name)
    plain = function.__code__
    rewriter = Rewriter(function, cited)
    module = ast.fix_missing_locations(ast.Module([rewriter.rewrite()], []))
    code = find_code(compile(module, plain.co_filename, "exec"), cited.name)
    constants = [rewriter.constants.get(c, c) if type(c) is str else c for c in code.co_consts]
    return Probe(function, plain, hide_code(code.replace(co_consts=tuple(constants))))


def find_code(outer: CodeType, name: str) -> CodeType:
    """A function's code. A generic function's is one level further in."""
    nested = {c.co_name: c for c in outer.co_consts if type(c) is CodeType}
    return nested.get(name) or find_code(nested[f"<generic parameters of {name}>"], name)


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
        self.constants: dict[str, object] = {}
        """A syntax tree holds only literals, so a string stands in for each of these objects."""

    def rewrite(self) -> ast.FunctionDef:
        definition = self.definition
        names = [parameter.arg for parameter in self.parameters]
        enter = self.call("enter", self.constant(self.start), *map(ast.Name, names))
        self.generic_visit(definition)
        body = ast.Try(definition.body, finalbody=[ast.Expr(self.call("leave"))])
        definition.body = [ast.Expr(enter), body]
        return definition

    def visit(self, node: ast.AST) -> ast.AST | list[ast.AST]:
        anchor = self.anchors.pop(node.lineno, None) if isinstance(node, ast.stmt) else None
        self.generic_visit(node)
        if isinstance(node, ast.Return) and node.value is not None:
            node.value = self.call("result", node.value)
        if anchor is None:
            return node
        site = evolve(self.start, line=anchor.line, c_lines=anchor.c_lines)
        passed = self.call("line", self.constant(site))
        if isinstance(node, ast.If | ast.While):
            # In the test, so that a loop reports each round.
            node.test = ast.BoolOp(ast.Or(), [passed, node.test])
            return node
        return [ast.Expr(passed), node]

    def call(self, hook: str, *args: ast.expr) -> ast.expr:
        return ast.Call(ast.Attribute(self.constant(hooks), hook), list(args))

    def constant(self, value: object) -> ast.expr:
        placeholder = f"\0{id(value)}"
        self.constants[placeholder] = value
        return ast.Constant(placeholder)
