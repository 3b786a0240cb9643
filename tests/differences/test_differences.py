"""Pins each row of docs/differences.md: what one program prints on CPython, and on the mirror."""

import re
from typing import NamedTuple

import pytest

from tests.run.commands import ROOT, genmirror_run, python


class Difference(NamedTuple):
    program: str
    on_cpython: str | None
    """None where CPython crashes."""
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
    "referrers": Difference(
        """
        import gc
        def g(x):
            yield
        running = g(set())
        print(*[type(o).__name__ for o in gc.get_referrers(running.gi_frame.f_locals["x"])])
        """,
        "generator",
        "list",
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
    "del_by_hand": Difference(
        """
        import sys
        def g():
            try:
                yield
            except GeneratorExit:
                yield
            yield "suspended"
        sys.unraisablehook = lambda report: None
        running = g()
        next(running)
        running.__del__()
        print(next(running, "finished"))
        """,
        "suspended",
        "finished",
    ),
    "awaited_already": Difference(
        """
        import contextlib, types
        @types.coroutine
        def pause():
            yield
        async def ours():
            await pause()
        busy = ours()
        busy.send(None)
        stack = contextlib.AsyncExitStack()
        stack.push_async_callback(lambda: busy)
        try:
            stack.aclose().send(None)
        except (RuntimeError, StopIteration) as error:
            print(type(error).__name__)
        """,
        "RuntimeError",
        "StopIteration",
    ),
    "host_yield_from": Difference(
        """
        import types
        async def ours():
            pass
        never_executed = compile("def g(c): yield from c", "", "exec")
        hosts = types.coroutine(types.FunctionType(never_executed.co_consts[0], {}))
        try:
            next(hosts(coroutine := ours()))
        except (TypeError, StopIteration) as error:
            print(type(error).__name__)
        coroutine.close()
        """,
        "StopIteration",
        "TypeError",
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
    "frame_proxy": Difference(
        """
        import types
        g = (n for n in "a")
        try:
            print(types.TracebackType(None, g.gi_frame, 0, 1).tb_lineno)
        except TypeError:
            print("refused")
        """,
        "1",
        "refused",
    ),
    "frame_settings": Difference(
        """
        g = (n for n in "a")
        g.gi_frame.f_trace_lines = False
        print(g.gi_frame.f_trace_lines)
        """,
        "False",
        "True",
    ),
    "stand_in": Difference(
        """
        import sys
        def caller():
            return sys._getframe(1)
        def g(x):
            f = caller()
            print(f.f_code.co_name, f.f_locals["x"], end=" ")
            print(f is running.gi_frame, f.f_code is running.gi_code, f.f_generator is running)
            yield
        running = g(1)
        next(running)
        """,
        "g 1 True True True",
        "g 1 False False True",
    ),
    "kept_stand_in": Difference(
        """
        import weakref
        def caught():
            try:
                raise KeyError
            except KeyError as error:
                return error
        def g():
            yield caught()
        def resume(local):
            return next(g()), weakref.ref(local)
        error, local = resume(set())
        print("freed" if local() is None else "kept")
        """,
        "freed",
        "kept",
    ),
    "traceback_frame": Difference(
        """
        def g(x):
            try:
                raise KeyError
            except KeyError as error:
                yield error.__traceback__.tb_frame
        running = g(1)
        frame = next(running)
        print(frame is running.gi_frame, frame.f_locals.get("x"), end=" ")
        running.close()
        print(frame.f_locals.get("x"))
        """,
        "True 1 1",
        "False None 1",
    ),
    "settrace": Difference(
        """
        import sys
        def g():
            yield "yielded"
        returned = []
        def trace(frame, event, arg):
            if event == "return" and frame.f_code.co_name == "g":
                returned.append(arg)
            return trace
        sys.settrace(trace)
        next(running := g())
        sys.settrace(None)
        print("yielded" in returned)
        """,
        "True",
        "False",
    ),
    "monitoring": Difference(
        """
        from sys import monitoring
        def g():
            yield
        seen = []
        monitoring.use_tool_id(2, "test")
        for event in monitoring.events.PY_YIELD, monitoring.events.PY_UNWIND:
            monitoring.register_callback(2, event, lambda code, *_: seen.append(code.co_name))
        monitoring.set_events(2, monitoring.events.PY_YIELD | monitoring.events.PY_UNWIND)
        next(running := g())
        running.close()
        print(seen.count("g"))
        """,
        "2",
        "0",
    ),
    "audit_events": Difference(
        """
        import sys
        g = (n for n in "a")
        seen = set()
        sys.addaudithook(lambda event, args: seen.add(event))
        next(g)
        print("exec" in seen)
        """,
        "False",
        "True",
    ),
    "routed_code": Difference(
        """
        import dis
        def g():
            yield
        print(next(dis.get_instructions(g)).opname, len(g.__code__.co_names))
        """,
        "RETURN_GENERATOR 0",
        "EXTENDED_ARG 3",
    ),
    "rebound_builtins": Difference(
        """
        def g():
            yield len("a")
        __builtins__ = {"len": lambda text: "rebound"}
        print(next(g()))
        """,
        "1",
        "rebound",
    ),
    "thrown_lifetime": Difference(
        """
        events = []
        class Loud(Exception):
            def __del__(self):
                events.append("freed")
        def g():
            try:
                yield
            except Loud:
                pass
            yield events.append("handled")
        running = g()
        next(running)
        running.throw(Loud)
        print(*events)
        """,
        "freed handled",
        "handled freed",
    ),
    "signals": Difference(
        """
        import _thread
        class Interrupting:
            __del__ = _thread.interrupt_main
        def g(trigger):
            try:
                del trigger
                for n in "a":
                    yield n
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
        import sys
        def g(depth):
            global deepest
            deepest = depth
            yield from g(depth + 1)
        try:
            next(g(1))
        except RecursionError:
            print(sys.getrecursionlimit() - deepest)
        """,
        "1",
        "8",
    ),
    "c_stack": Difference(
        """
        import sys, threading
        def g(depth):
            if depth:
                yield from g(depth - 1)
        def main():
            try:
                print(list(g(20_000)))
            except RecursionError:
                print("RecursionError")
        sys.setrecursionlimit(100_000)
        threading.stack_size(1 << 20)
        threading.Thread(target=main).start()
        """,
        "[]",
        "RecursionError",
    ),
    "method_name": Difference(
        """
        def g():
            True.bit_length((yield))
        next(running := g())
        try:
            next(running)
        except TypeError as error:
            print(str(error).partition(".")[0])
        """,
        "int",
        "bool",
    ),
    "string_append": Difference(
        """
        def g(text):
            for _ in range(1000):
                before = id(text)
                text += "a"
                yield id(text) == before
        print(any(g("")))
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
    "exec_wrapper": Difference(
        """
        import inspect
        print(inspect.isbuiltin(exec), inspect.isbuiltin(eval))
        """,
        "True True",
        "False False",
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
