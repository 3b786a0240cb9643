"""Swaps each function of the mirror for a copy that reports to a `Call`.

The copy reads as if it had been written like this:

    def _PyGen_yf(gen):
        call = recording.begin(<this function>, (gen,))
        if call.read(call.inside(gen).gi_frame_state, <the field>) is FRAME_SUSPENDED_YIELD_FROM:
            ...
            return call.end(call.gets(_PyFrame_StackPeek(*call.asks(<that one>, (frame,)))))

Within the mirror, functions call a second copy, which is handed the `call` and does not end it.
Each call is also told what the variables hold. Neither copy keeps an object for longer than the
original does.
"""

import ast
import atexit
import importlib
from collections.abc import Iterator
from types import FunctionType
from typing import Any

from internal.gogen import names
from internal.gogen.program import Program
from internal.gogen.symbols import Role, Symbol
from internal.gogen.types import BOOL, OBJECT, Kind, Type
from internal.gogen.variables import assigned
from internal.host.hiding import hide, hide_code
from internal.mirror import Cited, load_mirror
from internal.port.recorder.calls import IDENTITY, Recording, Signature, Slot
from internal.port.recorder.steps import LIST, NIL, Word
from objects import NULL
from vm.interpreter.program import watch

CALL, HELD, CONSTANTS = "_call", "_held", "_recorder_constants"


def instrument(program: Program) -> Recording:
    """Start recording. It goes on until the process starts to exit."""
    recording = Recording(dict(known_objects(program)), dict(known_classes(program)))
    citations = {(cited.path, cited.name): cited for cited in load_mirror().cited}
    constants: dict[str, object] = {"recording": recording, "NULL": NULL}
    constants |= {
        f.name: Slot(f.go, f.type, samples(program, f.type))
        for fields in program.fields.values()
        for f in fields.values()
    }
    functions = [s for s in program.symbols.values() if s.role is Role.FUNCTION]
    constants |= {symbol.name: signature(program, symbol) for symbol in functions}

    for symbol in (symbol for symbol in functions if not symbol.is_runtime):
        original: FunctionType = loaded(symbol)
        original.__globals__[CONSTANTS] = constants
        cited = citations.get((symbol.source.path, symbol.name))
        inner, outer = Rewriter(program, symbol, cited).copies(original)
        constants[f"inner {symbol.name}"] = hide(inner)
        atexit.register(setattr, original, "__code__", original.__code__)
        original.__code__ = hide_code(outer.__code__)
    watch(hide(lambda frame, instruction: None))  # So that every instruction runs on its own.
    return recording


def loaded(symbol: Symbol) -> Any:  # Any: whatever its role says
    return getattr(importlib.import_module(symbol.source.module), symbol.name)


def known_objects(program: Program) -> Iterator[tuple[int, str]]:
    yield from ((IDENTITY[constant], repr(constant)) for constant in (None, True, False))
    for symbol in program.symbols.values():
        if symbol.role is Role.MEMBER or (symbol.role is Role.VALUE and symbol.is_runtime):
            yield IDENTITY[loaded(symbol)], program.go_name(symbol)


def known_classes(program: Program) -> Iterator[tuple[int, str]]:
    """A class comes after its base, so the name that stays is that of the nearest."""
    for symbol in program.structs:
        pending = [loaded(symbol)]
        for cls in pending:
            pending += cls.__subclasses__()
            yield IDENTITY[cls], program.go_name(symbol)


def signature(program: Program, function: Symbol) -> Signature:
    type = program.type_of(function).given(dict.fromkeys(function.type_parameters, OBJECT))
    *parameters, result = type.parts
    return Signature(program.go_name(function), tuple(parameters), result)


def samples(program: Program, type: Type) -> tuple[Word, Word]:
    match type.kind:
        case Kind.BASIC:
            return ("false", "true") if type == BOOL else (-1, -2)
        case Kind.ENUM:
            first, second, *_ = (member.name for member in loaded(program.symbols[type.name]))
            return names.exported(first), names.exported(second)
        case Kind.STRUCT:
            return NIL, (program.go_name(program.symbols[type.name]), 0)
        case Kind.OPTIONAL_SLICE:
            return NIL, (LIST, ())
    return NIL, ("error" if type.kind is Kind.ERROR else "object", 0)


class Rewriter(ast.NodeTransformer):
    """Adds the hooks to one function."""

    def __init__(self, program: Program, function: Symbol, cited: Cited | None) -> None:
        self.symbols, self.function, self.cited = program.symbols, function, cited
        self.is_outer = False
        parameters = program.parameters(function)
        self.arguments: list[ast.expr] = [
            ast.Starred(ast.Name(name)) if type.kind is Kind.VARIADIC else ast.Name(name)
            for name, type in parameters.items()
        ]
        self.locals = sorted(assigned(function.node) - parameters.keys())
        self.variables = ast.Tuple([*self.arguments, *map(ast.Name, self.locals)])

    def copies(self, original: FunctionType) -> tuple[FunctionType, FunctionType]:
        inner = self.rewritten()
        inner.args.args[:0] = ast.arg(CALL), ast.arg(HELD)
        self.is_outer = True
        outer = self.rewritten()
        begin = ast.Attribute(constant("recording"), "begin")
        call = ast.Call(
            begin, [constant(outer.name), self.place(self.function.node), ast.Tuple(self.arguments)]
        )
        outer.body[:0] = assign(CALL, call), assign(HELD, ast.Tuple([]))
        return define(inner, original), define(outer, original)

    def rewritten(self) -> ast.FunctionDef:
        copy = self.function.source.copy_of(self.function.node)
        assert isinstance(copy, ast.FunctionDef)
        copy.body.append(ast.copy_location(ast.Return(), copy.body[-1]))
        copy.type_params = []
        self.generic_visit(copy)
        # With every variable set, any call can say what they hold.
        copy.body[:0] = [assign(name, ast.Constant(None)) for name in self.locals]
        return copy

    def place(self, node: ast.stmt | ast.expr) -> ast.expr:
        """The line of the C for this code, or for the closest above that has one."""
        if self.cited is None:
            return ast.Constant("")
        above = [anchor.c_lines[0] for anchor in self.cited.anchors if anchor.line <= node.lineno]
        return ast.Constant(f"{self.cited.c_file}:{above[-1] if above else self.cited.c_line}")

    def callee(self, node: ast.expr | None) -> Symbol | None:
        """What a call is to. One through a hook is to the function of the same name."""
        match node:
            case ast.Call(ast.Name(id=name) | ast.Attribute(attr=name)):
                return self.symbols.get(name)
        return None

    def visit_Return(self, node: ast.Return) -> ast.stmt:
        callee = self.callee(node.value)
        value = self.visit(node.value or ast.Constant(None))
        if not (callee and callee.role is Role.FUNCTION and not callee.is_runtime):
            value = hook("at", value, self.place(node))
        return ast.copy_location(ast.Return(hook("end", value) if self.is_outer else value), node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        callee, place = self.callee(node), self.place(node)
        node.args = [self.visit(argument) for argument in node.args]
        if callee and (callee.role is Role.CLASS or callee.name == "PyObject_GC_New"):
            return hook("made", node)
        if callee is None or callee.role in (Role.TYPE_TEST, Role.OPTIONAL):
            return node
        held = hook("holding", ast.Name(HELD), self.variables)
        if not callee.is_runtime:
            call = hook("at", ast.Name(CALL), place)
            return ast.Call(constant(f"inner {callee.name}"), [call, held, *node.args])
        node.args = [
            ast.Starred(hook("asks", constant(callee.name), place, ast.Tuple(node.args), held))
        ]
        return hook("gets", node, constant(callee.name))

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        holder, field = self.visit(node.value), constant(node.attr)
        if isinstance(node.ctx, ast.Load):
            return hook("read", ast.Attribute(hook("inside", holder), node.attr), field)
        return ast.Attribute(hook("write", holder, field, self.place(node)), node.attr, node.ctx)

    def visit_Assign(self, node: ast.Assign) -> ast.stmt:
        self.generic_visit(node)
        if isinstance(target := node.targets[0], ast.Attribute):
            node.value = hook("storing", node.value, constant(target.attr))
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        old = ast.parse(ast.unparse(node.target), mode="eval").body
        plain = ast.Assign([node.target], ast.BinOp(old, node.op, node.value))
        return self.visit_Assign(ast.copy_location(plain, node))

    def visit_Delete(self, node: ast.Delete) -> ast.AST | list[ast.AST]:
        if not isinstance(target := node.targets[0], ast.Attribute):
            return assign(ast.unparse(target), ast.Constant(None))
        storing = hook("storing", constant("NULL"), constant(target.attr))
        return [ast.Expr(storing), self.generic_visit(node)]


def hook(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Attribute(ast.Name(CALL), name), list(arguments))


def assign(name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(name, ast.Store())], value)


def constant(name: str) -> ast.expr:
    return ast.Subscript(ast.Name(CONSTANTS), ast.Constant(name))


def define(node: ast.FunctionDef, original: FunctionType) -> FunctionType:
    module, made = ast.fix_missing_locations(ast.Module([node], [])), dict[str, FunctionType]()
    exec(compile(module, original.__code__.co_filename, "exec"), original.__globals__, made)
    return made[node.name]
