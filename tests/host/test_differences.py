"""Pins each row of docs/differences.md: what one program prints on CPython, and on the mirror."""

import re
from typing import NamedTuple

import pytest

from tests.support.commands import ROOT, genmirror_run, python


class Difference(NamedTuple):
    program: str
    on_cpython: str | None
    """None where CPython crashes, or has nothing to compare."""
    on_mirror: str


DIFFERENCES = {
    "exact_type": Difference(
        """
        import types
        g = (n for n in "a")
        print(isinstance(g, types.GeneratorType), type(g) is types.GeneratorType)
        """,
        "True True",
        "True False",
    ),
    "python_class": Difference(
        """
        import inspect
        g = (n for n in "a")
        is_base_type = bool(type(g).__flags__ & 1 << 10)
        print(hasattr(g, "gi_frame_state"), inspect.ismethod(g.send), is_base_type)
        """,
        "False False False",
        "True True True",
    ),
    "reference_counts": Difference(
        """
        import sys, weakref
        def g(x):
            yield sys._getframe()
        frame = next(running := g(set()))
        print(weakref.getweakrefcount(running), sys.getrefcount(g))
        """,
        "0 3",
        "1 4",
    ),
    "getsizeof": Difference(
        """
        import sys
        g = (n for n in "a")
        print(sys.getsizeof(g) - g.__sizeof__())
        """,
        "16",
        "32",
    ),
    "collects_sooner": Difference(
        """
        import gc
        def numbers():
            yield 1
        gc.disable()
        before = gc.get_count()[0]
        made = [numbers() for _ in range(1000)]
        print(gc.get_count()[0] - before > 1500)
        """,
        "False",
        "True",
    ),
    "stubborn_cycle": Difference(
        """
        import gc, sys, types
        sys.unraisablehook = lambda report: None
        def stubborn():
            itself = yield
            while True:
                try:
                    yield
                except GeneratorExit:
                    pass
        next(g := stubborn())
        g.send(g)
        del g
        gc.collect()
        left = [o for o in gc.get_objects() if isinstance(o, types.GeneratorType)]
        print("stubborn" in [g.__name__ for g in left])
        """,
        "True",
        "False",
    ),
    "am_send": Difference(
        """
        from ctypes import POINTER, byref, py_object, pythonapi
        async def g():
            yield
        pythonapi.PyIter_Send.argtypes = py_object, py_object, POINTER(py_object)
        try:
            print(pythonapi.PyIter_Send(g(), None, byref(py_object())))
        except AttributeError:
            print("no send")
        """,
        "1",
        "no send",
    ),
    "host_yield_from": Difference(
        """
        import inspect, types
        async def ours():
            pass
        never_executed = compile("def g(c): yield from c", "", "exec")
        code = never_executed.co_consts[0]
        marked = code.replace(co_flags=code.co_flags | inspect.CO_ITERABLE_COROUTINE)
        hosts = types.FunctionType(marked, {})
        try:
            next(hosts(coroutine := ours()))
        except (TypeError, StopIteration) as error:
            print(type(error).__name__)
        coroutine.close()
        """,
        "StopIteration",
        "TypeError",
    ),
    "host_awaits_wrapper": Difference(
        """
        import contextlib, types
        async def ours():
            await types.coroutine(lambda: (yield))()
        stack = contextlib.AsyncExitStack()
        stack.push_async_callback(ours)
        (hosts := stack.__aexit__(None, None, None)).send(None)
        print(type(hosts.cr_await.cr_await).__name__)
        """,
        "coroutine",
        "coroutine_wrapper",
    ),
    "anext_default": Difference(
        """
        async def ours():
            pass
        class Wrong:
            def __anext__(self): return self
            def __await__(self): return coroutine
        coroutine = ours()
        try:
            anext(Wrong(), None).send(None)
        except TypeError as error:
            print(str(error).split()[2])
        coroutine.close()
        """,
        "a",
        "non-iterator",
    ),
    "warned_twice": Difference(
        """
        import ast, warnings
        def g():
            yield from ast.walk(ast.Pass())
        running = g()
        next(running)
        with warnings.catch_warnings(record=True, action="always") as seen:
            try:
                running.throw(KeyError, None, "not a traceback")
            except TypeError:
                print(len(seen))
        """,
        "1",
        "2",
    ),
    "aclose_through_host": Difference(
        """
        import contextlib
        class Waiting:
            def __await__(self): return self
            def __next__(self): pass
            def close(self): print("closed")
            def throw(self, error): print("thrown into"); raise error
        async def g():
            stack = contextlib.AsyncExitStack()
            stack.push_async_callback(Waiting)
            yield await stack.aclose()
        running = g()
        (asend := running.asend(None)).send(None)
        with contextlib.suppress(TypeError):
            asend.throw()
        next(running.aclose(), None)
        """,
        "thrown into",
        "closed",
    ),
    "jump": Difference(
        """
        import sys
        def g():
            skipped = True
            yield "jumped"
        def trace(frame, event, arg):
            if event == "line" and frame.f_lineno == g.__code__.co_firstlineno + 1:
                frame.f_lineno += 1
            return trace
        import warnings; warnings.simplefilter("ignore")
        sys.settrace(trace)
        try:
            print(next(g()))
        except ValueError as error:
            print(error)
        """,
        "jumped",
        "can't jump in a generator or coroutine that runs on genmirror",
    ),
    "loop_exception_event": Difference(
        """
        import sys
        def g():
            yield
        def loop():
            for _ in g():
                pass
        events = []
        def trace(frame, event, arg):
            events.append(event)
            return trace
        sys.settrace(trace)
        loop()
        sys.settrace(None)
        print(events.count("exception"))
        """,
        "0",
        "1",
    ),
    "c_call_events": Difference(
        """
        import sys
        g, names = (n for n in "a"), []
        sys.setprofile(lambda frame, event, arg: names.append(getattr(arg, "__name__", "")))
        g.send(None)
        sys.setprofile(None)
        print("send" in names)
        """,
        "True",
        "False",
    ),
    "patched_host": Difference(
        """
        import inspect, sys, types
        g = (n for n in "a")
        patched = types.FrameType.clear, sys.monitoring.register_callback
        print(*map(inspect.isfunction, patched))
        """,
        "False False",
        "True True",
    ),
    "overwritten_variable": Difference(
        """
        import weakref
        g = (lambda x: (yield))(set())
        old = weakref.ref(g.gi_frame.f_locals["x"])
        g.gi_frame.f_locals["x"] = None
        print("freed" if old() is None else "kept")
        """,
        "kept",
        "freed",
    ),
    "early_audit_hook": Difference(
        """
        import subprocess, sys
        program = (
            "import sys, vm; seen = []; sys.addaudithook(lambda event, _: seen.append(event));"
            "vm.Mirror(lambda: (yield)); print(seen.count('code.__new__') > 0)"
        )
        subprocess.run([sys.executable, "-c", program])
        """,
        None,
        "True",
    ),
    "unskipped_frames": Difference(
        """
        import functools, sys
        def g():
            for frame in functools.partial(sys._getframe)(), *map(sys._getframe, [0]):
                yield frame.f_code.co_name == "g"
        print(*g())
        """,
        "True True",
        "True False",
    ),
    "routed_code": Difference(
        """
        import dis
        def g(x):
            yield
        code = g.__code__
        print(next(dis.get_instructions(g)).opname, len(code.co_names), code.co_cellvars)
        """,
        "RETURN_GENERATOR 0 ()",
        "JUMP_FORWARD 3 ('x',)",
    ),
    "signals": Difference(
        """
        import _thread
        class Interrupting:
            __del__ = _thread.interrupt_main
        def g(trigger):
            try:
                del trigger
                yield lambda: None
            except KeyboardInterrupt:
                yield "inside"
        try:
            print(next(running := g(Interrupting())))
        except KeyboardInterrupt:
            print("outside")
        """,
        "outside",
        "inside",
    ),
    "recursion_limit": Difference(
        """
        def room(n=0):
            try:
                return room(n + 1)
            except RecursionError:
                return n
        def g(depth):
            yield from g(depth - 1) if depth else [room()]
        print(next(g(room() - 5)) < 10)
        """,
        "True",
        "False",
    ),
    "uninitialized_stop": Difference(
        """
        class Bare(StopIteration):
            def __init__(self):
                pass
        class Ending:
            def __iter__(self):
                return self
            def __next__(self):
                raise Bare
        def g():
            yield (yield from Ending())
        print(next(g()))
        """,
        None,
        "None",
    ),
    "orig_argv": Difference("import sys; print('run' in sys.orig_argv)", "False", "True"),
    "undecodable": Difference(
        """
        import subprocess, sys
        command = sys.orig_argv[: sys.orig_argv.index("-c")]
        done = subprocess.run([*command, "-"], input=bytes([39, 255, 39]), capture_output=True)
        print(b"Non-UTF-8" in done.stderr, b"in file" in done.stderr)
        """,
        "True True",
        "True False",
    ),
    "loaded_modules": Difference(
        """
        import sys
        print("attrs" in sys.modules, isinstance(sys.meta_path[0], type))
        """,
        "False True",
        "True False",
    ),
}


@pytest.mark.parametrize("name", DIFFERENCES)
def test_difference(name):
    program, on_cpython, on_mirror = DIFFERENCES[name]
    assert genmirror_run("-c", program) == (0, f"{on_mirror}\n", "")
    if on_cpython is not None:
        assert python("-c", program) == (0, f"{on_cpython}\n", "")


def test_the_manual_lists_exactly_these():
    manual = (ROOT / "docs" / "differences.md").read_text()
    assert re.findall(r"\| `(\w+)` \|$", manual, re.MULTILINE) == list(DIFFERENCES)
