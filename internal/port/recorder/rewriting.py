"""Swaps each function of the mirror for one that begins a `Call`, and passes that to a copy.

The two read as if they had been written like this:

    def _PyGen_yf(gen):
        call = recording.begin(<this function>, (gen,))
        return call.end(copies._PyGen_yf(call, (), steal(gen)))

    def _PyGen_yf(call, held, gen):
        if call.read(call.inside(gen).gi_frame_state, <the field>) is FRAME_SUSPENDED_YIELD_FROM:
            ...
            return call.gets(_PyFrame_StackPeek(*call.asks(<that one>, (frame,))))

The copies call each other directly, and `held` is what their callers' variables hold. No object is
kept for longer than the original keeps it.
"""

import ast
import atexit
import importlib
from collections.abc import Iterator
from types import FunctionType, SimpleNamespace
from typing import Any

from internal.gogen import names
from internal.gogen.program import Program
from internal.gogen.symbols import Role, Symbol
from internal.gogen.types import BOOL, OBJECT, Kind, Type
from internal.gogen.variables import assigned
from internal.host.hiding import hide
from internal.mirror import Cited, load_mirror
from internal.port.recorder.calls import IDENTITY, Recording, Signature, Slot
from internal.port.recorder.steps import LIST, NIL, Word
from internal.recorder.copies import compile_copy, constant, method_call
from objects import NULL
from vm.interpreter.program import watch

CALL, HELD = "_call", "_held"

copies = SimpleNamespace()
"""The copy of each function, under the same name."""


def instrument(program: Program) -> Recording:
    """Start recording. It goes on until the process starts to exit."""
    recording = Recording(dict(known_objects(program)), dict(known_classes(program)))
    citations = {(cited.path, cited.name): cited for cited in load_mirror().cited}
    slots = {
        f.name: Slot(f.go, f.type, samples(program, f.type))
        for fields in program.fields.values()
        for f in fields.values()
    }
    for symbol in program.symbols.values():
        if symbol.role is Role.FUNCTION and not symbol.is_runtime:
            original: FunctionType = loaded(symbol)
            cited = citations.get((symbol.source.path, symbol.name))
            rewriter = Rewriter(program, slots, symbol, cited)
            copy = FunctionType(compile_copy(rewriter.copy(), original), original.__globals__)
            setattr(copies, symbol.name, hide(copy))
            atexit.register(setattr, original, "__code__", original.__code__)
            original.__code__ = compile_copy(rewriter.entry(recording), original)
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

    def __init__(
        self, program: Program, slots: dict[str, Slot], function: Symbol, cited: Cited | None
    ) -> None:
        self.program, self.slots, self.function, self.cited = program, slots, function, cited
        parameters = program.parameters(function)
        self.arguments: list[ast.expr] = [
            ast.Starred(ast.Name(name)) if type.kind is Kind.VARIADIC else ast.Name(name)
            for name, type in parameters.items()
        ]
        self.locals = sorted(assigned(function.node) - parameters.keys())

    def definition(self) -> ast.FunctionDef:
        found = self.function.source.copy_of(self.function.node)
        assert isinstance(found, ast.FunctionDef)
        return found

    def entry(self, recording: Recording) -> ast.FunctionDef:
        entry, arguments = self.definition(), self.arguments
        about = constant(signature(self.program, self.function)), self.place(entry)
        begin = method_call(constant(recording), "begin", *about, ast.Tuple(arguments))
        stolen = [ast.Call(ast.Name("steal"), [a]) if type(a) is ast.Name else a for a in arguments]
        result = method_call(constant(copies), entry.name, ast.Name(CALL), ast.Tuple([]), *stolen)
        entry.body = [assign(CALL, begin), ast.Return(hook("end", result))]
        return entry

    def copy(self) -> ast.FunctionDef:
        copy = self.definition()
        copy.body.append(ast.copy_location(ast.Return(), copy.body[-1]))
        self.generic_visit(copy)
        # With every variable set, any call can say what they hold.
        copy.body[:0] = [assign(name, ast.Constant(None)) for name in self.locals]
        copy.args.args[:0] = ast.arg(CALL), ast.arg(HELD)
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
                return self.program.symbols.get(name)
        return None

    def visit_Return(self, node: ast.Return) -> ast.stmt:
        callee = self.callee(node.value)
        value = self.visit(node.value or ast.Constant(None))
        if not (callee and callee.role is Role.FUNCTION and not callee.is_runtime):
            value = hook("at", value, self.place(node))
        return ast.copy_location(ast.Return(value), node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        callee, place = self.callee(node), self.place(node)
        node.args = [self.visit(argument) for argument in node.args]
        if callee and (callee.role is Role.CLASS or callee.name == "PyObject_GC_New"):
            return hook("made", node)
        if callee is None or callee.role in (Role.TYPE_TEST, Role.OPTIONAL):
            return node
        variables = ast.Tuple([*self.arguments, *map(ast.Name, self.locals)])
        held = hook("holding", ast.Name(HELD), variables)
        if not callee.is_runtime:
            call = hook("at", ast.Name(CALL), place)
            return method_call(constant(copies), callee.name, call, held, *node.args)
        asked = constant(signature(self.program, callee))
        node.args = [ast.Starred(hook("asks", asked, place, ast.Tuple(node.args), held))]
        return hook("gets", node, asked)

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        holder, field = self.visit(node.value), constant(self.slots[node.attr])
        if isinstance(node.ctx, ast.Load):
            return hook("read", ast.Attribute(hook("inside", holder), node.attr), field)
        return ast.Attribute(hook("write", holder, field, self.place(node)), node.attr, node.ctx)

    def visit_Assign(self, node: ast.Assign) -> ast.stmt:
        self.generic_visit(node)
        if isinstance(target := node.targets[0], ast.Attribute):
            node.value = hook("storing", node.value, constant(self.slots[target.attr]))
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        old = ast.parse(ast.unparse(node.target), mode="eval").body
        plain = ast.Assign([node.target], ast.BinOp(old, node.op, node.value))
        return self.visit_Assign(ast.copy_location(plain, node))

    def visit_Delete(self, node: ast.Delete) -> ast.AST | list[ast.AST]:
        if not isinstance(target := node.targets[0], ast.Attribute):
            return assign(ast.unparse(target), ast.Constant(None))
        storing = hook("storing", constant(NULL), constant(self.slots[target.attr]))
        return [ast.Expr(storing), self.generic_visit(node)]


def hook(name: str, *arguments: ast.expr) -> ast.expr:
    return method_call(ast.Name(CALL), name, *arguments)


def assign(name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(name, ast.Store())], value)
