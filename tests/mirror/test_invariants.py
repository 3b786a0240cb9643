"""The C's asserts, which the mirror restates in `# invariant:` comments, hold as programs run."""

import importlib
import sys
from collections import Counter
from types import CodeType

import pytest

import objects.runtime
import vm.runtime
from internal.host.hiding import hide_code
from internal.mirror import load_mirror
from internal.port import rare_paths
from tests.mirror.differential.harness import observe
from tests.mirror.differential.kinds import KINDS, advance, awaitables, define, operations
from tests.mirror.differential.language import PROGRAMS
from vm.interpreter.program import watch

BODY = "try:\n    yield 1\n    yield from child()\nfinally:\n    yield 2"


@pytest.fixture
def outcomes(monkeypatch):
    """Runs the mirror with each invariant as a statement. Counts each, by its place and result."""
    seen = Counter()
    cited = [function for function in load_mirror().functions if function.invariants]
    modules = {function.module: importlib.import_module(function.module) for function in cited}
    names = {"note": lambda place, holds: seen.update([(place, holds)])}
    for module in (
        objects.runtime,
        vm.runtime,
        objects.structs,
        objects.frame,
        objects.macros,
        *modules.values(),
    ):
        names |= {name: value for name, value in vars(module).items() if name[:2] != "__"}
    for module in modules.values():
        for name in names.keys() - vars(module).keys():
            monkeypatch.setattr(module, name, names[name], raising=False)
    for function in cited:
        module = modules[function.module]
        lines = dict(function.text)
        for found in function.invariants:
            note = f"note('{function.path}:{found.line}', bool({found.expression}))"
            lines[found.line] = lines[found.line].partition("#")[0] + note
        source = "\n" * (function.start - 1) + "\n".join(lines.values())
        source = source.replace("steal(", "(")  # An invariant may look at what was handed on.
        constants = compile(source, module.__file__, "exec").co_consts
        codes = [constant for constant in constants if type(constant) is CodeType]
        (code,) = [code for code in codes if code.co_name == function.name]
        monkeypatch.setattr(getattr(module, function.name), "__code__", hide_code(code))
    watch(lambda frame, instruction: None)
    yield seen
    watch(None)


def throw_past_the_recursion_limit():
    gen, tstate = vm.Mirror(lambda: (yield))(), objects.runtime._PyThreadState_GET()
    depth, tstate.depth = tstate.depth, sys.getrecursionlimit()
    vm.GenSendEx(gen, None, KeyError(), False)
    tstate.depth = depth


def test_every_invariant_is_reached_and_holds(outcomes):
    for title in PROGRAMS:
        for source in PROGRAMS[title]:
            observe(source, ["g = f()", "drive(g)", "g = f()", "drive(g, 1)"], mirrored=True)
    for kind in KINDS:
        is_async = kind == "async_generator"
        uses = [f"a = {a}; list(a)" for a in awaitables()] if is_async else operations("g")
        for body in BODY, "yield 1", BODY.replace("yield 2", "yield from child()"):
            for advances in range(4):
                for use in uses:
                    steps = ["a = None; g = f()", *[advance(kind)] * advances, use]
                    observe(define(kind, body), steps, mirrored=True)
    rare_paths.end_ordinary_frame()
    throw_past_the_recursion_limit()
    objects.PyIter_Send(iter("a"), None)

    mirror = load_mirror().functions
    every = {f"{f.path}:{invariant.line}" for f in mirror for invariant in f.invariants}
    assert len(every) > 40
    assert set(outcomes) == {(place, True) for place in every}
