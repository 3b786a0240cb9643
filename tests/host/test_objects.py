"""The tricks that make a class behave as a type written in C."""

import collections
import copy
import gc
import sys
import types
import weakref

import pytest

from internal.host import natives, slots
from internal.host.disguise import awaitable_as_itself, native_type, passes_for
from internal.host.lifetime import Pointer, clear_weakrefs, in_cycle, resurrects
from internal.host.reporting import write_unraisable
from internal.host.support import UnsupportedHostError
from internal.host.typeslots import bind, lookup, tp_name


def test_a_class_passes_for_a_native_type():
    @passes_for("generator", __qualname__=property(lambda self: "its own"))
    class Impostor:
        pass

    assert isinstance(Impostor(), types.GeneratorType)
    assert (repr(Impostor), Impostor().__qualname__) == (repr(types.GeneratorType), "its own")
    with pytest.raises(TypeError, match="cannot pickle 'generator' object"):
        copy.copy(Impostor())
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
    @passes_for("generator")
    class Impostor:
        send = slots.meth_o(pytest.fail)
        close = slots.meth_noargs(pytest.fail)
        throw = slots.meth_varargs(pytest.fail)

    messages = set()
    for o in Impostor(), (n for n in ""):
        with pytest.raises(TypeError) as caught:
            getattr(o, method)(*args, **keywords)
        messages.add(str(caught.value))
    assert len(messages) == 1


def test_a_slot_raises_what_its_function_returns():
    results = iter([(1, None), (slots.NULL, None), (None, KeyError())])
    step = slots.iternext(lambda self: next(results))
    assert step(None) == 1
    for ending in StopIteration, KeyError:
        with pytest.raises(ending):
            step(None)


def test_special_methods_and_names_are_read_as_c_reads_them():
    class Evasive(type):
        __mro__ = __dict__ = __name__ = __await__ = None

    class Thing(metaclass=Evasive):
        __next__ = staticmethod(lambda: "found")

    assert lookup(Thing, "__await__") is slots.NULL
    assert bind(lookup(Thing, "__next__"), Thing())() == "found"
    assert (tp_name(Thing(), 3), tp_name(collections.deque())) == ("Thi", "collections.deque")


def test_the_hosts_own_coroutines_are_recognized():
    @types.coroutine
    def pause():
        yield

    async def waits():
        await pause()

    coroutine = waits()
    assert natives.native_yf(coroutine) is slots.NULL
    coroutine.send(None)
    assert natives.is_native_coroutine(coroutine)
    assert natives.is_native_iterable_coroutine(natives.native_yf(coroutine))
    assert not natives.is_native_iterable_coroutine(n for n in "")


def test_weak_references_go_before_the_finalizer_but_a_pointer_stays():
    dying, called = set(), []
    reference, proxy = weakref.ref(dying, called.append), weakref.proxy(dying, called.append)
    pointer = Pointer(dying)
    clear_weakrefs(dying)
    assert set(map(id, called)) == {id(reference), id(proxy)}
    assert reference() is None and pointer() is dying


def test_a_finalizer_knows_whether_it_resurrected_and_who_called_it():
    assert resurrects([].append, object()) and not resurrects(id, object())
    seen = []

    class Dying:
        def __del__(self):
            seen.append(in_cycle(self))

    Dying()
    cycle = Dying()
    cycle.itself = cycle
    del cycle
    gc.collect()
    assert seen == [False, True]


def test_an_unraisable_error_reaches_the_hook_with_a_traceback(monkeypatch):
    reports, error = [], KeyError()
    monkeypatch.setattr(sys, "unraisablehook", reports.append)
    write_unraisable(error, "while testing", "culprit")
    (report,) = reports
    assert (report.exc_value, report.err_msg) == (
        error,
        "Exception ignored while testing 'culprit'",
    )
    assert report.exc_traceback.tb_frame is sys._getframe()
