"""genmirror as a library."""

import contextlib
import inspect
import marshal
import pickle
import types

import pytest

import objects
import vm
from tests.support.commands import python


@vm.Mirror
def fib(a: int = 0, *, b: int = 1):
    """Numbers."""
    try:
        while True:
            yield a
            a, b = b, a + b
    except GeneratorExit:
        return "closed"


def test_documented_functions_return_pairs_and_methods_raise():
    g, error = fib(), KeyError()
    assert type(g) is objects.Generator
    assert objects.GeneratorSend(g, None) == (0, None)
    assert g.send(None) == 1
    assert objects.GeneratorClose(g) == ("closed", None)
    assert objects.GeneratorThrow(g, error) == (None, error)
    value, err = objects.GeneratorSend(g, None)
    assert (value, type(err)) == (None, StopIteration)
    with pytest.raises(StopIteration):
        g.send(None)


def test_the_vm_half_can_be_called_directly():
    g, status = fib(), objects.PySendResult
    assert vm.GenSendEx(g, None, None, False) == (status.PYGEN_NEXT, 0, None)
    thrown = vm.SetException(objects.GeneratorExit())
    assert vm.GenSendEx(g, None, thrown, False) == (status.PYGEN_RETURN, "closed", None)
    assert g.gi_frame_state is objects.FrameState.FRAME_CLEARED

    for finish in (vm.GenClose, objects.Generator.Finalize):
        g = fib()
        next(g)
        assert finish(g) is None
        assert inspect.getgeneratorstate(g) == "GEN_CLOSED"


def test_a_mirrored_function_is_a_real_one():
    assert inspect.isgeneratorfunction(fib)
    assert (str(inspect.signature(fib)), fib.__doc__) == ("(a: int = 0, *, b: int = 1)", "Numbers.")
    assert fib().gi_code is fib.__code__
    assert pickle.loads(pickle.dumps(fib)) is fib
    assert inspect.unwrap(fib) is fib


def test_the_original_function_stays_native():
    def g():
        yield

    assert (type(vm.Mirror(g)()), type(g())) == (objects.Generator, types.GeneratorType)


def test_routed_code_survives_marshal():
    copy = types.FunctionType(marshal.loads(marshal.dumps(fib.__code__)), {})
    g = copy(3, b=4)
    assert (type(g), next(g), next(g)) == (objects.Generator, 3, 4)


def test_mirror_refuses_what_it_could_not_route():
    with pytest.raises(TypeError, match="needs a Python function, not type"):
        vm.Mirror(int)
    with pytest.raises(TypeError, match="put @Mirror directly above the def"):
        vm.Mirror(contextlib.contextmanager(lambda: (yield)))


def test_run_source_returns_the_globals():
    namespace = vm.RunSource(b"async def c(): pass\nsquares = (n * n for n in range(3))")
    assert type(namespace["squares"]) is objects.Generator
    assert list(namespace["squares"]) == [0, 1, 4]
    assert namespace["__name__"] == "__main__"


def test_importing_changes_nothing_in_the_host():
    program = """
import atexit, builtins, sys
def state():
    hooks = [*sys.meta_path, *sys.path_hooks, sys.gettrace(), sys.getprofile(), sys.excepthook]
    tools = [sys.monitoring.get_tool(n) for n in range(6)]
    return dict(vars(builtins)), hooks, tools, sys.getrecursionlimit(), atexit._ncallbacks()
import attrs
before = state()
import objects, vm
print(state() == before, type(n for n in "").__name__, "genmirror.hook" in sys.modules)
"""
    assert python("-c", program) == (0, "True generator False\n", "")
