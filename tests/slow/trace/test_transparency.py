"""A traced program does what it does untraced."""

import pytest

from tests.tools.trace.support import ROOT, genmirror, save

PROGRAMS = {
    "no method of a value runs": """
        class Loud:
            def __repr__(self): print("repr"); return ""
            def __getattribute__(self, name): print(name); raise AttributeError(name)
            def __eq__(self, other): print("eq")
        def g(held):
            print((yield [held, {1: held}]) is held)
        loud = Loud()
        x = g(loud); next(x)
        try: x.send(loud)
        except StopIteration: print("done")
    """,
    "no object lives longer": """
        import gc, weakref
        gc.disable()
        class Noisy(Exception):
            def __del__(self): print("freed", *self.args)
        def inner(held):
            del held
            print("deleted")
            try: yield Noisy("yielded")
            except Noisy: print("caught")
            yield
            return Noisy("returned")
        def outer(held):
            yield from inner(Noisy("argument"))
            print("delegated")
            yield
        x = outer(Noisy("local"))
        next(x); print("first")
        x.throw(Noisy("thrown")); print("second")
        x.send(Noisy("sent")); print("third", weakref.getweakrefcount(x))
        del x; print("dropped")
    """,
    "the stack is its own": """
        import sys, traceback, warnings
        def g():
            print([frame.name for frame in traceback.extract_stack()])
            warnings.warn("look", stacklevel=2)
            yield 1 / 0
        print(type(sys.stdout), sys.stdout is sys.__stdout__)
        try: print("\\ud800")
        except UnicodeError: traceback.print_exc()
        next(g())
    """,
    "it recurses as deep": """
        import sys
        sys.setrecursionlimit(60)
        def delegate():
            depth.append(1); yield from delegate()
        def loop():
            depth.append(1)
            for _ in loop(): yield
        for function in delegate, loop:
            depth = []
            try: next(function())
            except RecursionError: print(len(depth))
    """,
    "it may replace the builtins": """
        import builtins
        def g(): yield [1]
        x = g()
        builtins.len = builtins.type = builtins.id = builtins.repr = builtins.getattr = None
        print(next(x))
    """,
    "it may fork": """
        import os
        def g(): yield os.fork()
        if child := next(g()): os.waitpid(child, 0); print("parent")
        else: print("child", *(n for n in "ab"))
    """,
    "its threads may share a generator": """
        import sys, threading, time
        sys.setswitchinterval(1e-5)
        def count(): yield from (n for n in range(100))
        shared, seen = count(), []
        def take():
            while True:
                try: seen.append(next(shared))
                except ValueError: time.sleep(0.001)
                except StopIteration: return
        threads = [threading.Thread(target=take) for _ in range(3)]
        for thread in threads: thread.start()
        for thread in threads: thread.join()
        print(sorted(seen))
    """,
    "a profiler sees only the program": """
        import sys
        def g(): yield [1]; print("a")
        def work(): x = g(); next(x); list(x)
        seen = []
        sys.setprofile(lambda frame, event, arg: seen.append((event, frame.f_code.co_name)))
        work()
        sys.setprofile(None)
        print(seen)
    """,
    "a signal reaches the innermost frame": (
        ROOT / "tests/testdata/cases/pending_signal_reaches_innermost.py"
    ).read_text(),
    "it may have its own json.py": "import json; print(*(n for n in json.OURS))",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_same_behaviour(tmp_path, name):
    if "json" in name:
        save(tmp_path, "OURS = 'ab'", "json.py")
    program = save(tmp_path, PROGRAMS[name])
    plain = genmirror(tmp_path, "run", program)
    assert plain.stdout
    # The page's trace is the fullest: it has every level, and describes every variable.
    traced = genmirror(tmp_path, "trace", "--format", "html", "-o", "page.html", program)
    assert (traced.stdout, traced.stderr) == (plain.stdout, plain.stderr)
    assert traced.returncode == plain.returncode
    assert "joins the call stack" in (tmp_path / "page.html").read_text(encoding="utf-8")
