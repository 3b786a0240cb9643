"""Runs the C, and the rules, which are written in the C's terms."""

import ast
import re
from collections.abc import Sequence

from attrs import frozen

from internal.cpython.index import Kind
from internal.xref.proof.calls import (
    AGAINST_THE_RULE,
    OUT,
    THREAD,
    UNSET,
    UNUSED,
    Ending,
    Role,
    Signature,
    length,
)
from internal.xref.proof.facts import CHOICE, Facts, Impossible, exact_type, explore
from internal.xref.proof.interpreter import Interpreter, TooLong, bind
from internal.xref.proof.program import Program
from internal.xref.proof.state import State
from internal.xref.proof.terms import (
    FIELD,
    NONE,
    NULL,
    TSTATE,
    TYPE,
    Term,
    Unsupported,
    Value,
    an_object,
    fill_in,
    name,
    name_of,
    show,
)

ADDRESS = "&{!s}"
TUPLE = "tuple{}"
SOMETHING = an_object("something")
"""In an outcome, any value but NULL."""
SAME_ERROR = an_object("the error that it was given")
LOOP_LABEL = "error"
"""The label that the mirror reaches by returning an error to the eval loop."""


class CSide(Interpreter):
    def __init__(self, program: Program, state: State, outcomes: Outcomes) -> None:
        super().__init__(program, state)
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
        if signature.results[:1] == ["Frame"] and result == NULL != self.state.pending:
            result = variables[
                "frame"
            ]  # The mirror leaves the eval loop by giving its entry frame.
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
        blank = self.program.blank(self.program.field_types.get(field, ""))
        if NONE in blank.never:
            self.assume("no None")
        return self.state.load(owner, field, blank)

    def store(self, owner: Value, field: str, value: Value) -> None:
        field = self.rules.same.get(field, field)
        if owner == NULL:
            raise Impossible
        if not (self.is_ignored(field) or self.is_ignored(f"{field}={show(value)}")):
            self.state.store(
                owner, field, value, self.program.blank(self.program.field_types.get(field, ""))
            )

    def is_ignored(self, word: str) -> bool:
        if assumption := self.rules.ignored.get(word):
            self.assume(assumption)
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
        if word in PRIMITIVES:
            result: Value | None = getattr(self, word)(*arguments)
            return UNSET if result is None else result
        if self.program.is_called(word):
            return self.call_mirrored(word, arguments)
        if word in self.rules.c:
            return self.apply(self.rules.c[word], arguments)
        if word in self.rules.calls:
            return self.call_api(self.rules.calls[word], word, *arguments)
        function = self.program.c.function(word)
        variables = dict(zip(function.parameters, arguments, strict=True))
        return self.run(function.body, function.path, variables)

    def apply(self, rule: ast.FunctionDef, arguments: Sequence[Value]) -> Value:
        return self.run(rule.body, None, bind(rule, arguments))

    def call_mirrored(self, symbol: str, arguments: Sequence[Value]) -> Value:
        pending = self.state.pending
        ending = self.choose_ending(symbol, arguments, pending)
        types = self.program.signature(symbol).c_parameters.values()
        pointers = (value for value, type in zip(arguments, types, strict=True) if type == OUT)
        for pointer, value in zip(pointers, ending.outs, strict=True):
            if value != UNSET:
                self.write(pointer, value)
        self.state.pending = ending.pending
        return ending.result

    def choose_ending(self, symbol: str, arguments: Sequence[Value], pending: Value) -> Ending:
        """Record a call of a mirrored function, and take one of the ways in which its C can end."""
        given = [value if self.matters(symbol, n) else UNUSED for n, value in enumerate(arguments)]
        keeps_error = self.outcomes.keeps_error(symbol)
        shown = (*(value for value in given if value != UNUSED),)
        self.state.call(describe(symbol, shown, NULL if keeps_error else pending), *given)
        when = self.state.now
        for outcome in self.outcomes.of(
            symbol, given, NULL if keeps_error else pending, self.facts
        ):
            if self.either(f"{symbol}() gives {outcome}"):
                result, *outs = (
                    self.facts.resolve(an_object("{!s}()", symbol, when, n))
                    if v == SOMETHING
                    else v
                    for n, v in enumerate((outcome.result, *outcome.outs))
                )
                if outcome.pending == SOMETHING:
                    pending = self.new_error(symbol)
                elif outcome.pending == NULL and not keeps_error:
                    pending = NULL
                return Ending(result, (*outs,), pending)
        raise Impossible

    def matters(self, symbol: str, position: int) -> bool:
        """A function is proved for any value of an argument that the mirror does not have."""
        signature = self.program.signature(symbol)
        role, type = signature.roles[position], [*signature.c_parameters.values()][position]
        is_supplied = f"{type} for nothing" in self.rules.arguments
        return role is not Role.OUT and (role is not Role.EXTRA or is_supplied)

    # What follows is what the rules are made of. `rules.toml` describes each.

    def call_api(self, kind: str, word: str, *arguments: Value) -> Value:
        while arguments[-1:] == (NULL,):  # some lists of arguments end with it
            arguments = arguments[:-1]
        if kind == "reads":
            return self.facts.resolve(Term("{!s}{}", (word, arguments, self.state.now)))
        can_fail = kind in ("object", "status", "optional")
        self.state.call(describe(word, arguments, self.state.pending if can_fail else NULL))
        result = Term(
            "{!s}()", (word, self.state.now), never=(NULL,) * (kind in ("object", "made"))
        )
        if can_fail:
            fails = self.either(f"{word}() fails")
            self.state.pending = self.new_error(word) if fails else NULL
            if fails or kind == "status":
                return -fails if kind == "status" else NULL
        return self.facts.resolve(result)

    def either(self, what: str) -> bool:
        return self.truth(Term(CHOICE, (what, self.state.now), among=(False, True)))

    def new_error(self, word: str) -> Term:
        return Term("<error of {!s}()>", (word, self.state.now), never=(NULL, NONE))

    def make(self, what: Value, *arguments: Value) -> Term:
        made = Term("{!s}{}", (name_of(what) or what, arguments, self.state.now), (NULL, NONE))
        self.state.unshared.add(made)
        return made

    def assume(self, assumption: str, holds: Value = True) -> bool:
        self.state.assumed.add(assumption)
        return self.require(holds)

    def require(self, holds: Value) -> bool:
        if not self.truth(holds):
            raise Impossible
        return True

    def jump(self, label: str, frame: Value) -> Value:
        if label == LOOP_LABEL:
            return frame if self.state.pending != NULL else Term(AGAINST_THE_RULE, (frame, NULL))
        self.state.call(describe(label, (frame,), self.state.pending), frame, self.state.running)
        self.state.pending = self.new_error(label)
        return an_object("{!s}()", label)

    def type_of(self, o: Value) -> Value:
        exact = self.facts.resolve(exact_type(o))
        return exact if name_of(exact) else an_object(TYPE, o, self.state.last_call)

    def incref(self, o: Value) -> None:
        self.state.incref(o)

    def decref(self, o: Value) -> None:
        self.state.decref(o)

    def meanwhile(self, word: str, *arguments: Value) -> None:
        self.state.meanwhile(describe(word, arguments, NULL))

    def base(self, part: Term) -> Value:
        return part.parts[0]

    def is_field(self, value: Value, field: str) -> bool:
        return isinstance(value, Term) and value.form == FIELD and value.parts[1] == field

    def is_exception_class(self, value: Value) -> bool:
        return (name_of(value) or "").startswith("PyExc_")

    def tuple_of(self, *items: Value) -> Term:
        return an_object(TUPLE, items)

    def empty_tuple(self, size: int) -> Term:
        return self.tuple_of(*[NULL] * size)

    def with_item(self, old: Term, at: int, item: Value) -> Term:
        (items,) = old.parts
        assert isinstance(items, tuple)
        return self.tuple_of(*items[:at], item, *items[at + 1 :])

    def address(self, value: Value) -> Value:
        return value  # A struct and its address are not told apart.

    def unset(self) -> Value:
        return UNSET

    def unsupported(self, what: str) -> None:
        raise Unsupported(what)

    getattr = load
    len = staticmethod(length)
    format = staticmethod(fill_in)


PRIMITIVES = frozenset(
    """call_api either new_error make assume require jump type_of incref decref meanwhile base
    is_field is_exception_class tuple_of empty_tuple with_item address unset unsupported
    getattr len format""".split()
)


def describe(function: str, arguments: tuple[Value, ...], pending: Value) -> Term:
    if pending == NULL:
        return Term("calls {!s}{}", (function, arguments))
    return Term("calls {!s}{} with the error {}", (function, arguments, pending))


@frozen
class Outcome:
    """A way to end. Each value is a number, `UNSET` or `SOMETHING`."""

    result: Value
    outs: tuple[Value, ...]
    pending: Value

    def __str__(self) -> str:
        values = ", ".join(show(v) for v in (self.result, *self.outs) if v != UNSET) or "nothing"
        error = "an error" if self.pending == SOMETHING else show(self.pending)
        return values if self.pending == NULL else f"{values} and {error}"


type Question = tuple[str, tuple[Value, ...], bool]
"""A function, what is known of its arguments, and whether an error is pending."""


class Outcomes:
    """The ways in which each mirrored function can end, found by running its C.

    So a caller knows, say, that NULL comes only with an error, and no rule has to claim it.
    """

    def __init__(self, program: Program) -> None:
        self.program = program
        self.known: dict[Question, frozenset[Outcome]] = {}
        self.so_far: dict[Question, frozenset[Outcome]] = {}
        self.recursive: set[Question] = set()

    def of(
        self, symbol: str, arguments: Sequence[Value], error: Value, facts: Facts
    ) -> list[Outcome]:
        roles = self.program.signature(symbol).roles
        pairs = zip(arguments, roles, strict=True)
        general = (*(value if role is Role.FLAG else UNSET for value, role in pairs),)
        found = self.answer((symbol, general, error != NULL))
        # The arguments are looked at only where they may rule out a NULL with no error.
        if any(NULL in (o.result, *o.outs) and o.pending == NULL for o in found):
            shapes: dict[bool | None, Value] = {None: UNSET, True: SOMETHING, False: NULL}
            known = (*(shapes[facts.is_set(value)] for value in arguments),)
            found = self.answer((symbol, known, error != NULL))
        return sorted(found, key=str)

    def keeps_error(self, symbol: str) -> bool:
        """Whether a function that has nothing to do with errors leaves a pending one as it is."""
        signature = self.program.signature(symbol)
        if signature.error or signature.gives_error:
            return False
        found = self.answer((symbol, (UNSET,) * len(signature.roles), True))
        return all(outcome.pending == SAME_ERROR for outcome in found)

    def answer(self, question: Question) -> frozenset[Outcome]:
        if question in self.so_far:
            self.recursive.add(question)
            return self.so_far[question]
        if question not in self.known:
            earlier, found = dict(self.known), frozenset[Outcome]()
            try:
                # A function that calls itself is run until it shows no new way to end.
                while found != self.so_far.get(question):
                    self.known, self.so_far[question] = dict(earlier), found
                    found |= {outcome for _, outcome in explore(lambda f: self.run(question, f))}
                    if question not in self.recursive:
                        break
            finally:
                del self.so_far[question]
            self.known[question] = found
        return self.known[question]

    def run(self, question: Question, facts: Facts) -> Outcome:
        symbol, shapes, has_error = question
        signature: Signature = self.program.signature(symbol)
        arguments: list[Value] = []
        for (key, type), shape in zip(signature.c_parameters.items(), shapes, strict=True):
            unknown = Term(key, never=(NULL,) * (shape == SOMETHING))
            known = TSTATE if type == THREAD else shape
            arguments.append(facts.resolve(unknown) if known in (UNSET, SOMETHING) else known)
        side = CSide(self.program, State(facts), self)
        try:
            ending = side.run_function(symbol, arguments, SAME_ERROR if has_error else NULL)
        except TooLong:
            raise Impossible from None
        returned = signature.from_c(ending, facts)
        if isinstance(returned, Term) and returned.form == AGAINST_THE_RULE:
            raise Impossible  # The function's own proof reports this.

        def shape_of(value: Value) -> Value:
            if isinstance(value, int) or value in (UNSET, SAME_ERROR):
                return value
            return SOMETHING if facts.truth(value) else NULL

        outs = (*map(shape_of, ending.outs),)
        return Outcome(shape_of(ending.result), outs, shape_of(ending.pending))
