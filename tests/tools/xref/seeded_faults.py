"""Seeds one fault at a time in the mirror, and counts how many `xref prove` catches.

    python -m tests.tools.xref.seeded_faults --cpython DIR [--sample N] [NAME...]

It exits with 1 if a fault survives that `survivors.toml` does not explain, or if a whole
run finds another number of some kind than that file gives.
"""

import argparse
import ast
import random
import re
import sys
import tomllib
from collections import Counter
from contextlib import contextmanager
from functools import cache, partial
from itertools import pairwise
from pathlib import Path

from attrs import frozen

from internal.cpython.ctext import find_c_text
from internal.mirror.syntax import is_idle
from internal.xref.proof.facts import explore
from internal.xref.proof.functions import compare_function
from internal.xref.proof.prover import Prover, load_program
from internal.xref.proof.record import is_struct, provable
from internal.xref.proof.terms import Unsupported
from internal.xref.proof.verdicts import Status, Verdict

SURVIVORS = Path(__file__).with_name("survivors.toml")
FAMILY = re.compile(
    r"FRAME_OWNED_|FRAME_(?!STATE)|AWAITABLE_|PYGEN_|CO_|SLOT_|PyExc_|RESUME_|PY_MONITORING_"
)
NEARBY = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
OTHER = {ast.And: ast.Or, ast.Or: ast.And, ast.Add: ast.Sub, ast.Sub: ast.Add}
OTHER |= {ast.BitAnd: ast.BitOr, ast.BitOr: ast.BitAnd}


@frozen
class Fault:
    """It sets one attribute of one node of the syntax tree."""

    kind: str
    name: str
    statement: ast.stmt
    node: ast.AST
    attribute: str
    value: object
    change: str

    def __str__(self):
        return f"{self.name}: {self.kind}: {self.change}"

    @contextmanager
    def seeded(self, program):
        before = getattr(self.node, self.attribute)
        try:
            setattr(self.node, self.attribute, self.value)
            forget(program)
            yield
        finally:
            setattr(self.node, self.attribute, before)
            forget(program)


def forget(program):
    program.signatures.clear()
    vars(program).pop("departures", None)


def line(node):
    return ast.unparse(node).partition("\n")[0]


def faults(program, names=()):
    """Every fault, in each proved definition and each helper or constant that one uses."""
    nodes = program.python.nodes
    families = {}
    for word in [*nodes, *program.runtime.nodes]:
        if family := FAMILY.match(word):
            families.setdefault(family[0], []).append(word)
    for name, node in nodes.items():
        is_wanted = not names or name in names or program.c_name(name) in names
        is_type = is_struct(node) or isinstance(node, ast.TypeAlias)
        if is_wanted and not is_type and not is_idle(node) and users(program, name):
            for kind, *rest in changes(node, node, families):
                yield Fault(kind, name, *rest)


def changes(node, statement, families):
    """Each as the kind, the statement, the node, its attribute, the new value and a description."""
    for attribute, value in ast.iter_fields(node):
        if attribute in ("annotation", "returns"):
            if isinstance(statement, ast.FunctionDef) and (new := other_ownership(value)):
                yield "ownership", statement, node, attribute, new, f"{line(value)} -> {line(new)}"
            continue
        items = value if isinstance(value, list) else [value]
        for at, item in enumerate(items):
            if not isinstance(item, ast.AST) or is_idle(item) or attribute == "type_params":
                continue
            inner = item if isinstance(item, ast.stmt) else statement
            for kind, new in replacements(item, attribute, families):
                whole = [*items[:at], new, *items[at + 1 :]] if items is value else new
                change = f"{line(item)} -> {line(new)}" + (
                    f" in {line(inner)}" * (inner is not item)
                )
                yield kind, inner, node, attribute, whole, change
            yield from changes(item, inner, families)
        is_arguments = isinstance(node, ast.Call) and attribute == "args"
        if is_arguments or (
            isinstance(node, ast.FunctionDef | ast.If | ast.While) and items is value
        ):
            for at, (a, b) in enumerate(pairwise(items)):
                if not is_idle(a) and line(a) != line(b) and attribute != "type_params":
                    kind = "swapped arguments" if is_arguments else "reordered statements"
                    swapped = [*items[:at], b, a, *items[at + 2 :]]
                    inner = statement if is_arguments else a
                    yield kind, inner, node, attribute, swapped, f"{line(a)} <-> {line(b)}"


def replacements(node, attribute, families):
    def like(new):
        return ast.copy_location(new, node)

    if (
        attribute in ("test", "values")
        and isinstance(node, ast.expr)
        and is_condition(node, attribute)
    ):
        yield "flipped condition", ast.UnaryOp(ast.Not(), node)
        yield "dropped condition", ast.Constant(True)
        yield "dropped condition", ast.Constant(False)
    match node:
        case ast.Delete() | ast.Expr(value=ast.Call(func=ast.Name(id="Py_INCREF" | "Py_XINCREF"))):
            yield "missing count", like(ast.Pass())
        case ast.Call(func=ast.Name(id="Py_NewRef" | "Py_XNewRef" | "Py_XSETREF"), args=[*_, new]):
            yield "missing count", new
        case ast.Call(func=ast.Name(id="Py_CLEAR")):
            yield "missing count", ast.Constant(None)
        case ast.Assign() | ast.AnnAssign() | ast.AugAssign() | ast.Expr() | ast.Return():
            yield "missing statement", like(ast.Pass())
        case ast.Compare(ops=[op]) if type(op) in NEARBY:
            yield "operator", ast.Compare(node.left, [NEARBY[type(op)]()], node.comparators)
        case ast.BoolOp() if type(node.op) in OTHER:
            yield "operator", ast.BoolOp(OTHER[type(node.op)](), node.values)
        case ast.BinOp() if type(node.op) in OTHER:
            yield "operator", ast.BinOp(node.left, OTHER[type(node.op)](), node.right)
        case ast.Constant(value=bool(value)):
            yield "constant", ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield "constant", ast.Constant(value + 1)
        case ast.Constant(value=str(value)):
            yield "message", ast.Constant(value + "!")
        case ast.Constant(value=None):
            yield "constant", ast.Name("NULL")
        case ast.Name(id="NULL"):
            yield "constant", ast.Constant(None)
        case ast.Name(id=word, ctx=ast.Load()) if family := FAMILY.match(word):
            members = families[family[0]]
            if members[1:]:
                yield "constant", ast.Name(members[members.index(word) - 1])


def is_condition(node, attribute):
    return attribute == "test" or not isinstance(node, ast.Constant | ast.FormattedValue)


def other_ownership(annotation):
    match annotation:
        case ast.Subscript(value=ast.Name(id="Stolen")):
            return annotation.slice
        case ast.Subscript(value=ast.Name(id="New" | "Borrowed" as word)):
            return ast.Subscript(ast.Name("Borrowed" if word == "New" else "New"), annotation.slice)
        case ast.Name(id="object"):
            return ast.Subscript(ast.Name("Stolen"), annotation)
    return None


@cache
def users(program, name):
    """The C names of the definitions whose proofs read this one."""
    proved, nodes, found = provable(program.mirror), program.python.nodes, [name]
    for word in found:
        is_enum = isinstance(nodes[word], ast.ClassDef)
        if is_enum or program.c_name(word) not in proved:
            others = (
                other for other in nodes if other not in found and not is_struct(nodes[other])
            )
            found += [other for other in others if word in uses(program, other)]
    return [*dict.fromkeys(s for s in map(program.c_name, found) if s in proved)]


@cache
def uses(program, name):
    return program.python.uses(name)


class Campaign:
    def __init__(self, program):
        self.program, self.outcomes = program, Prover(program).outcomes
        self.cases = cache(self.find_cases)

    def find_cases(self, symbol):
        """The cases of the sound mirror, each with the statements that it runs."""

        def reached(facts):
            compare_function(self.outcomes, verdict := Verdict(symbol), facts)
            return verdict.reached

        return [*explore(reached)] if self.program.is_proved_apart(symbol) else []

    def status(self, fault):
        symbols = users(self.program, fault.name)
        # To save time, some cases that run the faulty statement come first.
        likely = [facts for facts, run in self.cases(symbols[0]) if fault.statement in run]
        likely = random.Random(0).sample(likely, min(len(likely), 30))
        with fault.seeded(self.program):
            verdict = Verdict(symbols[0])
            compare = partial(compare_function, self.outcomes, verdict)
            try:
                if any(verdict.difference for facts in likely for _ in explore(compare, facts)):
                    return Status.DIFFERENT
            except Unsupported:
                return Status.UNPROVED
            statuses = (Prover(self.program, self.outcomes).prove(s).status for s in symbols)
            return next((s for s in statuses if s is not Status.PROVED), Status.PROVED)


@cache
def explanations():
    return tomllib.loads(SURVIVORS.read_text(encoding="utf-8"))["survivors"]


def explanation(fault):
    patterns = ((row, pattern) for row in explanations() for pattern in row["faults"])
    return next((row for row, pattern in patterns if re.search(pattern, str(fault))), None)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--cpython", type=Path)
    parser.add_argument("--sample", type=int)
    args = parser.parse_args()
    program = load_program(find_c_text(args.cpython))
    chosen, campaign = [*faults(program, args.names)], Campaign(program)
    chosen = random.Random(0).sample(chosen, args.sample) if args.sample else chosen
    caught, survived, missed = Counter(), Counter(), 0
    for fault in chosen:
        if (status := campaign.status(fault)) is not Status.PROVED:
            caught[status] += 1
            continue
        row = explanation(fault) or {"why": "Not explained.", "changes_meaning": True}
        survived[row["why"]] += 1
        missed += row["changes_meaning"]
        print(f"survived{'' if 'faults' in row else ', not explained'}: {fault}", flush=True)
    print(*(f"{n:5} {kind}" for kind, n in Counter(f.kind for f in chosen).items()), sep="\n")
    print("\nSurvivors:", *(f"{n:5} {why}" for why, n in survived.most_common()), sep="\n")
    share = caught.total() / (caught.total() + missed)
    print(
        f"\n{len(chosen)} faults: {caught[Status.DIFFERENT]} different, {caught[Status.UNPROVED]} "
        f"unproved, {survived.total() - missed} that change nothing, and {missed} missed. "
        f"{share:.1%} of those that change the meaning are caught."
    )
    is_whole = not (args.names or args.sample)
    expected = Counter({row["why"]: row["count"] for row in explanations()})
    return int("Not explained." in survived or (is_whole and survived != expected))


if __name__ == "__main__":
    sys.exit(main())
