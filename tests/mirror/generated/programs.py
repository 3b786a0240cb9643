"""Strategies for random programs, and for random things to do to them."""

from itertools import batched
from textwrap import indent

from hypothesis import strategies as st

from tests.mirror.differential.kinds import KINDS, THROWN, advance, awaitables, define, operations

ERRORS = ["KeyError", "ValueError", "GeneratorExit", "StopIteration", "StopAsyncIteration"]
CAUGHT = [*ERRORS, "Exception", "BaseException"]
DELEGATES = [
    *[f"child({reaction!r})" for reaction in ("raise", "yield", "fail", "return")],
    *["native['child']()", "native['async_child']('yield').__await__()"],
    *["Bare()", "Full()", "Full(OSError)", "Full(StopIteration)", "iter([1])"],
]
STATEMENTS = [
    *["yield 1", "x = yield x", "log([x, (yield 2), sys.exception()])", "yield 3"] * 3,
    *[f"log((yield from {delegate}))" for delegate in DELEGATES],
    *[f"raise {error}" for error in ERRORS],
    "raise ExceptionGroup('', [KeyError(), OSError(), ValueError()])",
    *["raise", "raise KeyError from sys.exception()", "fail()", "return x", "return (yield 4)"],
    *["x = Noisy()", "del x", "log(sys.exception(), stack())", "log([x for _ in 'a'], locals())"],
    *["log(inspect_frame(sys._getframe()))", "sys._getframe().f_locals['w'] = w + 1"],
    *["step('frame_of(g).clear()')", "step('kept = frame_of(g)')"],
    *["step('state(g)')", "step('ADVANCE')", "step('g.close()')", "step('g.aclose().send(None)')"],
]
# Only `w` is written to, and only with ints: see `overwritten_variable` in docs/differences.md.
FRAME_USES = [
    *["kept = frame_of(g)", "inspect_frame(kept)", "inspect_frame(frame_of(g))", "kept = None"],
    *["kept.f_locals['w'] = 5", "kept.f_locals['new'] = Noisy('new')", "kept.clear()"],
]
WRAPPERS = [
    "handling({})",
    "traced({})",
    "traced({}, 'setprofile')",
    "monitored({})",
    "monitored({}, 'INSTRUCTION')",
    "monitored({}, 'INSTRUCTION', 'LINE', 'BRANCH_LEFT')",
    *["step({})"] * 4,
]
MANAGERS = ["Manager()", "Manager(swallow=True)", "Manager(error=OSError)"]
TRY = [
    *[f"try:\n{{}}\nexcept {caught}:\n{{}}" for caught in CAUGHT],
    *["try:\n{}\nfinally:\n{}"] * 4,
    "try:\n{}\nexcept BaseException as error:\n    log(error)\n{}",
    "try:\n{}\nexcept* KeyError:\n    log((yield 5), sys.exception())\nexcept* OSError:\n    raise",
    "try:\n{}\nexcept Exception:\n{}\nelse:\n{}\nfinally:\n{}",
]
COMPOUNDS = [*TRY, *[f"with {manager}:\n{{}}" for manager in MANAGERS], "if x:\n{}\nelse:\n{}"]
LOOPS = ["for i in range(2):\n{}", "for i in child():\n{}\nelse:\n{}"]

# How a function of the first kind can use `inner`, of the second.
USES = {
    ("generator", "generator"): ["log((yield from inner()))", "for i in inner():\n{}"],
    ("generator", "coroutine"): ["log((yield from inner().__await__()))"],
    ("generator", "async_generator"): ["log((yield from inner().asend(None)))"],
    ("async", "generator"): ["log((yield from inner()))", "for i in inner():\n{}"],
    ("async", "coroutine"): ["log(await inner())"],
    ("async", "async_generator"): [
        "async for i in inner():\n{}",
        "it = inner(); log(await anext(it)); await it.aclose()",
        "it = inner(); log(await anext(it)); log(await it.athrow(KeyError))",
    ],
}
ASYNC_ONLY = [
    *["log(await pause())", "log(await async_child())", "async for i in ticks():\n{}"],
    *["log(await native['async_child']('return'))", "async for i in native['ticks']():\n{}"],
    *[f"async with {manager}:\n{{}}" for manager in MANAGERS],
]


def _block(draw, extra, depth, in_loop=False):
    """One to three statements. In a template, each `{}` is a nested block."""
    templates = [*STATEMENTS, *extra, *["break", "continue"] * 2 * in_loop]
    simple = [template for template in templates if "{}" not in template]
    compound = [*COMPOUNDS, *LOOPS, *[template for template in extra if "{}" in template]]
    lines = []
    for _ in range(draw(st.integers(1, 3 if depth > 1 else 2))):
        template = draw(st.sampled_from(compound if depth and draw(st.booleans()) else simple))
        loops = template.startswith(("for", "async for"))
        blocks = [
            indent(_block(draw, extra, depth - 1, in_loop or (loops and not place)), "    ")
            for place in range(template.count("{}"))
        ]
        lines.append(template.format(*blocks))
    return "\n".join(lines)


@st.composite
def sources(draw, kind):
    """Up to three functions. Each may use the one before it, and the last, `f`, is of that kind."""
    kinds = [*draw(st.lists(st.sampled_from(KINDS), max_size=2)), kind]
    source = ""
    for level, own in enumerate(kinds):
        is_async = own != "generator"
        uses = USES["async" if is_async else own, kinds[level - 1]] if level else []
        extra = [use.replace("inner", f"f{level - 1}") for use in uses] * (12 // (len(uses) or 1))
        body = _block(
            draw, extra + ASYNC_ONLY * is_async, depth=3 if level == len(kinds) - 1 else 2
        )
        source += define(own, body.replace("ADVANCE", advance(kind)), f"f{level}(x=0, w=0)")
    return f"{source}f = f{level}\n"


def sequences(kind):
    """Steps that make `g` and then use it."""
    uses = operations("g")
    if kind == "coroutine":
        uses = [*uses, *operations("g.__await__()", THROWN[:1])]
    if kind == "async_generator":
        made = [f"{name} = {it}" for name in "ab" for it in awaitables()]
        uses = [*made, *[f"{it}; log({it[0]}.send(None))" for it in made]]
        uses += [*operations("a"), *operations("b"), *["next(a)", "next(b)"] * 5]
        uses += ["sys.set_asyncgen_hooks(log, log)"] * 2
    others = ["state(g)", "state(g)", "a = b = None; g = f()", *FRAME_USES]
    choices = [*[advance(kind)] * len(uses), *uses, *others]
    choices += [wrapper.format(repr(text)) for text in choices for wrapper in WRAPPERS]

    def steps(data):
        numbers = map(int.from_bytes, batched(data, 2, strict=False))
        chosen = [choices[number % len(choices)] for number in numbers]
        return [
            "g = f(); a = b = None; kept = frame_of(g)"
            if data[0] % 2
            else "g = f(); a = b = kept = None",
            *chosen,
            "state(g)",
        ]

    # One draw for a whole sequence: a draw for each step would take longer than running it.
    return st.binary(min_size=8, max_size=24).map(steps)
