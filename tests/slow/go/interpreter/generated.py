"""Random generators under random operations, with all that they can observe printed.

Each value logs when it is freed, so the output has the moment of every last decref. It stops
before the cycles are collected at exit, since Python does not say in what order that happens.
"""

from pathlib import Path
from random import Random
from textwrap import indent

from tests.mirror.differential.kinds import KINDS, awaitables, define, operations
from tests.support.commands import ROOT

SHARED = Path(__file__).with_name("prelude.py"), ROOT / "tests/support/cast.py"
CAST = "\n".join(path.read_text(encoding="utf-8") for path in SHARED)

ERRORS = ["KeyError", "GeneratorExit", "StopIteration", "StopAsyncIteration"]
THROWN = [
    *ERRORS,
    *[f"{error}(Noisy())" for error in ERRORS],
    *["caught(KeyError(Noisy()))", "KeyError, Noisy()", "KeyError, (Noisy(), 2)", "Broken"],
    *["", "Noisy()", "KeyError(), Noisy()", "KeyError, None, Noisy()", "sys.exception()"],
    "KeyError, Noisy(), caught(OSError).__traceback__",
]
DELEGATES = [
    *[f"child({reaction!r})" for reaction in ("raise", "yield", "fail", "return")],
    *["async_child('yield').__await__()", "ticks().asend(None)", "iter([Noisy()])", "Bare()"],
    *["Full()", "Full(OSError)", "Full(StopIteration)", "Trapped()", "Noisy()"],
]
STATEMENTS = [
    *["(yield Noisy())", "x = (yield x)", "log([Noisy(), (yield 2), sys.exception()])"] * 5,
    *[f"log((yield from {delegate}))" for delegate in DELEGATES],
    *[f"raise {error}(Noisy())" for error in ERRORS],
    *["raise", "raise KeyError from sys.exception()", "fail()", "return x", "return Noisy()"],
    *["x = Noisy()", "y = Noisy()", "del x", "log(sys.exception(), stack())", "log(locals())"],
    *["log(inspect_frame(sys._getframe()))", "log((lambda: y)())", "log(sum(1 for _ in 'ab'))"],
    *["step(lambda: state(g))", "step(lambda: g.close())", "step(lambda: g.send(None))"],
    *["step(lambda: g.aclose().send(None))", "step(lambda: frame_of(g).clear())"],
]
MANAGERS = ["Manager()", "Manager(swallow=True)", "Manager(error=OSError)"]
COMPOUNDS = [
    *[f"try:\n{{}}\nexcept {caught}:\n{{}}" for caught in [*ERRORS, "Exception", "BaseException"]],
    *["try:\n{}\nfinally:\n{}"] * 4,
    "try:\n{}\nexcept BaseException as error:\n    log(error)\n{}",
    "try:\n{}\nexcept Exception:\n{}\nelse:\n{}\nfinally:\n{}",
    *[f"with {manager}:\n{{}}" for manager in MANAGERS],
    *["if x:\n{}\nelse:\n{}", "for i in range(2):\n{}", "for i in child():\n{}\nelse:\n{}"],
]
ASYNC_ONLY = [
    *["log(await pause())", "log(await async_child())", "async for i in ticks():\n{}"],
    *[f"async with {manager}:\n{{}}" for manager in MANAGERS],
]
# How a function can use the one before it, by that one's kind. The first use needs no `async`.
USES = {
    "generator": ["log((yield from inner()))", "for i in inner():\n{}"],
    "coroutine": ["log((yield from inner().__await__()))", "log(await inner())"],
    "async_generator": [
        "log((yield from inner().asend(None)))",
        "async for i in inner():\n{}",
        "it = inner(); log(await anext(it, Noisy())); await it.aclose()",
        "it = inner(); log(await anext(it)); log(await it.athrow(KeyError(Noisy())))",
    ],
}
ANY_STEPS = [
    *["state(g)", "(a := None, b := None, g := f(Noisy()))", "(kept := frame_of(g))"],
    *["inspect_frame(kept)", "(kept := None)", "kept.clear()", "g.send(Noisy())"],
    "saved.append(weakref.ref(g, lambda _: log('weak reference')))",
]
ASYNC_GENERATOR_STEPS = [
    *[f"({name} := {it})" for name in "ab" for it in [*awaitables(THROWN), "g.asend(Noisy())"]],
    *[f"(a := {it}).send(None)" for it in awaitables(THROWN)],
    *operations("a", THROWN),
    *operations("b", THROWN[:2]),
    *["sys.set_asyncgen_hooks(log, log)", "sys.set_asyncgen_hooks(None, saved.append)"] * 2,
    *["sys.set_asyncgen_hooks(fail, fail)", "saved.clear()", *["a.send(Noisy())"] * 5],
]


def block(random, extra, depth, in_loop=False):
    """One to three statements. In a template, each `{}` is a nested block."""
    templates = [*STATEMENTS, *COMPOUNDS, *extra, *["break", "continue"] * 2 * in_loop]
    lines = []
    for _ in range(random.randint(1, 3 if depth > 1 else 2)):
        nests = depth > 0 and random.random() < 0.5
        template = random.choice([text for text in templates if ("{}" in text) == nests])
        loops = template.startswith(("for", "async for"))
        blocks = [
            indent(block(random, extra, depth - 1, in_loop or (loops and not place)), "    ")
            for place in range(template.count("{}"))
        ]
        lines.append(template.format(*blocks))
    return "\n".join(lines)


def functions(random, kind):
    """Up to three. Each may use the one before it, and the last, `f`, is of that kind."""
    kinds = [*random.choices(KINDS, k=random.randint(0, 2)), kind]
    source = ""
    for level, own in enumerate(kinds):
        uses = [use.replace("inner", f"f{level - 1}") for use in USES[kinds[level - 1]]] * 6
        extra = (uses if level else []) + ASYNC_ONLY
        if own == "generator":
            extra = [text for text in extra if "await " not in text and "async " not in text]
        body = block(random, extra, depth=3 if level == len(kinds) - 1 else 2)
        source += define(own, f"y = 0\n{body}", f"f{level}(x=0)")
    return f"{source}f = f{level}\n"


def steps(random, kind):
    if kind == "async_generator":
        uses = ASYNC_GENERATOR_STEPS
        advance = "(a := a if g.ag_await else g.asend(None)).send(None)"
    else:
        uses, advance = operations("g", THROWN), "g.send(None)"
    if kind == "coroutine":
        uses = [*uses, *operations("g.__await__()", THROWN[:2])]
    for _ in range(random.randint(3, 12)):
        text = random.choice(random.choice([[advance], [advance], uses, uses, ANY_STEPS]))
        if ":=" in text or random.random() < 0.7:
            yield f"try:\n    log({text})\nexcept BaseException as error:\n    log('raised', error)"
        else:
            yield f"handling(lambda: {text})"


def program(seed):
    random = Random(seed)
    kind = random.choice(KINDS)
    start = "a = b = kept = None\ng = f(Noisy())"
    ending = [
        f"log('dropping')\n{name} = None" for name in random.sample(["g", "a", "b", "kept"], 4)
    ]
    ending += "saved.clear()", "is_over = True\n"
    return "\n".join([CAST, functions(random, kind), start, *steps(random, kind), *ending])
