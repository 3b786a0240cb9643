"""The comparison can fail: it runs one side on the mirror, and sees each kind of fault there."""

import pytest

from internal.host import hiding
from objects import generator
from tests.mirror.differential.harness import difference
from vm import eval_gen

pytestmark = pytest.mark.skipif(
    not hiding.HIDES_MIRROR, reason="nothing is compared while unhidden"
)

SOURCE = """
def f():
    try: fail()
    except OSError: yield 1
async def c(): return 1
"""

# What is replaced, with what, and the steps that show it.
FAULTS = {
    "a result": (
        generator,
        "_PyGen_SetStopIterationValue",
        lambda _: StopIteration(),
        ["c().send(None)"],
    ),
    "a type": (generator, "PyErr_SetNone", lambda _: EOFError(), ["g.send(None)"]),
    "a message": (eval_gen, "NON_INIT_CORO_MSG", "wrong", ["c().send(1)"]),
    "a context": (eval_gen, "_PyErr_ChainStackItem", lambda _, exc: exc, ["g.throw(KeyError)"]),
    "a warning": (generator, "_PyErr_WarnUnawaitedCoroutine", lambda *_: None, ["c()"]),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_seeded_fault_is_seen(monkeypatch, name):
    *patch, steps = FAULTS[name]
    steps = ["g = f()", "next(g)", *steps]
    assert not difference(SOURCE, steps)
    monkeypatch.setattr(*patch)
    assert difference(SOURCE, steps)
