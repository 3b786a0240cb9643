"""Compares a function with its C, case by case."""

import ast
from collections.abc import Iterator

from attrs import evolve

from internal.mirror import MirrorFunction
from internal.mirror.syntax import is_idle
from internal.xref.proof.c_side import CSide
from internal.xref.proof.calls import AGAINST_THE_RULE, NO_VALUE, Signature, value_from_c
from internal.xref.proof.facts import Facts, Impossible
from internal.xref.proof.interpreter import TooLong
from internal.xref.proof.mirror_side import Departs, MirrorSide
from internal.xref.proof.outcomes import Outcomes
from internal.xref.proof.program import Program
from internal.xref.proof.state import State
from internal.xref.proof.terms import NONE, NULL, TSTATE, Term, Value, add
from internal.xref.proof.verdicts import Verdict

AGAIN = "goes round its loop again"


def compare_function(outcomes: Outcomes, verdict: Verdict, facts: Facts) -> None:
    """The verdict changes only once both sides have run, since either may split the case."""
    program, symbol = outcomes.program, verdict.name
    signature = program.signature(symbol)
    arguments = dict(any_arguments(program, signature, facts))
    running = arguments["frame"] if signature.is_in_loop else NULL
    c = CSide(outcomes, facts, running)
    mirror = MirrorSide(CSide(outcomes, evolve(facts, used=set()), running))
    if signature.is_in_loop:
        c.state.assume("running frame")
    if size := program.c.function(symbol, [*signature.c_parameters]).size:
        # The C of an opcode steps past it. For the mirror, the eval loop has done that.
        this = c.load(running, "instr_ptr")
        c.store(running, "next_instr", this)
        mirror.store(running, "next_instr", add(this, size))

    is_cut_short = False
    try:
        run_c(c, symbol, arguments)
    except TooLong:
        is_cut_short = True
        c.state.record(AGAIN)
    try:
        returned = mirror.run_function(signature.node.name, arguments)
        finish(mirror.state, signature, signature.as_objects(returned))
    except Departs as departs:
        verdict.departures.add(departs.departure)
        del c.state.events[mirror.state.now :]
    except TooLong:
        if is_cut_short:
            verdict.assumptions.add("short loops")
            return
        mirror.state.record(AGAIN)
    except Impossible:
        mirror.state.record("uses NULL or an index past the end, or breaks an assumption")
    if len(c.state.events) < len(mirror.state.events):
        c.state.record("has returned")

    verdict.assumptions |= c.state.assumed | mirror.state.assumed
    verdict.reached |= mirror.reached
    verdict.compare(c.state.events, mirror.state.events, mirror.imbalances, facts)


def any_arguments(
    program: Program, signature: Signature, facts: Facts
) -> Iterator[tuple[str, Value]]:
    """A value for each of the mirror's parameters, about which only its type is known."""

    def any_value(key: str, type: str) -> Value:
        never = {"BaseException": (NULL, NONE), "Error": (NONE,), "*": (NULL,), "str": (NULL,)}
        blank = program.blank(type)
        value = facts.resolve(evolve(blank, form=key, never=never.get(type, blank.never)))
        return TSTATE if type == "ThreadState" else value_from_c(value, type, facts)

    error = signature.error
    has_error = error and any_value(error, signature.parameters[error]) != NONE
    for key, type in signature.parameters.items():
        yield key, NO_VALUE if has_error and signature.is_result(key) else any_value(key, type)


def run_c(c: CSide, symbol: str, arguments: dict[str, Value]) -> None:
    signature = c.program.signature(symbol)
    given, error = MirrorSide(c).to_c(signature, arguments)
    if c.outcomes.keeps_error(symbol):
        error = c.facts.resolve(Term("<pending error>"))
    ending = c.run_function(symbol, given, error)
    returned = signature.from_c(ending, c.facts)
    if not signature.gives_error and ending.pending != error:
        returned = Term(AGAINST_THE_RULE, (returned, ending.pending))
    finish(c.state, signature, returned)


def finish(state: State, signature: Signature, returned: Value) -> None:
    # An opcode that gives no frame has left the eval loop, and its own frame is gone.
    frames = [state.running] if signature.gives_frame else []
    state.call(Term("returns {}", (returned,)), *frames)


def unreached(program: Program, function: MirrorFunction, verdict: Verdict) -> Iterator[ast.stmt]:
    """The statements that no case ran. They would be proved only because nothing compared them."""
    departing = {node for branch in program.departures for node in ast.walk(branch)}
    for node in ast.walk(function.node):
        if isinstance(node, ast.stmt) and node is not function.node and not is_idle(node):
            if node not in verdict.reached and node not in departing:
                yield node
