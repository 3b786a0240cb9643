"""Compares a constant, an enum, a table or a type object with its C."""

import ast
from collections.abc import Iterator

from internal.cpython.index import Kind
from internal.mirror.syntax import defined_name
from internal.xref.proof.c_program import Rows
from internal.xref.proof.c_side import CSide
from internal.xref.proof.calls import ARRAY, as_object
from internal.xref.proof.facts import Facts
from internal.xref.proof.interpreter import unsupported
from internal.xref.proof.mirror_side import MirrorSide
from internal.xref.proof.outcomes import Outcomes
from internal.xref.proof.state import Event
from internal.xref.proof.terms import NONE, NULL, Term, Value, add, an_object, name, name_of
from internal.xref.proof.verdicts import Verdict

HAS = "has {} as {!s}"
SELF = an_object("self")
METHOD_FLAGS = {"meth_noargs": "METH_NOARGS", "meth_o": "METH_O", "meth_varargs": "METH_VARARGS"}


def compare_data(outcomes: Outcomes, verdict: Verdict, facts: Facts) -> None:
    program = outcomes.program
    cited, symbol = program.mirrors[verdict.name], program.c.symbol(verdict.name)
    c, mirror = CSide(outcomes, facts), MirrorSide(CSide(outcomes, facts))
    if isinstance(cited.node, ast.ClassDef):
        # It may leave out members that it never meets. Adding 0 makes each a plain number.
        ours = {key: add(value, 0) for key, value in mirror.members(cited.node).items()}
        theirs = {k: add(v, 0) for k, v in program.c.enums[symbol.name].items() if k in ours}
    elif not (isinstance(cited.node, ast.Assign | ast.AnnAssign) and cited.node.value):
        raise unsupported(cited.node)
    else:
        ours = dict(mirror_slots(mirror, cited.node.value))
        theirs = dict(c_slots(c, program.c.value(symbol.name)))
    c_events, events = [], []
    for key in theirs | ours:
        rows = (a for a in cited.anchors if a.name == key.partition(".")[0])
        line, c_line = next(((a.line, a.c_lines[0]) for a in rows), (cited.line, cited.c_line))
        c_events.append(Event(Term(HAS, (theirs.get(key, NULL), key)), (symbol.file, c_line)))
        events.append(Event(Term(HAS, (ours.get(key, NULL), key)), (cited.path, line)))
    verdict.assumptions |= c.state.assumed
    verdict.compare(c_events, events, mirror.imbalances, facts)


def c_slots(c: CSide, table: ast.expr | Rows) -> Iterator[tuple[str, Value]]:
    """A table as flat slots. Those of a row are prefixed with its name."""
    if isinstance(table, ast.expr):
        yield "its value", c.constant(table)
    elif isinstance(table, list):
        yield from of_rows([dict(c_slots(c, row)) for row in table])
    else:
        slots = {key: c.constant(node) for key, node in table.items() if not c.is_ignored(key)}
        if "offset" in slots:  # The mirror has a function that reads the field.
            member = [slots.pop(key) for key in ("type", "offset", "flags")]
            slots["get"] = effect(c, c.invoke("PyMember_GetOne", [SELF, *member]))
        for key, value in slots.items():
            word = name_of(value) or ""
            if word in c.rules.c:
                value = effect(c, c.invoke(word, [SELF]))
            elif word in c.program.c.symbols and c.program.c.symbol(word).kind is Kind.DATA:
                inner = c.program.c.value(word)
                value = value if dict(c_slots(c, inner)).keys() - {"its rows"} else NULL
            if value != NULL:
                yield key, value


def mirror_slots(mirror: MirrorSide, table: ast.expr) -> Iterator[tuple[str, Value]]:
    if isinstance(table, ast.Tuple):
        yield from of_rows([dict(mirror_slots(mirror, row)) for row in table.elts])
    elif not isinstance(table, ast.Call):
        yield "its value", mirror.evaluate(table)
    elif not isinstance(struct := mirror.program.python.get(ast.unparse(table.func)), ast.ClassDef):
        raise unsupported(table)
    else:
        fields = filter(None, map(defined_name, struct.body))
        given = dict(zip(fields, table.args, strict=False))
        for key, node in (given | {str(k.arg): k.value for k in table.keywords}).items():
            yield from mirror_slot(mirror, key, mirror.evaluate(node))


def mirror_slot(mirror: MirrorSide, key: str, value: Value) -> Iterator[tuple[str, Value]]:
    program, word = mirror.program, name_of(value) or ""
    if key == "generic_alias" and value is True:
        yield "ml_meth", mirror.c.lookup("Py_GenericAlias")
        yield "ml_flags", mirror.c.constant(ast.parse("METH_O | METH_CLASS", mode="eval").body)
    elif key in METHOD_FLAGS:
        is_fast = word in program.mirrors and ARRAY in program.c.parameters(word).values()
        yield "ml_meth", value
        yield "ml_flags", name("METH_FASTCALL" if is_fast and "var" in key else METHOD_FLAGS[key])
    elif word not in program.mirrors and isinstance(
        node := program.python.get(word), ast.FunctionDef
    ):
        # A function that mirrors nothing is compared by what it does.
        returned = mirror.run_function(word, {node.args.args[0].arg: SELF})
        if isinstance(returned, tuple) and returned[1:] == (NONE,):
            returned = returned[0]
        yield key, effect(mirror.c, as_object(returned, "object"))
    else:
        yield key, value


def of_rows(rows: list[dict[str, Value]]) -> Iterator[tuple[str, Value]]:
    names = [row.get("name") or row.get("ml_name") for row in rows if row]
    yield "its rows", (*map(str, names),)
    for row_name, row in zip(names, rows, strict=False):
        yield from ((f"{row_name}.{key}", value) for key, value in row.items())


def effect(c: CSide, returned: Value) -> Term:
    """What a small function has just done, as one value."""
    events = (*(event.what for event in c.state.events + c.state.taken),)
    c.state.events, c.state.taken = [], []
    return Term("a function that gives {} after {}", (returned, events))
