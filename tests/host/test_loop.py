"""Details of the eval loop that a program can see, each compared with CPython."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count
from types import FunctionType, MethodType

import pytest

from internal.host.hiding import is_hidden
from internal.host.stack import link
from objects.binding import frame_objects
from objects.runtime import frames
from tests.support.commands import genmirror_run, python
from vm import Mirror, RunSource
from vm.interpreter.fused import Run

PROGRAMS = {
    "an attribute's class can gain a hook that looks at the stack": """
        import sys
        def where(*_):
            frame = sys._getframe(1)
            return frame.f_code.co_name, frame.f_lineno
        hooks = {"x": property(where), "__getattribute__": where, "__getattr__": where}
        for name, hook in hooks.items():
            class Base: ...
            class Plain(Base): ...
            source = "def g(o):\\n while True:\\n  yield o.x"
            exec(source)
            o = Plain()
            o.x = 1
            running = g(o)
            print([next(running) for _ in range(5)])
            del o.x
            setattr(Base, name, hook)
            print(next(running))
    """,
    "a variable's finalizer finds the frames beneath one that returns": """
        import traceback
        class Loud:
            def __del__(self):
                print([(entry.name, entry.lineno) for entry in traceback.extract_stack()])
        def inner(box):
            yield
        def outer(*boxes):
            for _ in range(4):
                yield from inner(Loud())
        list(outer())
        list(inner(Loud()))
    """,
    "a wrong call of a generator function fails at the call": """
        def inner(a):
            yield a
        def outer(f, n):
            yield
            try:
                yield from f(n)
            except TypeError as error:
                print(error, error.__traceback__.tb_lineno, error.__traceback__.tb_next)
        for f in inner, inner, inner, (lambda: (yield)), len, inner:
            print(list(outer(f, 1)))
    """,
    "a finished generator's weak references are cleared when it goes": """
        import weakref
        def g():
            yield
        list(done := g())
        reference = weakref.ref(done, lambda dead: print(dead()))
        del done
        print("after")
    """,
    "a loop specializes afresh after a tool has watched it": """
        import sys
        tools, offsets = sys.monitoring, []
        def inner():
            yield 1 / 0
        def outer():
            try:
                for n in inner():
                    yield n
            except ZeroDivisionError:
                pass
        def note(code, offset, error):
            if code is outer.__code__:
                offsets.append(offset)
        tools.use_tool_id(2, "test")
        tools.register_callback(2, tools.events.RAISE, note)
        for extra in 0, 0, 0, tools.events.LINE | tools.events.BRANCH_LEFT, 0:
            tools.set_events(2, tools.events.RAISE | extra)
            list(outer())
        print(offsets[-1] - offsets[2])
    """,
    "a misused method names its own class": """
        def g():
            True.bit_length((yield))
        next(running := g())
        try:
            next(running)
        except TypeError as error:
            print(str(error).partition(".")[0])
    """,
    "keyword arguments are freed in CPython's order": """
        freed = []
        class Loud(int):
            def __del__(self):
                freed.append(int(self))
        class Callable:
            def __call__(self, **keywords): ...
        def g():
            yield Callable()(a=Loud(1), b=Loud(2))
        next(g())
        print(*freed)
    """,
    "a manager is freed once its exit has swallowed an error": """
        import sys
        class Manager:
            def __enter__(self): ...
            def __exit__(self, *error): return True
            def __del__(self): print(sys._getframe(1).f_lasti)
        def g():
            with Manager():
                yield 1 / 0
        list(g())
    """,
    "a string is extended in place": """
        def g(text):
            for _ in range(1000):
                before = id(text)
                text += "a"
                yield id(text) == before
        print(any(g("")))
    """,
    "so it is beside a comprehension that captures its variable": """
        def g(text, n=5):
            yield [(lambda: n)() for n in range(3)], n
            for _ in range(1000):
                before = id(text)
                text += "a"
                yield id(text) == before
        print(next(running := g("")), any(running))
    """,
    "a for loop does not look for signals after an item": """
        import _thread
        class Interrupting:
            __del__ = _thread.interrupt_main
        def g(trigger):
            try:
                del trigger
                for n in "a":
                    yield n.real if n == 1 else f"{n}"
            except KeyboardInterrupt:
                yield "inside"
        try:
            print(next(running := g(Interrupting())))
        except KeyboardInterrupt:
            print("outside")
    """,
    "a quick step gives way when its operands change": """
        class Loud(int):
            def __add__(self, other): return print("added", sys._getframe(1).f_lineno) or 7
            def __del__(self): print("freed", sys._getframe(1).f_lineno)
        import sys
        def g(make, divisor):
            a = make()
            a, b = a + 1, a
            b = a * 3 % divisor
            yield a < b, b
        for make, divisor in (int, 2), (float, 2), (Loud, 2), (lambda: 1 << 70, -3), (int, 0):
            try:
                print(*g(make, divisor))
            except ZeroDivisionError as error:
                print(error.__traceback__.tb_next.tb_lineno)
    """,
    "frames that were never shown appear when code looks": """
        import sys, traceback
        def walk(n):
            if n:
                yield from walk(n - 1)
            yield n
            if not n:
                yield [entry.lineno for entry in traceback.extract_stack()[-6:]]
        def relay(target):
            len("this gives it a frame object")
            while True:
                yield target.send(None)
        outer = relay(relay(walk(3)))
        print([next(outer) for _ in range(5)])
    """,
    "a frame that a throw passed through knows its generator": """
        import sys
        def inner():
            try:
                yield
            except KeyError:
                yield sys._getframe(1)
        def outer():
            yield from inner()
        next(g := outer())
        print(g.throw(KeyError).f_generator is g)
    """,
    "a cycle through the namespace of top-level code is collected": """
        import ast, gc, sys, types, weakref
        sys.unraisablehook = lambda report: None
        @types.coroutine
        def pause(): yield
        stubborn = "try: await pause()\\nfinally: await pause()"
        for source in "await pause()", stubborn:
            namespace = {"pause": pause, "kept": set()}
            kept = weakref.ref(namespace["kept"])
            code = compile(source, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
            namespace["itself"] = eval(code, namespace)
            namespace["itself"].send(None)
            del namespace
            gc.collect()
            print(kept() is None)
    """,
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_like_cpython(name):
    expected = python("-c", PROGRAMS[name])
    assert (expected.status, bool(expected.stdout)) == (0, True)
    assert genmirror_run("-c", PROGRAMS[name]) == expected


def pipeline(length):
    @Mirror
    def stage(target):
        while True:
            item = target.send(None)
            yield abs(item)

    head = Mirror(lambda: (n for n in count()))()
    for _ in range(length):
        head = stage(head)
    return head


def test_a_long_pipeline_links_each_frame_about_once(monkeypatch):
    head, linked = pipeline(300), []
    next(head)
    monkeypatch.setattr(frames, "link", lambda *args: (linked.extend(args[1]), link(*args)))
    with ThreadPoolExecutor() as pool:  # whose stack starts shallow
        pool.submit(next, head).result()
    assert 300 <= len(linked) < 3 * 300


def test_a_frame_that_another_loop_showed_knows_its_generator_with_no_search(monkeypatch):
    source = """if True:
        import sys
        def peek():
            while True:
                try:
                    yield sys._getframe(1) if is_looking else None
                except KeyError:
                    pass
        def relay(target):
            while True:
                yield target.send(None)
        def delegate(target):
            yield from target
        sender, passed = relay(peek()), delegate(peek())
        for is_looking in False, False:
            next(sender), next(passed)
        is_looking = True
        found = next(sender).f_generator is sender, passed.throw(KeyError).f_generator is passed
    """
    monkeypatch.setattr(frame_objects, "get_referrers", lambda _: [])
    with ThreadPoolExecutor() as pool:
        assert pool.submit(RunSource, source).result()["found"] == (True, True)


def test_every_function_that_a_step_holds_is_hidden():
    """Any other would take signals, and a quick step would swallow the handler's error."""

    @Mirror
    def g(a):
        b, c = a.real + 1, abs(a) < len(g.__name__)
        yield from g(b).send(c)

    waiting, seen = [*g(1).gi_iframe.program.steps], set()
    while waiting:
        held = waiting.pop()
        if isinstance(held, list | tuple):
            waiting += held
        elif type(held) is MethodType:
            waiting += held.__func__, held.__self__
        elif type(held) is Run:
            waiting += held.functions, held.slower
        elif type(held) is FunctionType and held not in seen:
            seen.add(held)
            waiting += [cell.cell_contents for cell in held.__closure__ or ()]
    assert len(seen) > 20
    assert [function for function in seen if not is_hidden(function.__code__)] == []
