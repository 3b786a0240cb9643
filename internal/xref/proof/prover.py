"""Proves each definition of the mirror."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from internal.cpython.ctext import HOW_TO_GET, CText, some_of
from internal.cpython.index import FILES, load_index
from internal.errors import UsageError
from internal.mirror import ROOT, MirrorFunction, load_mirror
from internal.mirror.reading import load_runtime
from internal.spelling import near_misses
from internal.xref.proof.c_program import CProgram
from internal.xref.proof.facts import explore
from internal.xref.proof.functions import compare_function, unreached
from internal.xref.proof.outcomes import Outcomes
from internal.xref.proof.program import Program
from internal.xref.proof.record import provable
from internal.xref.proof.rules import load_rules
from internal.xref.proof.tables import compare_data
from internal.xref.proof.terms import Unsupported
from internal.xref.proof.verdicts import Status, Verdict


def load_program(c_text: CText, root: Path = ROOT) -> Program:
    if absent := [file for file in FILES if file not in c_text]:
        lacking = "the C" if len(absent) == len(FILES) else some_of(absent)
        raise UsageError(f"the proof needs {lacking}. {HOW_TO_GET}")
    mirror = load_mirror(root)
    if mirror.problems:
        raise UsageError(f"{mirror.problems[0]}; 'genmirror xref check' must pass first")
    return Program(CProgram(load_index(), c_text, load_rules()), mirror, load_runtime(root))


class Prover:
    def __init__(self, program: Program, outcomes: Outcomes | None = None) -> None:
        self.program = program
        self.outcomes = outcomes or Outcomes(program)
        self.verdicts: dict[str, Verdict] = {}

    def prove_all(self, names: Sequence[str] = ()) -> list[Verdict]:
        """Those that are named, in the C or in the Python, or else all."""
        known = provable(self.program.mirror)
        symbols = dict.fromkeys(map(self.program.c_name, names)) or known
        for symbol in symbols:
            if symbol not in known:
                hint = "".join(f"; try {near}" for near in near_misses(symbol, known)[:1])
                raise UsageError(f"{symbol} is not a mirrored function, table or constant{hint}")
        return list(map(self.prove, symbols))

    def prove(self, symbol: str) -> Verdict:
        if symbol not in self.verdicts:
            verdict = self.verdicts[symbol] = Verdict(symbol)
            try:
                self.decide(verdict)
            except Unsupported as what:
                verdict.obstacle = f"cannot handle {what}"
        return self.verdicts[symbol]

    def decide(self, verdict: Verdict) -> None:
        program, symbol = self.program, verdict.name
        cited = program.mirrors[symbol]
        is_data = not isinstance(cited, MirrorFunction)
        if is_data or program.is_proved_apart(symbol):
            compare = compare_data if is_data else compare_function
            for _ in explore(partial(compare, self.outcomes, verdict)):
                if verdict.difference:
                    return
        else:
            users = (
                f for f in program.mirror.functions if cited.name in program.python.uses(f.name)
            )
            for caller in (self.prove(user.c_symbol) for user in users):
                verdict.cases += caller.cases
                verdict.assumptions |= caller.assumptions
                verdict.reached |= caller.reached
                if caller.status is not Status.PROVED:
                    verdict.obstacle = (
                        f"it is compared as a part of {caller.name}, which is {caller.status}"
                    )
        if verdict.status is Status.PROVED and not verdict.cases:
            verdict.obstacle = "no case is left to compare"
        elif verdict.status is Status.PROVED:
            for function in program.mirror.of(cited.c_file, symbol):
                for node in unreached(program, function, verdict):
                    verdict.obstacle = f"no case reaches {function.path}:{node.lineno}"
                    return
