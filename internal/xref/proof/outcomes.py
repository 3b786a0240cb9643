"""The ways in which each mirrored function can end, found by running its C.

So a caller knows, say, that NULL comes only with an error, and no rule has to claim it.
"""

from collections.abc import Sequence

from internal.xref.proof.c_side import CSide
from internal.xref.proof.calls import AGAINST_THE_RULE, THREAD, UNSET, UNUSED, Ending, Role
from internal.xref.proof.facts import Facts, Impossible, explore
from internal.xref.proof.interpreter import TooLong
from internal.xref.proof.primitives import Primitives, describe
from internal.xref.proof.program import Program
from internal.xref.proof.terms import NULL, TSTATE, Term, Value, an_object, show

SOMETHING = an_object("something")
"""Any value but NULL."""
SAME_ERROR = an_object("the error that it was given")


type Question = tuple[str, tuple[Value, ...], bool]
"""A function, what is known of its arguments, and whether an error is pending."""


class Outcomes:
    """Each value of an ending here is a number, `UNSET` or `SOMETHING`."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.known: dict[Question, frozenset[Ending]] = {}
        self.so_far: dict[Question, frozenset[Ending]] = {}
        self.recursive: set[Question] = set()

    def call(
        self, state: Primitives, symbol: str, arguments: Sequence[Value], error: Value
    ) -> Ending:
        """Record a call of a mirrored function, and take one of the ways in which it can end."""
        given = [value if self.matters(symbol, n) else UNUSED for n, value in enumerate(arguments)]
        kept, error = (error, NULL) if self.keeps_error(symbol) else (NULL, error)
        state.call(describe(symbol, (*(v for v in given if v != UNUSED),), error), *given)
        for outcome in self.of(symbol, given, error, state.facts):
            if state.either(f"{symbol}() gives {in_words(outcome)}"):
                result, *outs = (
                    state.facts.resolve(an_object("{!s}()", symbol, state.now, n))
                    if value == SOMETHING
                    else value
                    for n, value in enumerate((outcome.result, *outcome.outs))
                )
                errors: dict[Value, Value] = {
                    SAME_ERROR: error,
                    SOMETHING: state.new_error(symbol),
                }
                return Ending(result, (*outs,), errors.get(outcome.pending, kept))
        raise Impossible

    def matters(self, symbol: str, position: int) -> bool:
        """A function is proved for any value of an argument that the mirror does not have."""
        signature = self.program.signature(symbol)
        role, type = signature.roles[position], [*signature.c_parameters.values()][position]
        is_supplied = f"{type} for nothing" in self.program.rules.arguments
        return role is not Role.OUT and (role is not Role.EXTRA or is_supplied)

    def of(
        self, symbol: str, arguments: Sequence[Value], error: Value, facts: Facts
    ) -> list[Ending]:
        roles = self.program.signature(symbol).roles
        pairs = zip(arguments, roles, strict=True)
        general = (*(value if role is Role.FLAG else UNSET for value, role in pairs),)
        found = self.answer((symbol, general, error != NULL))
        # The arguments are looked at only where they may rule out a NULL with no error.
        if any(NULL in (o.result, *o.outs) and o.pending == NULL for o in found):
            shapes: dict[bool | None, Value] = {None: UNSET, True: SOMETHING, False: NULL}
            known = (*(shapes[facts.is_set(value)] for value in arguments),)
            found = self.answer((symbol, known, error != NULL))
        return sorted(found, key=in_words)

    def keeps_error(self, symbol: str) -> bool:
        """Whether a function that has nothing to do with errors leaves a pending one as it is."""
        signature = self.program.signature(symbol)
        if signature.error or signature.gives_error:
            return False
        found = self.answer((symbol, (UNSET,) * len(signature.roles), True))
        return all(outcome.pending == SAME_ERROR for outcome in found)

    def answer(self, question: Question) -> frozenset[Ending]:
        if question in self.so_far:
            self.recursive.add(question)
            return self.so_far[question]
        if question not in self.known:
            earlier, found = dict(self.known), frozenset[Ending]()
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

    def run(self, question: Question, facts: Facts) -> Ending:
        symbol, shapes, has_error = question
        signature = self.program.signature(symbol)
        arguments: list[Value] = []
        for (key, type), shape in zip(signature.c_parameters.items(), shapes, strict=True):
            unknown = Term(key, never=(NULL,) * (shape == SOMETHING))
            known = TSTATE if type == THREAD else shape
            arguments.append(facts.resolve(unknown) if known in (UNSET, SOMETHING) else known)
        side = CSide(self, facts)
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
        return Ending(shape_of(ending.result), outs, shape_of(ending.pending))


def in_words(ending: Ending) -> str:
    values = ", ".join(show(v) for v in (ending.result, *ending.outs) if v != UNSET) or "nothing"
    error = "an error" if ending.pending == SOMETHING else show(ending.pending)
    return values if ending.pending == NULL else f"{values} and {error}"
