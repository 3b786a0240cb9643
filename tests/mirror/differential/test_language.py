"""The whole language, errors included, inside frames that suspend."""

import pytest

from tests.mirror.differential.harness import assert_same, difference, skip_if_unhidden
from tests.mirror.differential.kinds import KINDS, define
from tests.mirror.differential.language import PROGRAMS

RUNS = [["g = f()", f"drive(g, throw_at={at})"] for at in (None, 1, 2, 3, 4)]
RUNS += [["g = f()", "drive(g, drop_at=1)"]]


@pytest.mark.parametrize("title", PROGRAMS)
def test_language(title):
    """Each body runs to its end, and again with an error thrown in at each early suspension."""
    skip_if_unhidden(PROGRAMS[title], RUNS)
    found = [
        next(filter(None, [difference(s, steps) for steps in RUNS]), "") for s in PROGRAMS[title]
    ]
    assert not any(found), "\n\n".join(filter(None, found))


def many(template, count=300):
    return "".join([template.format(n=n) for n in range(count)])


NAMES = many("v{n}, ")
STORES = many("v{n} = {n}.5; ")
HUGE = {
    "variables and constants": f"{STORES} (yield v299); del v299; v299",
    "cells": f"{STORES} (yield 1); log(list(({NAMES}) for _ in 'a')); del v299; v299",
    "names": f"o = having(); {many('o.a{n} = {n}; ')} (yield o.a299); o.a299.bit_length(); unknown",
    "unpacking": f"{NAMES} = range(300); yield v299; a, *b, {NAMES} = range(303); log(b)",
    "a call": f"log({many('{n}.5, ')} (yield 1))",
    "jumps": f"for i in 0, 1, 2:\n try:\n  if i: {many('i += 0; ')} (yield i)\n except: yield i",
    "a jump of three bytes": f"if not log: {many('log.a.b.c.d; ', 1700)}\nYIELD(1); fail()",
}


@pytest.mark.parametrize("name", HUGE)
@pytest.mark.parametrize("kind", KINDS[:2])
def test_extended_arguments(kind, name):
    assert_same(define(kind, HUGE[name]), *RUNS[:2])


@pytest.mark.parametrize("kind", KINDS)
def test_binding_arguments(kind):
    header = "f(a, b=2, /, c=3, *args, d, e=5, **keywords)"
    source = define(kind, "keep = lambda: (a, args, e); yield keep()", header)
    calls = ["f(1, d=4)", "f(1, 2, 3, 4, d=5, a=6)", "f()", "f(1, 2, 3, c=3, d=4)"]
    assert_same(source, *[[f"g = {call}", "state(g)", "drive(g)"] for call in calls])
