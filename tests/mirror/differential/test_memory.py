"""What only a port calls: the traversals, two deallocators, and the end of an ordinary frame."""

import gc
import weakref

import pytest

import objects
import vm
from objects import async_gen, async_gen_asend, async_gen_athrow, coroutine, generator_type
from objects.frame import FRAME_OWNED_BY_THREAD, Frame
from objects.runtime import NULL, _PyThreadState_GET
from vm.ceval import _PyEval_FrameClearAndPop

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

SOURCE = """
def g():
    try: raise KeyError
    except KeyError: yield
async def c(): pass
async def a(): yield []
def advanced(gen, steps):
    for _ in range(steps): next(gen, None)
    return gen
"""
TABLES = {
    "advanced(g(), 2)": generator_type.PyGen_Type,
    "c().__await__()": coroutine._PyCoroWrapper_Type,
    "a().asend([])": async_gen_asend._PyAsyncGenASend_Type,
    "a().__anext__()": async_gen_asend._PyAsyncGenASend_Type,
    "a().athrow([])": async_gen_athrow._PyAsyncGenAThrow_Type,
    "a().aclose()": async_gen_athrow._PyAsyncGenAThrow_Type,
}
UNFINISHED = {
    "advanced(g(), 1)": generator_type.PyGen_Type,
    "c()": coroutine.PyCoro_Type,
    "a()": async_gen.PyAsyncGen_Type,
}


def visited(table, o):
    found = []
    table.tp_traverse(o, found.append)
    return found


def type_names(values):
    return [type(value).__name__ for value in values]


def both(expression):
    native = {}
    exec(SOURCE, native)
    return eval(expression, vm.RunSource(SOURCE)), eval(expression, native)


@pytest.mark.parametrize("expression", TABLES)
def test_a_traversal_visits_what_cpythons_does(expression):
    ours, native = both(expression)
    assert type_names(visited(TABLES[expression], ours)) == type_names(gc.get_referents(native))


@pytest.mark.parametrize("expression", UNFINISHED)
def test_a_traversal_of_an_unfinished_frame_misses_nothing(expression):
    ours, native = both(expression)
    found = visited(UNFINISHED[expression], ours)
    assert set(type_names(found)) >= set(type_names(gc.get_referents(native))) - {"NoneType", "int"}


def test_the_wrappers_hold_one_object_and_drop_it():
    made = vm.RunSource(SOURCE + "wrapper, agen = c().__await__(), a()")
    wrapped = objects.PyIter_Send(made["agen"], None)[1]
    assert visited(async_gen_asend._PyAsyncGenWrappedValue_Type, wrapped) == [[]]
    async_gen_asend._PyAsyncGenWrappedValue_Type.tp_dealloc(wrapped)
    assert not hasattr(wrapped, "agw_val")

    held = weakref.ref(made["wrapper"].cw_coroutine)
    coroutine._PyCoroWrapper_Type.tp_dealloc(made["wrapper"])
    assert held() is None


def test_an_ordinary_frame_drops_its_stack_function_and_code():
    freed, frame = [], Frame()
    frame.owner, frame.frame_obj = FRAME_OWNED_BY_THREAD, NULL
    frame.stack, frame.f_funcobj, frame.f_executable = [set()], set(), set()
    for name, held in enumerate((frame.stack[0], frame.f_funcobj, frame.f_executable)):
        weakref.finalize(held, freed.append, name)
    del held
    _PyEval_FrameClearAndPop(_PyThreadState_GET(), frame)
    assert freed == [0, 1, 2]
