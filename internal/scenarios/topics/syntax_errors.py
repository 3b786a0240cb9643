"""Programs that the compiler must refuse. Only the error's class is compared, not its words."""

from internal.scenarios.topic import Topic, lines

topic = Topic("syntax_errors")

# In these two tables, `...` marks the place.
NO_SUSPENDING = {
    "class_body": "class C: ...",
    "positional_annotation": "def inner(a: ...): pass",
    "positional_only_annotation": "def inner(a: ..., /): pass",
    "keyword_only_annotation": "def inner(*, a: ...): pass",
    "star_annotation": "def inner(*a: ...): pass",
    "double_star_annotation": "def inner(**a: ...): pass",
    "return_annotation": "def inner() -> ...: pass",
    "async_def_annotation": "async def inner() -> ...: pass",
    "variable_annotation": "x: ... = 1",
    "type_alias": "type T = ...",
    "type_alias_bound": "type T[U: ...] = U",
    "type_variable_default": "def inner[T = ...](): pass",
    "parameter_spec_default": "async def inner[**P = ...](): pass",
    "type_tuple_default": "class C[*Ts = ...]: pass",
    "generic_class_base": "class C[T](...): pass",
    "pattern": "match x:\n        case ...: pass",
    "assignment_target": "... = 1",
    "del_target": "del ...",
}
NO_YIELDING = {
    "list_comprehension": "[... for n in x]",
    "set_comprehension": "{... for n in x}",
    "dict_comprehension_key": "{...: n for n in x}",
    "dict_comprehension_value": "{n: ... for n in x}",
    "generator_expression": "(... for n in x)",
    "comprehension_condition": "[n for n in x if ...]",
    "comprehension_target": "[n for x[...] in x]",
    "comprehension_inner_iterable": "[n for m in x for n in ...]",
}

# The sources of each scenario, by its kind and name.
SOURCES = {
    **{
        ("gen", f"yield-{name}"): [
            "def f():\n    " + text.replace("...", spelling)
            for spelling in ("(yield)", "(yield from x)")
        ]
        for name, text in (NO_SUSPENDING | NO_YIELDING).items()
    },
    **{
        ("coro", f"await-{name}"): ["async def f():\n    " + text.replace("...", "(await x)")]
        for name, text in NO_SUSPENDING.items()
    },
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
    checks = (f"source = {source!r}\nstep(is_refused(source))" for source in sources)
    topic.add(f"refused-{name}", kind, lines(*checks))
