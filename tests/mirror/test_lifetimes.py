"""Nothing that the VM makes or caches outlives what it is for."""

import gc
import weakref

import vm
from tests.support.commands import genmirror_run, python
from vm.interpreter import program


def test_dropped_generators_leak_nothing():
    source = """
        import gc, sys
        def g():
            try:
                yield
            finally:
                pass
        def churn(count):
            for n in range(count):
                dropped = g()
                if n % 50 == 0:
                    next(dropped)
        gc.disable()
        churn(20_000)
        before = sys.getallocatedblocks()
        churn(200_000)
        print(sys.getallocatedblocks() - before)
    """
    assert int(genmirror_run("-c", source).stdout) < 100


def test_decoded_code_keeps_neither_the_code_nor_its_globals():
    class Marker:
        pass

    source = "def g():\n    try:\n        yield (n for n in [marker])\n    finally:\n        pass"
    namespace = vm.RunSource(source, namespace={"marker": Marker()})
    assert list(next(namespace["g"]())) == [namespace["marker"]]
    watched = [weakref.ref(namespace["marker"]), weakref.ref(namespace["g"].__code__)]
    decoded = id(namespace["g"].__code__)
    assert decoded in program._programs
    del namespace
    gc.collect()
    assert [ref() for ref in watched] == [None, None]
    assert decoded not in program._programs


def test_a_generator_can_walk_the_whole_heap():
    """It has a process of its own, since the heap of the whole test run is large."""
    source = """if True:
        import gc, objects, vm

        @vm.Mirror
        def addresses(items):
            for item in items:
                yield id(item)

        heap = gc.get_objects()
        assert not any(o is objects.NULL for o in heap)
        heap += [objects.NULL, "after it"]
        assert list(addresses(heap)) == list(map(id, heap))
        """
    assert python("-c", source) == (0, "", "")
