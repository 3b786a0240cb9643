"""A generator has one real frame object, which stays sound whatever happens around it."""

import gc
import sys
import traceback
import types

import greenlet
import pytest

import objects
import vm
from tests.support.commands import genmirror_run, python

SOURCE = """
import sys
def caller():
    return sys._getframe(1)
def g(x):
    try:
        raise KeyError
    except KeyError as error:
        yield sys._getframe(), caller(), error.__traceback__.tb_frame
    yield x
    x = "last"
"""


def test_every_way_to_the_frame_gives_the_same_live_object():
    gen = vm.RunSource(SOURCE)["g"]("first")
    frame = gen.gi_frame
    assert type(frame) is types.FrameType
    assert [found is frame for found in next(gen)] == [True] * 3
    assert (frame.f_code, frame.f_generator, frame.f_back) == (gen.gi_code, gen, None)
    frame.f_locals["x"] = "written"
    assert list(gen) == ["written"]
    assert (dict(frame.f_locals), frame.f_generator) == ({"x": "last"}, None)
    frame.clear()
    assert dict(frame.f_locals) == {}


def same_as_python(program):
    expected = python("-X", "dev", "-c", program)
    assert expected.status == 0 and expected.stdout
    assert genmirror_run("-c", program, env={"PYTHONDEVMODE": "1"}) == expected


def test_a_comprehension_swaps_a_closures_cell():
    same_as_python("""
        import sys
        def g(x):
            keep = lambda: x
            seen = lambda: sys._getframe(1).f_locals["x"]
            yield [(seen(), (lambda: x)()) for x in "ab"], [seen() for x in "cd"], seen()
            yield x, keep()
        gen = g("outer")
        print(next(gen))
        gen.gi_frame.f_locals["x"] = "written"
        print(next(gen))
    """)


def test_a_frame_object_outlives_a_generator_that_was_never_finalized():
    """Its finalizer has run once already, so nothing tells the mirror that it has gone."""
    same_as_python("""
        import gc, sys
        kept = []
        sys.set_asyncgen_hooks(finalizer=kept.append)
        async def g(x):
            yield
        gen = g([1])
        next(gen.asend(None), None)
        frame = gen.ag_frame
        del gen
        print(frame.f_generator is kept[0])
        kept.clear()
        gc.collect()
        print(frame.f_generator, frame.f_locals, frame.f_code.co_name, frame.f_lineno)
        frame.clear()
        print(frame.f_locals)
    """)


def test_greenlets_park_inside_generators_while_the_collector_runs():
    @vm.Mirror
    def leaf(name):
        for _ in range(3):
            try:
                raise KeyError(name)
            except KeyError:
                main.switch()
                yield sys.exception().args[0], [f.name for f in traceback.extract_stack()[-2:]]

    @vm.Mirror
    def chain(name):
        yield from leaf(name)

    main, results = greenlet.getcurrent(), []
    workers = [greenlet.greenlet(lambda n=n: results.extend(chain(n))) for n in range(3)]
    while workers := [worker for worker in workers if not worker.dead]:
        for worker in workers:
            worker.switch()
            gc.collect(1)
        if not results:
            assert workers[0].gr_frame.f_code is leaf.__code__
    assert results == [(n, ["chain", "leaf"]) for _ in range(3) for n in range(3)]


TYPES = [objects.generator_type.PyGen_Type, objects.async_gen.PyAsyncGen_Type]
TYPES += [objects.coroutine.PyCoro_Type, objects.coroutine._PyCoroWrapper_Type]
TYPES += [objects.async_gen_asend._PyAsyncGenASend_Type]
TYPES += [objects.async_gen_athrow._PyAsyncGenAThrow_Type]
TYPES += [objects.async_gen_asend._PyAsyncGenWrappedValue_Type]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("type_object", TYPES, ids=lambda type_object: type_object.tp_name)
def test_the_collector_follows_each_field_that_traverse_names(type_object):
    source = "async def c(): pass\nasync def a(): yield []\n"
    source += "g, c, a, used = (n for n in ''), c(), a(), a()"
    made = vm.RunSource(source)
    coroutine, agen = made["c"], made["a"]
    wrapped = objects.PyIter_Send(made["used"], None)[1]
    samples = made["g"], coroutine, agen, coroutine.__await__(), agen.asend([]), agen.athrow([])
    (sample,) = [o for o in (*samples, wrapped) if type(o).__name__ == type_object.tp_name]
    edges = set(map(id, gc.get_referents(sample)))
    for inner in filter(
        None, (getattr(sample, name, None) for name in ("gi_iframe", "gi_exc_state"))
    ):
        edges |= set(map(id, gc.get_referents(inner, *gc.get_referents(inner))))
    visited = []
    type_object.tp_traverse(sample, lambda o: visited.append(id(o)))
    assert visited and set(visited) <= edges
    del made, coroutine, agen, samples, sample
    gc.collect(1)
