"""Runs the mirror. Its calls are recorded as the C would make them."""

import ast
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from attrs import evolve, frozen

from internal.xref.proof.c_side import CSide
from internal.xref.proof.calls import (
    ERRORS,
    NO_VALUE,
    UNSET,
    UNUSED,
    Ending,
    Role,
    Signature,
    length,
    value_from_c,
    value_to_c,
)
from internal.xref.proof.interpreter import Interpreter, bind, unsupported
from internal.xref.proof.rules import Departure
from internal.xref.proof.state import LINK, Event
from internal.xref.proof.terms import (
    NONE,
    NULL,
    TSTATE,
    Member,
    Number,
    Term,
    Unsupported,
    Value,
    is_constant,
    name,
    show,
)

HOOKS = "vm"
"""The module through which `objects` calls `vm`."""
IMBALANCE = "leaves {!s} with {} references to {}, going by the signatures"
NEW_PART = Term("<a new part>")
"""A struct that the mirror makes for a field, where the C has it inside the object."""


@frozen
class Departs(Exception):
    """The mirror has taken a branch that is listed as a departure from the C."""

    departure: Departure


class MirrorSide(Interpreter):
    def __init__(self, c: CSide) -> None:
        super().__init__(c.program, c.state)
        self.c = c
        self.reached: set[ast.stmt] = set()
        self.held: Counter[Value] = Counter()
        """The references that the current call holds, going by what each signature says."""
        self.imbalances: list[Event] = []
        self.objects: set[Value] = set()
        """The unknown values whose type is neither `int` nor `str`."""

    def run_function(self, word: str, variables: Mapping[str, Value]) -> Value:
        """Run a function's body, and hold it to what its signature says of references."""
        signature = self.program.read_signature(self.program.python.get(word))
        path = self.program.python.paths[word]
        if signature.node.decorator_list:
            raise unsupported(signature.node.decorator_list[0])
        self.note_types(
            map(variables.__getitem__, signature.parameters), signature.parameters.values()
        )
        callers, self.held = self.held, Counter(stolen(signature, variables))
        returned = self.run(signature.node.body, path, dict(variables))
        self.held.subtract(owned(signature, returned))
        for value, count in self.held.items():
            if count and not is_constant(value) and value != NO_VALUE:
                event = self.state.event(Term(IMBALANCE, (word, count, value)))
                self.imbalances.append(evolve(event, place=(path, signature.node.lineno)))
        self.held = callers
        return self.account(signature, variables, returned)

    def literal(self, value: object) -> Value:
        if not isinstance(value, int | str | None):
            raise Unsupported(repr(value))
        return NONE if value is None else Number(value) if type(value) is int else value

    def note_types(self, values: Iterable[Value], types: Iterable[str]) -> None:
        for value, type in zip(values, types, strict=False):
            if isinstance(value, Term) and type not in ("int", "str"):
                self.objects.add(value)

    def compare(self, a: Value, node: ast.Compare, b: Value) -> bool:
        """The C has one `==`. Python's calls `__eq__`, and its `is` is not for numbers or text."""
        has_literal = any(isinstance(value, Number | str | bool) for value in (a, b))
        match node.ops[0]:
            case ast.Is() | ast.IsNot() if has_literal:
                raise unsupported(node)
            case ast.Eq() | ast.NotEq() if self.objects & {a, b} or not has_literal:
                raise unsupported(node)
        return super().compare(a, node, b)

    def lookup(self, word: str) -> Value:
        match self.program.python.get(word):
            case None if self.program.runtime.get(word) or word == "NULL":
                return self.c.lookup(self.rules.same.get(word, word))
            case ast.FunctionDef():
                return name(self.program.c_name(word))
            case ast.ClassDef():
                return name(self.program.type_objects.get(word, word))
            case ast.AnnAssign(value=ast.Call() | ast.Tuple()):
                return name(self.program.c_name(word))
            case ast.Assign(value=value) | ast.AnnAssign(value=value):
                return self.run([ast.Return(value)], None, {})
        raise Unsupported(f"the name {word}, which has no value there")

    def truth(self, value: Value) -> bool:
        if not isinstance(value, bool):
            raise Unsupported(f"a test of {show(value)}, which is not a bool")
        return value

    def load(self, owner: Value, field: str) -> Value:
        type = self.program.field_types.get(field, "")
        value = value_from_c(self.c.load(owner, field), type, self.facts)
        self.note_types([value], [type] if type else [])
        return value

    def store(self, owner: Value, field: str, value: Value) -> None:
        if value == NEW_PART and field in self.rules.inside:
            return
        if self.held[value] > 0 and field != LINK:
            self.held[value] -= 1
        self.c.store(owner, field, value_to_c(value, self.program.field_types.get(field, "")))

    def statement(self, node: ast.stmt) -> Value | None:
        self.reached.add(node)
        match node:
            case ast.If() if node in self.program.departures and self.test(node.test):
                raise Departs(self.program.departures[node])
            case ast.Delete(targets=[ast.Name(id=key) as target]) if key in self.scope.variables:
                self.drop(self.evaluate(target))
                del self.scope.variables[key]
            case ast.Delete(targets=[ast.Attribute() as target]):
                self.replace(target, self.evaluate(target), UNSET)
            case ast.Assign(
                targets=[target],
                value=ast.Call(func=ast.Name(id="Py_CLEAR" | "Py_XSETREF"), args=[old, *new]),
            ):
                self.replace(target, *self.values([old, *(new or [ast.Constant(None)])]))
            case ast.Expr(value=ast.Call(func=ast.Attribute(ast.Name(id=key), "append")) as call):
                items = self.scope.variables.get(key)
                if not isinstance(items, tuple):
                    raise unsupported(node)
                self.scope.variables[key] = (*items, *self.values(call.args))
            case ast.Expr(value=ast.Call() as call):  # A new reference that is not kept is dropped.
                before = self.held.copy()
                if self.held[result := self.evaluate(call)] > before[result]:
                    self.drop(result)
            case _:
                return super().statement(node)
        return None

    def replace(self, target: ast.expr, old: Value, new: Value) -> None:
        """Store, and then drop what was there."""
        if isinstance(target, ast.Attribute) and new == UNSET:
            self.c.store(self.evaluate(target.value), target.attr, NULL)
        else:
            self.assign(target, new)
        self.held[old] += isinstance(target, ast.Attribute)
        self.drop(old)

    def drop(self, value: Value) -> None:
        self.held[value] -= 1
        if value != NO_VALUE:
            self.state.decref(value)

    def evaluate(self, node: ast.expr) -> Value:
        match node:
            case ast.List(elts=[]):
                return ()
            case ast.Subscript():
                index, items = self.evaluate(node.slice), self.evaluate(node.value)
                self.state.require(self.facts.compare(index, "<", length(items)))
            case ast.Attribute(value=ast.Name(id=word)) if word not in self.scope.variables:
                if isinstance(enum := self.program.python.get(word), ast.ClassDef):
                    if node.attr not in (members := self.members(enum)):
                        raise unsupported(node)
                    return members[node.attr]
        return super().evaluate(node)

    def members(self, enum: ast.ClassDef) -> dict[str, Value]:
        rows = (row for row in enum.body if isinstance(row, ast.Assign))
        values = {ast.unparse(row.targets[0]): self.evaluate(row.value) for row in rows}
        return {key: Member(key, v) if isinstance(v, int) else v for key, v in values.items()}

    def call(self, node: ast.Call) -> Value:
        word = ast.unparse(node.func).removeprefix(f"{HOOKS}.")
        match word, node.args:
            case _ if word in self.scope.variables:
                raise unsupported(node)
            case "len", [items]:
                value = self.evaluate(items)
                return len(value) if isinstance(value, tuple) else self.facts.resolve(length(value))
            case "steal", [ast.Name(id=key) as variable]:  # gives the value, and leaves None
                value, self.scope.variables[key] = self.evaluate(variable), NONE
                return value
        match self.program.python.get(word):
            case ast.ClassDef() if not node.args:
                return NEW_PART
            case ast.FunctionDef() as function:
                return self.call_own(word, self.arguments(function, node))
        return self.call_runtime(word, node)

    def arguments(self, function: ast.FunctionDef, call: ast.Call) -> dict[str, Value]:
        """`*args` that is passed on whole stays one unknown value."""
        match call.args, function.args.vararg:
            case [*first, ast.Starred(value=rest)], ast.arg(arg=key) if len(first) == len(
                function.args.args
            ):
                return bind(function, self.values(first)) | {key: self.evaluate(rest)}
        return bind(function, self.values(call.args))

    def call_own(self, word: str, arguments: dict[str, Value]) -> Value:
        symbol = self.program.c_name(word)
        is_whole = symbol in self.program.mirrors and self.program.mirrors[symbol].name == word
        if not (is_whole and self.program.is_called(symbol)):
            return self.run_function(word, arguments)  # a helper, a label, or part of an opcode
        signature = self.program.signature(symbol)
        given, pending = self.to_c(signature, arguments)
        if signature.is_in_loop:
            self.state.pending = pending
            ending = Ending(self.state.jump(symbol, arguments["frame"]), (), self.state.pending)
        else:
            ending = self.c.outcomes.call(self.state, symbol, given, pending)
        return self.account(signature, arguments, signature.from_c(ending, self.facts))

    def call_runtime(self, word: str, node: ast.Call) -> Value:
        signature = self.program.runtime_signature(word)
        arguments = self.arguments(signature.node, node)
        given, self.state.pending = self.to_c(signature, arguments)
        if signature.node.name == "Py_INCREF":
            self.held[given[0]] += 1
        if rule := self.rules.runtime.get(signature.node.name):
            result = self.c.apply(rule, given)
        else:
            result = self.c.invoke(word, given)
        ending = Ending(result, (), self.state.pending)
        return self.account(signature, arguments, signature.from_c(ending, self.facts))

    def to_c(
        self, signature: Signature, arguments: Mapping[str, Value]
    ) -> tuple[list[Value], Value]:
        """The C's arguments, and the error that is pending."""
        own, error = signature.split(arguments)
        if not signature.is_mirrored:
            return [value for _, value in own], error
        given: list[Value] = []
        for c_type, role in zip(signature.c_parameters.values(), signature.roles, strict=True):
            type, value = own.pop(0) if role is Role.GIVEN else ("nothing", UNUSED)
            if rule := self.rules.arguments.get(f"{c_type} for {type}"):
                value = self.c.apply(rule, [value])
            implied: dict[Role, Value] = {Role.THREAD: TSTATE, Role.FLAG: error != NULL}
            given.append(implied.get(role, value))
        return given, error

    def account(self, signature: Signature, given: Mapping[str, Value], returned: Value) -> Value:
        self.held.subtract(stolen(signature, given))
        self.held.update(owned(signature, returned))
        self.note_types(as_tuple(returned), signature.results)
        return returned


def stolen(signature: Signature, arguments: Mapping[str, Value]) -> list[Value]:
    values = (arguments[key] for key in signature.ownership.steals)
    return [item for value in values for item in as_tuple(value)]


def owned(signature: Signature, returned: Value) -> list[Value]:
    """The references that a function gives its caller."""
    is_new = signature.ownership.result == "new"
    pairs = zip(as_tuple(returned), signature.results, strict=False)
    return [value for value, type in pairs if type in ERRORS or is_new]


def as_tuple(value: Value) -> Sequence[Value]:
    return value if isinstance(value, tuple) else [value]
