"""Programs that the compiler must refuse. Only the error's class is compared, not its words."""

from collections import defaultdict

from internal.scenarios.topic import Topic

topic = Topic("syntax_errors")


def no_suspending(e):
    """The expression `e`, in each place where it may not suspend."""
    return {
        "class_body": f"class C: {e}",
        "positional_annotation": f"def inner(a: {e}): pass",
        "positional_only_annotation": f"def inner(a: {e}, /): pass",
        "keyword_only_annotation": f"def inner(*, a: {e}): pass",
        "star_annotation": f"def inner(*a: {e}): pass",
        "double_star_annotation": f"def inner(**a: {e}): pass",
        "return_annotation": f"def inner() -> {e}: pass",
        "async_def_annotation": f"async def inner() -> {e}: pass",
        "variable_annotation": f"x: {e} = 1",
        "type_alias": f"type T = {e}",
        "type_alias_bound": f"type T[U: {e}] = U",
        "type_variable_default": f"def inner[T = {e}](): pass",
        "parameter_spec_default": f"async def inner[**P = {e}](): pass",
        "type_tuple_default": f"class C[*Ts = {e}]: pass",
        "generic_class_base": f"class C[T]({e}): pass",
        "pattern": f"match x:\n        case {e}: pass",
        "assignment_target": f"{e} = 1",
        "del_target": f"del {e}",
    }


def no_yielding(e):
    """The expression `e`, in each place where it may not yield, though it may await."""
    return {
        "list_comprehension": f"[{e} for n in x]",
        "set_comprehension": f"{{{e} for n in x}}",
        "dict_comprehension_key": f"{{{e}: n for n in x}}",
        "dict_comprehension_value": f"{{n: {e} for n in x}}",
        "generator_expression": f"({e} for n in x)",
        "comprehension_condition": f"[n for n in x if {e}]",
        "comprehension_target": f"[n for x[{e}] in x]",
        "comprehension_inner_iterable": f"[n for m in x for n in {e}]",
    }


# The sources of each scenario, by its kind and name.
SOURCES = defaultdict(list)
for e in ("(yield)", "(yield from x)"):
    for name, statement in (no_suspending(e) | no_yielding(e)).items():
        SOURCES["gen", f"yield-{name}"].append(f"def f():\n    {statement}")
for name, statement in no_suspending("(await x)").items():
    SOURCES["coro", f"await-{name}"].append(f"async def f():\n    {statement}")
SOURCES |= {
    ("gen", "yield-module"): ["yield", "yield from x"],
    ("gen", "yield-without_brackets"): ["def f(): g(yield)", "def f(): return yield"],
    ("gen", "yield-lone_star"): ["def f(): yield *x"],
    ("gen", "yield_from-tuple"): ["def f(): yield from x, y"],
    ("gen", "expression-beside_an_argument"): ["f(n for n in x, 1)", "class C(n for n in x): pass"],
    ("gen", "expression-rebinds_its_variable"): ["((n := 1) for n in x)"],
    ("gen", "expression-binds_in_its_iterable"): ["(n for n in (m := x))"],
    ("gen", "expression-binds_in_a_class"): ["class C: ((m := n) for n in x)"],
    ("coro", "await-module"): ["await x"],
    ("coro", "await-plain_function"): ["def f(): await x", "def f(): [await n for n in x]"],
    ("coro", "await-lambda"): ["async def f(): lambda: await x"],
    ("coro", "await-await"): ["async def f(): await await x"],
    ("coro", "async_for-plain_function"): ["def f():\n    async for n in x: pass"],
    ("coro", "async_with-plain_function"): ["def f():\n    async with x: pass"],
    ("coro", "async_comprehension-plain_function"): ["def f(): [n async for n in x]"],
    ("coro", "yield_from-async_def"): [
        "async def f(): yield from x",
        "async def f(): await (yield from x)",
        "async def f(): yield from (await x)",
    ],
    ("agen", "return-value"): [
        "async def f():\n    yield\n    return 1",
        "async def f():\n    return None\n    yield",
    ],
}

for (kind, name), sources in SOURCES.items():
    checks = (f"source = {source!r}\nstep(lambda: is_refused(source))" for source in sources)
    topic.add(f"refused-{name}", kind, "\n".join(checks))
