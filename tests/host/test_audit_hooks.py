"""An audit hook sees the events that it sees on CPython. A hook cannot be removed, so each test
has a process of its own.
"""

from tests.support.commands import ROOT, genmirror_run, python

AUDITED = """
import asyncio, ast, ctypes, functools, gc, sys, types, warnings
def hook(event, args):
    if event != "sys._getframe" or not looking:
        looking.append(1)
        frame = sys._getframe().f_back
        seen.append((event, *(type(arg).__name__ for arg in args), frame and frame.f_lineno))
        looking.pop()
seen, looking = [], []
warnings.simplefilter("ignore")
class Dying:
    __del__ = functools.partial(sys.audit, "dying")
def inner():
    try:
        yield id(0), list(map(id, "a")), sys._getframe().f_code, inner.__code__.replace()
    except KeyError as error:
        yield error.__traceback__.tb_frame
def outer(dying):
    inner.__defaults__ = ()
    for _ in map(id, "b"):
        exec("pass")
    yield from map(id, "c")
    yield (lambda: eval("(n for n in 'a')"))(), gc.get_referents(0), len(gc.get_referrers(dying))
    yield from inner()
async def stream():
    yield types.FunctionType(inner.__code__, {}), ctypes.addressof(ctypes.c_int())
async def work():
    return [item async for item in stream()]
cell = compile("from os import *; await work()", "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
sys.addaudithook(hook=hook)
g = outer(Dying())
next(g), next(g), next(g), g.throw(KeyError), g.gi_frame.f_generator, g.gi_code, gc.get_referents(g)
del g
next(eval(cell).__await__(), None)
work()
print(*seen, sep="\\n")
"""

# Prints the events of all the programs that cover the language, first on one side, then the other.
EVERY_OPCODE = """
import collections, sys
from tests.mirror.differential import harness, kinds, language
seen = collections.Counter()
def run(mirrored):
    seen.clear()
    for source in sources:
        harness.observe(source, ["g = f()", *["g.send(None)"] * 3, "g.throw(KeyError)"], mirrored)
    print(sorted(item for item in seen.items() if item[0] not in ("compile", "import")))
sources = [source for title in language.PROGRAMS for source in language.PROGRAMS[title]][::3]
for warm in False, True:
    run(warm)
sys.addaudithook(lambda event, args: seen.update([event]))
for side in False, True:
    run(side)
"""


def test_a_hook_sees_each_of_the_programs_events_and_none_of_the_vms():
    expected = python("-c", AUDITED)
    assert expected.stdout.count("\n") > 20
    assert genmirror_run("-c", AUDITED) == expected


def test_no_opcode_adds_or_hides_an_event():
    *_, on_the_host, on_the_mirror = python("-c", EVERY_OPCODE, cwd=ROOT).stdout.splitlines()
    assert "sys._getframe" in on_the_host
    assert on_the_mirror == on_the_host


def test_a_hook_is_traced_only_if_it_asks_and_works_with_no_frame_beneath():
    program = """
        import _thread, sys, time
        def hook(event, args):
            seen.append(event)
        seen, traced = [], []
        sys.addaudithook(hook)
        for hook.__cantrace__ in False, True:
            sys.settrace(lambda frame, event, arg: traced.append(hook.__cantrace__))
            sys.audit("mine")
            sys.settrace(None)
        _thread.start_new_thread(id, (0,))
        while "builtins.id" not in seen:
            time.sleep(0.001)
        print(set(traced), sys.addaudithook)
    """
    assert genmirror_run("-c", program) == (0, "{True} <built-in function addaudithook>\n", "")
