"""Kind x state x operation, for the three kinds and for the objects that drive them."""

import pytest

import objects
from tests.mirror.differential.harness import assert_same, observe
from tests.mirror.differential.kinds import (
    KINDS,
    ODDLY_THROWN,
    THROWN,
    advance,
    awaitables,
    define,
    operations,
)


def reacting(reaction, suspension="yield 1"):
    return f"""
        local = Noisy()
        try:
            log(({suspension}), sys.exception())
        except BaseException as error:
            log(error)
            {reaction}
        yield 2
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
    "suspended outside any try": ("local = Noisy(); log((yield 1)); return 1, 2", 1),
    "will re-raise": (reacting("raise"), 1),
    "will yield again": (reacting("pass"), 1),
    "will await": (reacting("yield from child()"), 1),
    "will await, then end": (reacting("yield from iter([1]); raise"), 1),
    "will return": (reacting("return 'result'"), 1),
    "will fail": (reacting("raise OSError"), 1),
    "will raise StopIteration": (reacting("raise StopIteration(1)"), 1),
    "will raise StopAsyncIteration": (reacting("raise StopAsyncIteration"), 1),
    "handling an error": ("try: fail()\nexcept OSError: yield 1; raise", 1),
    "returned": ("return 'result'", 1),
    "failed": ("fail()", 1),
    "delegating outside any try": ("log((yield from child('fail')))", 1),
    **{f"delegating to {it}": (reacting("raise", f"yield from {it}"), 1) for it in DELEGATES},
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
AWAITABLE_STATES = [name for name in STATES if "(" not in name or "'raise'" in name]
AWAITABLES = ["g.asend(None)", "g.athrow(KeyError)", "g.aclose()"]
HISTORIES = [[], ["next(b)"], ["b.close()"]]

LOOK = "state(g)"


def reach(kind, body, advances):
    """The source and the steps that put `g` in a state."""
    return define(kind, body), ["a = None; g = f()", *[advance(kind)] * advances, LOOK]


def check(kind, state, sequences):
    """From a state, try each sequence, and then see how the object carries on."""
    source, before = reach(kind, *state)
    after = [LOOK, advance(kind), advance(kind), LOOK]
    assert_same(source, *[[*before, *steps, *after] for steps in sequences])


def seen_on_the_mirror(kind, state, steps, expression):
    """The name of a state, which only the mirror's objects show."""
    source, before = reach(kind, *state)
    log = observe(source, [*before, *steps, f"{expression}.name"], mirrored=True)
    return log[log.index(f">>> {expression}.name") + 1].strip("'")


def uses(kind, thrown=THROWN):
    """Every operation on `g`, each as a sequence of steps."""
    if kind == "async_generator":
        return [[f"b = {made}", "b.send(None)", "next(b)"] for made in awaitables(thrown)]
    return [[text] for text in operations("g", thrown)]


@pytest.mark.parametrize("name", STATES)
@pytest.mark.parametrize("kind", KINDS)
def test_operation(kind, name):
    from_handler = [[f"handling({text!r})" for text in steps] for steps in uses(kind)]
    check(
        kind, STATES[name], [*uses(kind), *from_handler, ["a = None; del g"], ["handling('del g')"]]
    )


@pytest.mark.parametrize("kind", KINDS)
def test_the_table_has_every_state_at_rest(kind):
    """FRAME_EXECUTING has its own test, and FRAME_COMPLETED never outlasts gen_close."""
    seen = {seen_on_the_mirror(kind, state, [], "g.gi_frame_state") for state in STATES.values()}
    at_rest = {*objects.FrameState.__members__} - {"FRAME_EXECUTING", "FRAME_COMPLETED"}
    never = {"FRAME_SUSPENDED"} if kind == "coroutine" else set()  # it suspends only to delegate
    assert seen == at_rest - never


@pytest.mark.parametrize("reaction", ["raise", "yield", "fail", "return"])
@pytest.mark.parametrize("child", ["async_child", "native['async_child']"])
@pytest.mark.parametrize("kind", KINDS[1:])
def test_operation_while_awaiting_a_coroutine(kind, child, reaction):
    state = reacting("raise", f"await {child}({reaction!r})"), 1
    in_flight = [[text] for text in operations("a")] if kind == "async_generator" else []
    check(kind, state, [*uses(kind), *in_flight, ["a = None; del g"]])


@pytest.mark.parametrize("reaction", ["raise", "yield", "fail", "return"])
def test_aclose_throws_into_a_delegate_instead_of_closing_it(reaction):
    """Only a refused throw() leaves an async generator awaiting with no awaitable in flight."""
    state = reacting("raise", f"await async_child({reaction!r})"), 1
    check("async_generator", state, [["a.throw()", *steps] for steps in uses("async_generator")])


@pytest.mark.parametrize("name", ARGUMENT_STATES)
@pytest.mark.parametrize("kind", KINDS)
def test_arguments_of_throw(kind, name):
    as_errors = ["warnings.simplefilter('error')", *uses(kind)[-1]]
    odd = uses(kind, ODDLY_THROWN)
    if "native" in name:  # which repeats the DeprecationWarning when it is given invalid arguments
        odd = [["warnings.simplefilter('ignore')", *steps] for steps in odd]
    check(
        kind,
        STATES[name],
        [*odd, *[[f"handling({t!r})" for t in steps] for steps in odd], as_errors],
    )


@pytest.mark.parametrize("name", [*ARGUMENT_STATES, "will return", "will yield again"])
def test_coroutine_wrapper(name):
    check("coroutine", STATES[name], [["w = g.__await__()", text] for text in operations("w")])


@pytest.mark.parametrize("name", AWAITABLE_STATES)
@pytest.mark.parametrize("made", AWAITABLES)
def test_awaitable(made, name):
    """Each state of an awaitable: new, in flight or spent, according to how it has been driven."""
    texts = [*operations("b", ["ValueError", "GeneratorExit", "StopAsyncIteration", "42"]), "del b"]
    sequences = [
        [f"b = {made}", *past, text, LOOK, "next(b)"] for past in HISTORIES for text in texts
    ]
    check("async_generator", STATES[name], sequences)


@pytest.mark.parametrize("made", AWAITABLES)
def test_the_table_has_every_state_of_an_awaitable(made):
    field = "b.ags_state" if "asend" in made else "b.agt_state"
    seen = {
        seen_on_the_mirror("async_generator", STATES[name], [f"b = {made}", *past], field)
        for name in AWAITABLE_STATES
        for past in HISTORIES
    }
    assert seen == {*objects.AwaitableState.__members__}


def test_operation_after_an_ignored_aclose():
    sequences = [["g.aclose().send(None)", *steps] for steps in uses("async_generator")]
    check("async_generator", STATES["will yield again"], sequences)


@pytest.mark.parametrize("name", [name for name in STATES if "(" not in name])
@pytest.mark.parametrize("kind", KINDS)
def test_driven_by_a_native_frame(kind, name):
    sequences = [
        [f"outer = native['{kind}_user'](g)", "outer.send(None)", text, "outer.send(None)"]
        for text in [*operations("outer", THROWN[:-1]), "del outer"]
    ]
    if kind == "coroutine" and STATES[name][1]:  # the host cannot see what ours is awaiting
        sequences = [["g = f()", *steps] for steps in sequences]
    check(kind, STATES[name], sequences)


@pytest.mark.parametrize("where", ["act()", "yield from having(**ACTING)"])
@pytest.mark.parametrize("kind", KINDS)
def test_operation_while_executing(kind, where):
    source = define(kind, f"{where}; yield 1") + (
        "def act(*_): [step(text) for text in [*texts, 'state(g)']]\n"
        "ACTING = dict(__iter__=lambda self: self, __next__=act, throw=act, close=act)"
    )
    endings = ["g.throw(KeyError)", "g.close()"]
    if kind == "async_generator":
        endings = ["a.throw(KeyError)", "a.close()"]
    inner = [*uses(kind), *[[text] for text in operations("a")]]
    sequences = [[f"texts = {texts}; a = g = f()", advance(kind), *endings] for texts in inner]
    assert_same(source, *sequences)
