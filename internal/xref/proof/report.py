"""The proof's results as text."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence

from internal.cpython.index import BYTECODES, GENOBJECT
from internal.mirror import MirrorFunction
from internal.wording import count
from internal.xref.proof.program import Program
from internal.xref.proof.rules import LOOP_BOUND
from internal.xref.proof.terms import show
from internal.xref.proof.verdicts import Status, Verdict

WIDTH = 100


def report(program: Program, verdicts: Sequence[Verdict], lists_all: bool) -> Iterator[str]:
    """What is proved gets a line of its own only with `lists_all`."""
    for verdict in verdicts:
        if lists_all or verdict.status is not Status.PROVED:
            yield from describe(program, verdict)
            yield ""
    if departures := [
        d for d in program.rules.departures if any(d in v.departures for v in verdicts)
    ]:
        yield "Deliberate departures from the C:"
        yield from (item(f"{d.function}, if {d.when}", d.why) for d in departures)
        yield ""
    if uses := Counter(assumption for verdict in verdicts for assumption in verdict.assumptions):
        yield "Assumptions, and how many definitions make each:"
        for name, text in program.rules.assumptions.items():
            if uses[name]:
                yield item(f"{name} ({uses[name]})", text)
        yield ""
    totals = Counter(group_of(program, verdict.name) for verdict in verdicts)
    proved = Counter(group_of(program, v.name) for v in verdicts if v.status is Status.PROVED)
    yield from (f"{group}: {proved[group]} of {totals[group]} proved" for group in sorted(totals))
    cases = count(sum(verdict.cases for verdict in verdicts), "case")
    yield f"Bounded check of {cases}, with loops unrolled {LOOP_BOUND} times."


def group_of(program: Program, symbol: str) -> str:
    cited = program.mirrors[symbol]
    if not isinstance(cited, MirrorFunction):
        return "Tables, enums and constants"
    groups = {GENOBJECT: "Functions of genobject.c", BYTECODES: "Opcodes and labels"}
    return groups.get(cited.c_file, "Other functions and macros")


def describe(program: Program, verdict: Verdict) -> Iterator[str]:
    if not (difference := verdict.difference):
        detail = verdict.obstacle or count(verdict.cases, "case")
        yield f"{verdict.name}: {verdict.status}: {detail}"
        return
    yield f"{verdict.name}: {verdict.status}"
    texts = {**program.c.text, **{p: source.lines for p, source in program.mirror.sources.items()}}
    for subject, event in ("The C", difference.c), ("The mirror", difference.mirror):
        if event:
            path, line = event.place
            yield f"  {subject} {show(event.what)}"
            yield f"    {path}:{line}: {texts[path][line - 1].strip()}"
    if difference.conditions:
        yield "  When"
        yield from (f"    {condition}" for condition in difference.conditions)


def item(heading: str, text: str) -> str:
    return textwrap.fill(f"{heading}: {text}", WIDTH, initial_indent="  ", subsequent_indent="    ")
