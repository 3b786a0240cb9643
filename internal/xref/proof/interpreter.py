"""Runs Python's syntax on symbols. Each side says what its names, fields and calls mean."""

import ast
import operator
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from attrs import define

from internal.xref.proof.primitives import Primitives
from internal.xref.proof.program import Program
from internal.xref.proof.rules import LOOP_BOUND
from internal.xref.proof.terms import Term, Unsupported, Value, add, join

BITWISE = {ast.BitAnd: (operator.and_, "({} & {})"), ast.BitOr: (operator.or_, "({} | {})")}
COMPARISONS = {
    **dict.fromkeys((ast.Eq, ast.Is), ("==", True)),
    **dict.fromkeys((ast.NotEq, ast.IsNot), ("==", False)),
    ast.Lt: ("<", True),
    ast.GtE: ("<", False),
    ast.Gt: (">", True),
    ast.LtE: (">", False),
}
DEEPEST = 30


class TooLong(Exception):
    """A loop has gone round more often than the bound."""


@define
class Scope:
    """One call's variables."""

    path: str | None
    """The file that its code is in. A rule has none."""
    variables: dict[str, Value]
    depth: int = 0


class Interpreter(ABC):
    def __init__(self, program: Program, state: Primitives) -> None:
        self.program, self.rules = program, program.rules
        self.state, self.facts = state, state.facts
        self.scope = Scope(None, {})

    @abstractmethod
    def literal(self, value: object) -> Value: ...
    @abstractmethod
    def lookup(self, name: str) -> Value: ...
    @abstractmethod
    def truth(self, value: Value) -> bool: ...
    @abstractmethod
    def load(self, owner: Value, field: str) -> Value: ...
    @abstractmethod
    def store(self, owner: Value, field: str, value: Value) -> None: ...
    @abstractmethod
    def call(self, node: ast.Call) -> Value: ...

    def run(self, body: Sequence[ast.stmt], path: str | None, variables: dict[str, Value]) -> Value:
        caller, place = self.scope, self.state.place
        if caller.depth > DEEPEST:
            raise Unsupported("a helper that calls itself")
        self.scope = Scope(path, variables, caller.depth + 1)
        result = self.block(body)
        self.scope = caller
        if path is None or caller.depth:
            self.state.place = place
        return self.literal(None) if result is None else result

    def block(self, body: Iterable[ast.stmt]) -> Value | None:
        """What it returns, if it does."""
        for node in body:
            if self.scope.path:
                self.state.place = self.scope.path, node.lineno
            if (result := self.statement(node)) is not None:
                return result
        return None

    def statement(self, node: ast.stmt) -> Value | None:
        match node:
            case ast.If():
                return self.block(node.body if self.test(node.test) else node.orelse)
            case ast.Expr():
                self.evaluate(node.value)
            case ast.Return():
                return self.evaluate(node.value) if node.value else self.literal(None)
            case ast.Assign():
                value = self.evaluate(node.value)
                for target in reversed(node.targets):
                    self.assign(target, value)
            case ast.AnnAssign(value=ast.expr() as expression):
                self.assign(node.target, self.evaluate(expression))
            case ast.AugAssign():
                left, right = self.evaluate(node.target), self.evaluate(node.value)
                self.assign(node.target, arithmetic(left, node.op, right))
            case ast.While(orelse=[]):
                for _ in range(LOOP_BOUND + 1):
                    if not self.test(node.test):
                        return None
                    if (result := self.block(node.body)) is not None:
                        return result
                raise TooLong
            case ast.Pass():
                pass
            case _:
                raise unsupported(node)
        return None

    def assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name():
                self.scope.variables[target.id] = value
            case ast.Attribute():
                self.store(self.evaluate(target.value), target.attr, value)
            case ast.Tuple() if isinstance(value, tuple) and len(value) == len(target.elts):
                for part, item in zip(target.elts, value, strict=True):
                    self.assign(part, item)
            case _:
                raise unsupported(target)

    def test(self, node: ast.expr) -> bool:
        return self.truth(self.evaluate(node))

    def compare(self, a: Value, node: ast.Compare, b: Value) -> bool:
        sign, holds = COMPARISONS[type(node.ops[0])]
        return self.facts.compare(a, sign, b) == holds

    def evaluate(self, node: ast.expr) -> Value:
        match node:
            case ast.Name():
                found = self.scope.variables.get(node.id)
                return self.lookup(node.id) if found is None else found
            case ast.Call(keywords=[]):
                return self.call(node)
            case ast.Attribute():
                return self.load(self.evaluate(node.value), node.attr)
            case ast.Constant():
                return self.literal(node.value)
            case ast.Compare(ops=[op], comparators=[other]) if type(op) in COMPARISONS:
                return self.compare(self.evaluate(node.left), node, self.evaluate(other))
            case ast.BoolOp():
                return (all if isinstance(node.op, ast.And) else any)(map(self.test, node.values))
            case ast.UnaryOp(op=ast.Not()):
                return not self.test(node.operand)
            case ast.UnaryOp(op=ast.USub()):
                return add(0, self.evaluate(node.operand), -1)
            case ast.BinOp():
                left, right = self.evaluate(node.left), self.evaluate(node.right)
                return self.facts.resolve(arithmetic(left, node.op, right))
            case ast.IfExp():
                return self.evaluate(node.body if self.test(node.test) else node.orelse)
            case ast.Tuple():
                return self.values(node.elts)
            case ast.Subscript():
                pointer = add(self.evaluate(node.value), self.evaluate(node.slice))
                return self.state.load_item(pointer)
            case ast.NamedExpr():
                self.assign(node.target, value := self.evaluate(node.value))
                return value
            case ast.JoinedStr():
                return join(self.values(node.values))
            case ast.FormattedValue(conversion=-1, format_spec=None):
                return self.evaluate(node.value)
        raise unsupported(node)

    def values(self, nodes: Iterable[ast.expr]) -> tuple[Value, ...]:
        found: list[Value] = []
        for node in nodes:
            if not isinstance(node, ast.Starred):
                found.append(self.evaluate(node))
            elif isinstance(items := self.evaluate(node.value), tuple):
                found += items
            else:
                raise unsupported(node)
        return (*found,)


def arithmetic(left: Value, op: ast.operator, right: Value) -> Value:
    match op:
        case ast.Add() | ast.Sub():
            return add(left, right, 1 if isinstance(op, ast.Add) else -1)
        case ast.Mult() if isinstance(right, int):
            return add(0, left, right)
        case ast.BitAnd() | ast.BitOr():
            compute, form = BITWISE[type(op)]
            if isinstance(left, int) and isinstance(right, int):
                return int(compute(left, right))
            return Term(form, (*sorted((left, right), key=repr),))
    raise Unsupported(f"the operator {type(op).__name__}")


def bind(node: ast.FunctionDef, arguments: Sequence[Value]) -> dict[str, Value]:
    """A call's variables. Those of `*args` are a tuple."""
    names, rest = [parameter.arg for parameter in node.args.args], node.args.vararg
    if len(arguments) < len(names) or (arguments[len(names) :] and not rest):
        raise Unsupported(f"a call of {node.name} with {len(arguments)} arguments")
    variables = dict(zip(names, arguments, strict=False))
    return variables | ({rest.arg: (*arguments[len(names) :],)} if rest else {})


def unsupported(node: ast.AST) -> Unsupported:
    return Unsupported(f"`{ast.unparse(node).partition('\n')[0]}`")
