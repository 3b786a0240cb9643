"""Routed code that a tool rebuilds runs as CPython runs it, or raises an error that says why."""

import copy
import dis
import marshal
import pickle
from inspect import CO_COROUTINE, CO_GENERATOR, CO_ITERABLE_COROUTINE
from types import CellType, CodeType, FunctionType

import pytest

import vm  # noqa: F401  # routed code runs on it
from internal.host.bytecode import encode
from internal.host.routing import is_routed, route
from objects import PyGenObject
from tests.support.commands import genmirror_run, python

SOURCE = """
def outer(free):
    def count(limit, unused=None):
        step = 1000
        for n in range(limit):
            try:
                yield n * step, (lambda: limit)(), free, sorted(locals())
            except KeyError:
                pass
    def other(limit, unused=None):
        yield "other", free
    def plain(limit, unused=None):
        return iter([("plain", free)])
"""
COUNT, OTHER, PLAIN = [
    c for c in compile(SOURCE, "", "exec").co_consts[0].co_consts if type(c) is CodeType
]
FIELDS = (
    "argcount posonlyargcount kwonlyargcount nlocals stacksize flags code consts names varnames "
    "filename name qualname firstlineno linetable exceptiontable freevars cellvars"
).split()


def fields(code):
    return {f"co_{name}": getattr(code, f"co_{name}") for name in FIELDS}


def constructed(code, **changes):
    return CodeType(*(fields(code) | changes).values())


def swapped(items, old, new):
    return tuple([new if item == old else item for item in items])


def call(code):
    return FunctionType(code, {"short": lambda _: [7]}, None, (0,), (CellType("free"),))(2)


def outcome(code):
    made = call(code)
    first = next(made) if hasattr(made, "__next__") else made.send(None)
    frame = getattr(made, "gi_frame", None)
    shown = frame and (dict(frame.f_locals), frame.f_lineno, frame.f_code is code)
    return type(made).__name__, first, shown


MULTIPLY, ADD = [encode("BINARY_OP", dis._nb_ops.index(op)) for op in dis._nb_ops[5::-5]]

UNKNOWN = encode("YIELD_VALUE"), encode("RESERVED")
ONE_VARIABLE = {"co_argcount": 1, "co_nlocals": 1}

# These leave the number of variables and the length of the tables alone, or add to the tables.
HARMLESS = {
    "nothing": lambda c: {},
    "names": lambda c: {"co_name": "a", "co_qualname": "b", "co_filename": "c"},
    "first line": lambda c: {"co_firstlineno": 500},
    "a constant": lambda c: {"co_consts": swapped(c.co_consts, 1000, 5)},
    "one more constant": lambda c: {"co_consts": (*c.co_consts, 1)},
    "a global": lambda c: {"co_names": swapped(c.co_names, "range", "short")},
    "an opcode": lambda c: {"co_code": c.co_code.replace(MULTIPLY, ADD)},
    "a bigger stack": lambda c: {"co_stacksize": 99},
    "types.coroutine": lambda c: {"co_flags": c.co_flags | CO_ITERABLE_COROUTINE},
    "a coroutine": lambda c: {"co_flags": c.co_flags ^ (CO_GENERATOR | CO_COROUTINE)},
    "positional only": lambda c: {"co_posonlyargcount": 1},
    "a free variable": lambda c: {"co_freevars": ("renamed",)},
    "every variable": lambda c: {
        "co_varnames": tuple(map(str.upper, c.co_varnames)),
        "co_cellvars": tuple(map(str.upper, c.co_cellvars)),
    },
}
CHANGES = HARMLESS | {
    "a variable": lambda c: {"co_varnames": swapped(c.co_varnames, "step", "stride")},
    "the compiler's constants": lambda c: {"co_consts": swapped(COUNT.co_consts, 1000, 5)},
    "the compiler's names": lambda c: {"co_names": COUNT.co_names},
    "the compiler's bytecode": lambda c: {"co_code": COUNT.co_code.replace(MULTIPLY, ADD)},
    "the compiler's stack": lambda c: {"co_stacksize": COUNT.co_stacksize},
    "the compiler's flags": lambda c: {"co_flags": COUNT.co_flags},
    "the compiler's cells": lambda c: {"co_cellvars": COUNT.co_cellvars},
    "no lines": lambda c: {"co_linetable": b""},
    "no handlers": lambda c: {"co_exceptiontable": b""},
    "another generator": lambda c: fields(route(OTHER) if is_routed(c) else OTHER),
    "a generator from the compiler": lambda c: fields(OTHER),
}


@pytest.mark.parametrize("name", CHANGES)
def test_replace_gives_what_it_gives_on_cpython(name):
    native, routed = [code.replace(**CHANGES[name](code)) for code in (COUNT, route(COUNT))]
    assert outcome(routed) == outcome(native)
    made = call(routed)
    assert isinstance(made, PyGenObject)
    made.close()


@pytest.mark.parametrize("name", HARMLESS)
def test_the_constructor_gives_what_it_gives_on_cpython(name):
    native, routed = [constructed(code, **CHANGES[name](code)) for code in (COUNT, route(COUNT))]
    assert outcome(routed) == outcome(native)


@pytest.mark.parametrize(
    "change",
    [
        {"co_freevars": ("never_filled",)},
        {"co_cellvars": ("never_made",)},
        {"co_varnames": ("a",), "co_nlocals": 1, "co_argcount": 1, "co_cellvars": ()},
        {"co_argcount": 1, "co_kwonlyargcount": 1},
        {"co_consts": ("short",), "co_names": ("repr",), "co_stacksize": 4},
    ],
    ids=lambda change: next(iter(change)),
)
def test_replace_can_add_and_remove_what_the_bytecode_does_not_use(change):
    def run(code):
        closure = tuple(map(CellType, code.co_freevars))
        made = FunctionType(code, {}, None, (1, 2)[: code.co_argcount], closure, {"b": 3})()
        return next(made), dict(made.gi_frame.f_locals)

    code = (lambda a, b: (yield str("constant"))).__code__  # noqa: UP018
    assert run(route(code).replace(**change)) == run(code.replace(**change))


def test_replacing_again_and_again_adds_nothing():
    routed = route(COUNT)
    assert fields(copy.replace(routed.replace().replace())) == fields(routed)


def test_a_generator_can_become_a_plain_function():
    assert outcome(route(COUNT).replace(**fields(PLAIN))) == outcome(PLAIN)


def test_a_plain_function_can_claim_to_be_a_coroutine():
    claiming = PLAIN.replace(co_flags=PLAIN.co_flags | CO_COROUTINE)
    assert outcome(route(claiming)) == outcome(claiming)


def test_code_that_has_been_serialized_can_be_rebuilt():
    loaded = marshal.loads(marshal.dumps(route(COUNT)))
    pickled = constructed(loaded, co_consts=(*loaded.co_consts[:-3], *pickled_tail(route(COUNT))))
    for code in loaded, pickled, loaded.replace(co_name="count"):
        assert outcome(code) == outcome(COUNT)


def pickled_tail(code):
    return pickle.loads(pickle.dumps(code.co_consts[-3:]))


@pytest.mark.parametrize("field", ["co_consts", "co_names"])
def test_a_change_that_would_have_no_effect_is_refused(field):
    routed = route(COUNT)
    with pytest.raises(ValueError, match=f"count: only the items that genmirror added to {field}"):
        routed.replace(**{field: (*getattr(routed, field)[:-1], "last")})


@pytest.mark.parametrize(
    "change, cause",
    [
        (lambda c: {"co_varnames": ("a", "b"), "co_nlocals": 2}, "its variables have changed"),
        (lambda c: {"co_consts": c.co_consts[:-3]}, "it has lost constants"),
        (lambda c: {"co_consts": c.co_consts[:-1]}, "it has lost constants"),
        (lambda c: {"co_names": ()}, "it has lost names"),
        (lambda c: {"co_names": c.co_names[:-1]}, "it has lost names"),
        (lambda c: {"co_cellvars": (), "co_varnames": ("a",), **ONE_VARIABLE}, "it has lost var"),
        (lambda c: {"co_stacksize": 2}, "its co_stacksize is too small"),
        (lambda c: {"co_cellvars": ()}, "its variables have changed"),
        (lambda c: {"co_consts": (*c.co_consts[:-1], 5)}, "a constant or a name that genmirror"),
        (lambda c: {"co_names": (*c.co_names[:-1], "a")}, "a constant or a name that genmirror"),
        (lambda c: {"co_code": c.co_code.replace(*UNKNOWN, 1)}, "the VM has no handler"),
        (lambda c: {"co_linetable": b""}, "its co_linetable is too short"),
        (lambda c: {"co_flags": c.co_flags & ~CO_GENERATOR}, "its flags no longer say"),
    ],
)
def test_what_the_constructor_breaks_is_named(change, cause):
    routed = route((lambda limit, unused: (yield)).__code__)
    with pytest.raises(ValueError, match=f"cannot run the rebuilt code of .*: {cause}"):
        FunctionType(constructed(routed, **change(routed)), {})(1, 2)


def test_the_constructor_still_works_in_a_subinterpreter():
    program = f"""if True:
        from concurrent import interpreters
        (n for n in "")
        interpreters.create().exec('''if True:
            code = compile("print('ran')", "", "exec")
            exec(type(code)(*[getattr(code, "co_" + name) for name in {FIELDS}]))
        ''')
    """
    assert genmirror_run("-c", program) == python("-c", program) == (0, "ran\n", "")


def test_a_running_generator_keeps_its_code_when_the_function_gets_another():
    function = FunctionType(route(COUNT), {}, None, (0,), (CellType("free"),))
    running = function(2)
    function.__code__ = route(OTHER)
    assert (next(running)[0], next(function(2))[0]) == (0, "other")


@pytest.mark.parametrize("prepare", [route, lambda code: code], ids=["mirror", "cpython"])
def test_a_call_keeps_its_code_when_that_is_swapped_while_its_arguments_are_bound(prepare):
    class Swapping(str):
        __hash__ = str.__hash__

        def __eq__(self, other):
            function.__code__ = prepare((lambda name: (yield "new")).__code__)
            return True

    function = FunctionType(prepare((lambda name: (yield "old")).__code__), {})
    assert [next(function(**{key: 0})) for key in (Swapping("name"), "name")] == ["old", "new"]
