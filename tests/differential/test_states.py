"""Kind x state x operation, for the three kinds and for the objects that drive them."""

import pytest

from tests.differential.harness import assert_same
from tests.differential.kinds import (
    KINDS,
    ODDLY_THROWN,
    THROWN,
    advance,
    awaitables,
    define,
    operations,
)


def reacting(reaction, suspension="YIELD(1)"):
    return f"""
        local = Noisy()
        try:
            log({suspension}, sys.exception())
        except BaseException as error:
            log(error)
            {reaction}
        YIELD(2)
    """


DELEGATES = [
    *[f"child({reaction!r})" for reaction in ("raise", "yield", "fail", "return")],
    "native['child']('raise')",
    "native['child']('return')",
    "async_child().__await__()",
    "native['async_child']('yield').__await__()",
    "Bare()",
    "Full()",
    "Full(OSError)",
    "Full(StopIteration)",
    "Trapped()",
]

# A body, and how many times it is advanced.
STATES = {
    "created": (reacting("raise"), 0),
    "suspended outside any try": ("local = Noisy(); log(YIELD(1)); return 1, 2", 1),
    "will re-raise": (reacting("raise"), 1),
    "will yield again": (reacting("pass"), 1),
    "will await": (reacting("FROM(child())"), 1),
    "will await, then end": (reacting("FROM(iter([1])); raise"), 1),
    "will return": (reacting("return 'result'"), 1),
    "will fail": (reacting("raise OSError"), 1),
    "will raise StopIteration": (reacting("raise StopIteration(1)"), 1),
    "will raise StopAsyncIteration": (reacting("raise StopAsyncIteration"), 1),
    "handling an error": ("try: fail()\nexcept OSError: YIELD(1); raise", 1),
    "returned": ("return 'result'", 1),
    "failed": ("fail()", 1),
    "delegating outside any try": ("log(FROM(child('fail')))", 1),
    **{f"delegating to {it}": (reacting("raise", f"FROM({it})"), 1) for it in DELEGATES},
}
ARGUMENT_STATES = [
    "created",
    "handling an error",
    "returned",
    "delegating to child('raise')",
    "delegating to native['child']('raise')",
    "delegating to Bare()",
    "delegating to Full()",
]

LOOK = "state(g)"


def check(kind, name, sequences):
    """From a state, try each sequence, and then see how the object carries on."""
    body, advances = STATES[name]
    before = ["a = None; g = f()", *[advance(kind)] * advances, LOOK]
    after = [LOOK, advance(kind), advance(kind), LOOK]
    assert_same(define(kind, body), *[[*before, *steps, *after] for steps in sequences])


def uses(kind, thrown=THROWN):
    """Every operation on `g`, each as a sequence of steps."""
    if kind == "async_generator":
        return [[f"b = {made}", "b.send(None)", "next(b)"] for made in awaitables(thrown)]
    return [[text] for text in operations("g", thrown)]


@pytest.mark.parametrize("name", STATES)
@pytest.mark.parametrize("kind", KINDS)
def test_operation(kind, name):
    from_handler = [[f"handling({text!r})" for text in steps] for steps in uses(kind)]
    check(kind, name, [*uses(kind), *from_handler, ["a = None; del g"], ["handling('del g')"]])


@pytest.mark.parametrize("name", ARGUMENT_STATES)
@pytest.mark.parametrize("kind", KINDS)
def test_arguments_of_throw(kind, name):
    as_errors = ["warnings.simplefilter('error')", *uses(kind)[-1]]
    odd = uses(kind, ODDLY_THROWN)
    if "native" in name:  # which repeats the DeprecationWarning when it is given invalid arguments
        odd = [["warnings.simplefilter('ignore')", *steps] for steps in odd]
    check(kind, name, [*odd, *[[f"handling({t!r})" for t in steps] for steps in odd], as_errors])


@pytest.mark.parametrize("name", [*ARGUMENT_STATES, "will return", "will yield again"])
def test_coroutine_wrapper(name):
    check("coroutine", name, [["w = g.__await__()", text] for text in operations("w")])


@pytest.mark.parametrize("name", [name for name in STATES if "(" not in name or "'raise'" in name])
@pytest.mark.parametrize("made", ["g.asend(None)", "g.athrow(KeyError)", "g.aclose()"])
def test_awaitable(made, name):
    """Each state of an awaitable: new, in flight or spent, according to how it has been driven."""
    histories = [[], ["next(b)"], ["b.close()"]]
    texts = [*operations("b", ["ValueError", "GeneratorExit", "StopAsyncIteration", "42"]), "del b"]
    sequences = [
        [f"b = {made}", *past, text, LOOK, "next(b)"] for past in histories for text in texts
    ]
    check("async_generator", name, sequences)


def test_operation_after_an_ignored_aclose():
    sequences = [["g.aclose().send(None)", *steps] for steps in uses("async_generator")]
    check("async_generator", "will yield again", sequences)


@pytest.mark.parametrize("name", [name for name in STATES if "(" not in name])
@pytest.mark.parametrize("kind", KINDS)
def test_driven_by_a_native_frame(kind, name):
    sequences = [
        [f"outer = native['{kind}_user'](g)", "outer.send(None)", text, "outer.send(None)"]
        for text in [*operations("outer", THROWN[:-1]), "del outer"]
    ]
    if kind == "coroutine" and STATES[name][1]:  # the host cannot see what ours is awaiting
        sequences = [["g = f()", *steps] for steps in sequences]
    check(kind, name, sequences)


@pytest.mark.parametrize("where", ["act()", "FROM(having(**ACTING))"])
@pytest.mark.parametrize("kind", KINDS)
def test_operation_while_executing(kind, where):
    source = define(kind, f"{where}; YIELD(1)") + (
        "def act(*_): [step(text) for text in [*texts, 'state(g)']]\n"
        "ACTING = dict(__iter__=lambda self: self, __next__=act, throw=act, close=act)"
    )
    endings = ["g.throw(KeyError)", "g.close()"]
    if kind == "async_generator":
        endings = ["a.throw(KeyError)", "a.close()"]
    inner = [*uses(kind), *[[text] for text in operations("a")]]
    sequences = [[f"texts = {texts}; a = g = f()", advance(kind), *endings] for texts in inner]
    assert_same(source, *sequences)
