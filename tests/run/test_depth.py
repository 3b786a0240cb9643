"""Deep chains work as far as they do in CPython, and endless ones end in RecursionError."""

import pytest

from tests.run.commands import python

CHAINS = """
import types
@types.coroutine
def bottom():
    try:
        print("received", (yield "first"))
        yield "second"
    except KeyError:
        yield "caught"
    finally:
        print("cleanup")
def generators(n):
    yield from generators(n - 1) if n else bottom()
async def coroutines(n):
    await (coroutines(n - 1) if n else bottom())
class Wrapped:
    def __init__(self, n): self.n = n
    def __await__(self): return wrappers(self.n).__await__()
async def wrappers(n):
    await (Wrapped(n - 1) if n else bottom())
async def items(n):
    yield await (anext(items(n - 1)) if n else bottom())
async def async_generators(n):
    await anext(items(n))
"""

ENDLESS = {
    "yield from": "def f():\n    yield from f()\nstart = lambda: next(f())",
    "for": "def f():\n    for n in f(): yield n\nstart = lambda: next(f())",
    "send": "def f():\n    yield f().send(None)\nstart = lambda: next(f())",
    "through a function": "def start():\n    return sum(start() for _ in 'x')",
    "await": "async def f():\n    await f()\nstart = lambda: f().send(None)",
    "async for": "async def f():\n  async for n in f(): yield n\nstart = lambda: next(anext(f()))",
    "__await__": (
        "class A:\n    def __await__(self): return f().__await__()\n"
        "async def f():\n    await A()\nstart = lambda: f().send(None)"
    ),
    "throw": (
        "def f():\n    try: yield\n    except KeyError: yield start()\n"
        "def start():\n    g = f(); next(g); return g.throw(KeyError)"
    ),
}


@pytest.mark.parametrize("kind", ["generators", "coroutines", "wrappers", "async_generators"])
def test_900_deep_under_every_operation(kind, write, like_python):
    program = f"""{CHAINS}
for operation in "g.send(1)", "g.throw(KeyError)", "g.throw(OSError)", "g.close()", "None":
    g = {kind}(900)
    print(g.send(None))
    try:
        print(eval(operation))
    except OSError:
        print("came out")
    del g
    print("dropped")
"""
    assert like_python(write("p.py", program)).stdout.count("cleanup") == 5


@pytest.mark.parametrize("name", ENDLESS)
def test_endless_recursion_fails_cleanly_and_leaves_the_limit_alone(name, write, like_python):
    program = f"""import warnings; warnings.simplefilter("ignore")
{ENDLESS[name]}
def room(n=0):
    try: return room(n + 1)
    except RecursionError: return n
before = room()
for _ in range(3):
    try: start()
    except RecursionError: print("RecursionError", room() - before)
"""
    assert like_python(write("p.py", program)) == (0, "RecursionError 0\n" * 3, "")


@pytest.mark.parametrize("name", ENDLESS)
def test_each_level_costs_the_guest_about_what_it_does_in_cpython(name, write, mirror, tmp_path):
    program = f"""import traceback, warnings; warnings.simplefilter("ignore")
{ENDLESS[name]}
try: start()
except RecursionError as error: print(len(traceback.extract_tb(error.__traceback__)))
"""
    native = int(python(write("p.py", program), cwd=tmp_path).stdout)
    assert native * 0.98 <= int(mirror("p.py").stdout) <= native * 1.02


def test_a_raised_limit_is_no_crash(write, mirror):
    program = f"""import sys; sys.setrecursionlimit(10**7)
{ENDLESS["yield from"]}
try: start()
except RecursionError: print("RecursionError")
"""
    assert mirror(write("p.py", program)) == (0, "RecursionError\n", "")
