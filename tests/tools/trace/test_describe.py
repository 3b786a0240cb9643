"""Values are described briefly, the same way in every run, and without running their code."""

from types import CellType

import pytest

from internal.recorder.describe import describe


def refuse(*args):
    raise AssertionError("the guest's code ran")


METHODS = "repr", "str", "format", "getattribute", "eq", "hash", "bool", "len", "iter"
HOSTILE = {f"__{method}__": refuse for method in METHODS}
Meta = type("Meta", (type,), HOSTILE)


def native():
    yield


def cycle():
    items = []
    items.append(items)
    return items


CASES = {
    "None": None,
    "-1.5": -1.5,
    "<int of 33220 bits>": 10**10_000,
    f"'{'a' * 60}'...": "a" * 1000,
    "(b'a',)": (b"a",),
    "[0, 1, 2, 3, 4, 5, ...]": list(range(100)),
    "[[[...]]]": cycle(),
    "{'a': {1: {...}}}": {"a": {1: {2: 3}}},
    "{'a', 'b', 'c'}": set("cba"),
    "<frozenset of 100>": frozenset(range(100)),
    "range(0, 9, 3)": range(0, 9, 3),
    "KeyError('k')": KeyError("k"),
    "<class KeyError>": KeyError,
    "<function len>": len,
    "<module pytest>": pytest,
    "<cell NULL>": CellType(),
    "<native generator native>": native(),
    "<object object>": object(),
}


@pytest.mark.parametrize("expected", CASES)
def test_description(expected):
    assert describe(CASES[expected], refuse) == expected


@pytest.mark.parametrize("base", [object, int, str, list, dict, tuple, set])
def test_no_method_of_a_class_or_its_metaclass_runs(base):
    cls = Meta("Sly", (base,), HOSTILE)
    assert describe([cls(), cls], refuse) == "[<Sly object>, <class Sly>]"


def test_an_exception_is_read_beneath_its_overrides():
    cls = Meta("Sly", (Exception,), HOSTILE | {"args": property(refuse)})
    assert describe(cls(1), refuse) == "Sly(1)"
