"""Runs the C, and the rules, which are written in the C's terms."""

import ast
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from internal.cpython.index import Kind
from internal.xref.proof.calls import OUT, UNSET, Ending
from internal.xref.proof.facts import Facts, Impossible
from internal.xref.proof.interpreter import Interpreter, bind
from internal.xref.proof.primitives import PRIMITIVES, Primitives
from internal.xref.proof.terms import (
    FIELD,
    NONE,
    NULL,
    TSTATE,
    Term,
    Unsupported,
    Value,
    an_object,
    name,
    name_of,
    show,
)

if TYPE_CHECKING:
    from internal.xref.proof.outcomes import Outcomes

ADDRESS = "&{!s}"


class CSide(Interpreter):
    def __init__(self, outcomes: Outcomes, facts: Facts, running: Value = NULL) -> None:
        super().__init__(outcomes.program, Primitives(facts, running))
        self.outcomes = outcomes
        self.addressed: list[dict[str, Value]] = []
        """The variables of each call that has taken the address of one."""

    def run_function(self, symbol: str, arguments: Sequence[Value], pending: Value) -> Ending:
        """Run the C of a mirrored function, from its start."""
        signature, outs = self.program.signature(symbol), dict[str, Value]()
        function = self.program.c.function(symbol, [*signature.c_parameters])
        variables = dict(zip(signature.c_parameters, arguments, strict=True))
        for key, type in signature.c_parameters.items():
            if type == OUT:
                outs[key], variables[key] = UNSET, self.address_of(outs, key)
        self.state.pending = pending
        result = self.run(function.body, function.path, variables)
        # The C leaves the eval loop by returning NULL, and the mirror by giving its entry frame.
        if signature.gives_frame and result == NULL and self.state.pending != NULL:
            result = variables["frame"]
        return Ending(result, (*outs.values(),), self.state.pending)

    def literal(self, value: object) -> Value:
        return value if isinstance(value, int | str) else UNSET

    def lookup(self, word: str) -> Value:
        if word in (known := {"pending": self.state.pending, "tstate": TSTATE, "NULL": NULL}):
            return known[word]
        if re.fullmatch(self.rules.names, word):
            return NONE if word == "Py_None" else name(word.removeprefix("Py_"))
        kind = None if word in self.program.c.members else self.program.c.symbol(word).kind
        if kind in (Kind.FUNCTION, Kind.OPCODE):
            return name(word) if kind is Kind.FUNCTION else word
        value = self.program.c.value(word)
        return self.constant(value) if isinstance(value, ast.expr) else name(word)

    def constant(self, node: ast.expr) -> Value:
        return self.run([ast.Return(node)], None, {})

    def truth(self, value: Value) -> bool:
        return self.facts.truth(value)

    def load(self, owner: Value, field: str) -> Value:
        field = self.rules.same.get(field, field)
        if owner == NULL:
            raise Impossible
        if (table := name_of(owner) or "") in self.program.mirrors:
            slots = self.program.c.value(table)
            if isinstance(slots, dict):
                return self.constant(slots[field]) if field in slots else NULL
        if field in self.rules.fields:
            return self.apply(self.rules.fields[field], [owner])
        if field in self.rules.inside:
            return an_object(FIELD, owner, field)
        blank = self.program.blank_field(field)
        if NONE in blank.never:
            self.state.assume("no None")
        return self.state.load(owner, field, blank)

    def store(self, owner: Value, field: str, value: Value) -> None:
        field = self.rules.same.get(field, field)
        if owner == NULL:
            raise Impossible
        if not self.is_ignored(field):
            self.state.store(owner, field, value, self.program.blank_field(field))
        if self.scope.path and field in self.rules.stores:
            self.apply(self.rules.stores[field], [owner, value])

    def is_ignored(self, word: str) -> bool:
        if assumption := self.rules.ignored.get(word):
            self.state.assume(assumption)
        return word in self.rules.ignored

    def assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(id="pending") if self.scope.path is None:
                self.state.pending = value
            case ast.Subscript(value=base, slice=index):
                self.write(self.evaluate(ast.BinOp(base, ast.Add(), index)), value)
            case _:
                super().assign(target, value)

    def evaluate(self, node: ast.expr) -> Value:
        value = super().evaluate(node)
        match value:
            case Term(form="*{}", parts=(Term(form="&{!s}", parts=(str(key), int(scope))),)):
                return self.addressed[scope][key]
        return value

    def write(self, pointer: Value, value: Value) -> None:
        match pointer:
            case Term(form="&{!s}", parts=(str(key), int(scope))):
                self.addressed[scope][key] = value
            case _:
                self.state.store_item(pointer, value)

    def address_of(self, variables: dict[str, Value], key: str) -> Term:
        self.addressed.append(variables)
        return an_object(ADDRESS, key, len(self.addressed) - 1)

    def call(self, node: ast.Call) -> Value:
        match node:
            case ast.Call(func=ast.Name(id="address"), args=[ast.Name(id=key)]) if (
                key in self.scope.variables
            ):
                return self.address_of(self.scope.variables, key)
            case ast.Call(func=ast.Name(id=word)) if word not in self.scope.variables:
                return NULL if self.is_ignored(word) else self.invoke(word, self.values(node.args))
        return self.call_pointer(self.evaluate(node.func), self.values(node.args))

    def call_pointer(self, function: Value, arguments: Sequence[Value]) -> Value:
        if word := name_of(function):
            return self.invoke(word, arguments)
        if isinstance(function, Term) and function.form == FIELD:  # a slot of an unknown type
            return self.invoke(str(function.parts[1]), [function, *arguments])
        raise Impossible if function == NULL else Unsupported(f"a call of {show(function)}")

    def invoke(self, word: str, arguments: Sequence[Value]) -> Value:
        word = self.rules.same.get(word, word)
        if word == "getattr":
            return self.load(arguments[0], str(arguments[1]))
        if word in PRIMITIVES:
            result: Value | None = getattr(self.state, word)(*arguments)
            return UNSET if result is None else result
        if self.program.is_called(word):
            return self.call_mirrored(word, arguments)
        if word in self.rules.c:
            return self.apply(self.rules.c[word], arguments)
        if word in self.rules.calls:
            return self.state.call_api(self.rules.calls[word], word, *arguments)
        function = self.program.c.function(word)
        variables = dict(zip(function.parameters, arguments, strict=True))
        return self.run(function.body, function.path, variables)

    def apply(self, rule: ast.FunctionDef, arguments: Sequence[Value]) -> Value:
        return self.run(rule.body, None, bind(rule, arguments))

    def call_mirrored(self, symbol: str, arguments: Sequence[Value]) -> Value:
        ending = self.outcomes.call(self.state, symbol, arguments, self.state.pending)
        types = self.program.signature(symbol).c_parameters.values()
        pointers = (value for value, type in zip(arguments, types, strict=True) if type == OUT)
        for pointer, value in zip(pointers, ending.outs, strict=True):
            if value != UNSET:
                self.write(pointer, value)
        self.state.pending = ending.pending
        return ending.result
