"""Deep chains work as far as they do in CPython, and endless ones end in RecursionError."""

import pytest

from tests.support.commands import python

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


def test_a_long_chain_needs_no_c_stack(write, like_python):
    program = """import sys, threading
def g(depth):
    if depth: yield from g(depth - 1)
sys.setrecursionlimit(100_000)
threading.stack_size(1 << 20)
threading.Thread(target=lambda: print(list(g(20_000)))).start()
"""
    assert like_python(write("p.py", program)).stdout == "[]\n"


REACH = """import sys, warnings; warnings.simplefilter("ignore")
def room(n=0):
    try: return room(n + 1)
    except RecursionError: return n
def nested(n):
    if n: yield nested(n - 1).send(None)
    else: yield room()
def levels():
    import traceback
    try: start()
    except RecursionError as error: return len(traceback.extract_tb(error.__traceback__))
print(levels(), next(nested(100)))
"""

# Puts one more call, then ten, on the way through each of these functions of the mirror.
HELPERS = """import objects, vm
from internal.host.hiding import hide
def through_helpers(function, count):
    for _ in range(count):
        function = hide((lambda inner: lambda *args: inner(*args))(function))
    return function
objects.vm_hooks.GenSendEx = through_helpers(vm.GenSendEx, 1)
objects.generator.gen_send_ex = through_helpers(objects.generator.gen_send_ex, 10)
"""


@pytest.mark.parametrize("name", ENDLESS)
def test_a_helper_call_in_the_mirror_leaves_the_reachable_depth_alone(name, write, mirror):
    plain = mirror(write("plain.py", f"{ENDLESS[name]}\n{REACH}"))
    assert mirror(write("helped.py", f"{HELPERS}{ENDLESS[name]}\n{REACH}")) == plain
    assert min(map(int, plain.stdout.split())) > 400


def test_a_function_under_generators_has_the_room_that_it_has_in_cpython(write, tmp_path, mirror):
    program = REACH.replace("levels(), next(nested(100))", "room() - next(nested(100))")
    assert mirror(write("p.py", program)) == python("p.py", cwd=tmp_path)


def test_the_limit_can_be_changed_from_inside_a_generator(write, like_python):
    program = f"""{REACH.partition("def nested")[0]}
def chain(n):
    if n: yield from chain(n - 1)
    else: yield room() > 2000
def g():
    sys.setrecursionlimit(5000)
    yield from chain(2000)
    sys.setrecursionlimit(1000)
before = room()
print(list(g()), room() - before)
"""
    assert like_python(write("p.py", program)).stdout == "[True] 0\n"
