"""The tricks that make a class behave as a type written in C."""

import collections
import copy
import gc
import sys
import types
import weakref

import pytest

import vm
from internal.host import natives
from internal.host.disguise import awaitable_as_itself, native_type, pass_for
from internal.host.lifetime import LAST_REFERENCE, REFCOUNT, clear_weakrefs
from internal.host.reporting import write_unraisable
from internal.host.support import UnsupportedHostError
from internal.host.typeslots import bind, lookup, type_name
from objects import NULL
from objects.binding import slots


def test_a_class_passes_for_a_native_type():
    class Impostor:
        pass

    impostor = Impostor()
    pass_for(Impostor, "generator", {"__qualname__": property(lambda self: "its own")})
    with pytest.raises(TypeError, match="cannot create 'generator' instances"):
        Impostor()
    assert isinstance(impostor, types.GeneratorType)
    assert (repr(Impostor), impostor.__qualname__) == (repr(types.GeneratorType), "its own")
    with pytest.raises(TypeError, match="cannot pickle 'generator' object"):
        copy.copy(impostor)
    with pytest.raises(UnsupportedHostError):
        native_type("no such type")


def test_the_host_awaits_a_class_that_has_no_await_method():
    @awaitable_as_itself
    class Step:
        def __next__(self):
            return "stepped"

    async def waits():
        await Step()

    assert not hasattr(Step, "__await__")
    assert waits().send(None) == "stepped"


@pytest.mark.parametrize(
    ("method", "args", "keywords"),
    [("send", (), {}), ("send", (1, 2), {}), ("close", (1,), {}), ("throw", (), {"a": 1})],
)
def test_a_slot_refuses_arguments_in_the_hosts_words(method, args, keywords):
    messages = set()
    for o in vm.Mirror(lambda: (yield))(), (n for n in ""):
        with pytest.raises(TypeError) as caught:
            getattr(o, method)(*args, **keywords)
        messages.add(str(caught.value))
    assert len(messages) == 1


def test_a_slot_raises_what_its_function_returns():
    results = iter([(1, None), (NULL, None), (None, KeyError())])
    step = slots.unary(lambda self: next(results))
    assert step(None) == 1
    for ending in StopIteration, KeyError:
        with pytest.raises(ending):
            step(None)


def test_special_methods_and_names_are_read_as_c_reads_them():
    class Evasive(type):
        __mro__ = __dict__ = __name__ = __await__ = None

    class Thing(metaclass=Evasive):
        __next__ = staticmethod(lambda: "found")

    assert lookup(Thing, "__await__") is NULL
    assert bind(lookup(Thing, "__next__"), Thing())() == "found"
    assert (type_name(Thing(), 3), type_name(collections.deque())) == ("Thi", "collections.deque")


def test_the_hosts_own_coroutines_are_recognized():
    @types.coroutine
    def pause():
        yield

    async def waits():
        await pause()

    coroutine = waits()
    awaiting = vm.RunSource("async def awaiting(it): await it")["awaiting"]
    (first := awaiting(coroutine)).send(None)
    with pytest.raises(RuntimeError, match="being awaited already"):
        awaiting(coroutine).send(None)
    assert natives.is_awaitable(coroutine) and natives.is_awaitable(coroutine.cr_await)
    assert not natives.is_awaitable(n for n in "")
    first.close()


def test_weak_references_go_before_the_finalizer():
    dying, called = set(), []
    reference, proxy = weakref.ref(dying, called.append), weakref.proxy(dying, called.append)
    clear_weakrefs(dying)
    assert set(map(id, called)) == {id(reference), id(proxy)}
    assert reference() is None


def test_a_finalizer_knows_who_called_it():
    is_last = []

    class Dying:
        def __del__(self):
            is_last.append(REFCOUNT[self] <= LAST_REFERENCE)

    Dying()
    cycle = Dying()
    cycle.itself = cycle
    del cycle
    gc.collect()
    assert is_last == [True, False]


def test_an_unraisable_error_reaches_the_hook_with_a_traceback(monkeypatch):
    reports, error = [], KeyError()
    monkeypatch.setattr(sys, "unraisablehook", reports.append)
    write_unraisable(error, "Exception ignored while testing 'culprit'")
    (report,) = reports
    assert (report.exc_value, report.err_msg) == (
        error,
        "Exception ignored while testing 'culprit'",
    )
    assert report.exc_traceback.tb_frame is sys._getframe()
