"""Wherever an allocation fails, the program gets MemoryError and the VM goes on working."""

import pytest

from tests.support.commands import genmirror_run

pytest.importorskip("_testcapi")

PROGRAM = """
import _testcapi, gc, sys, types, warnings

def leaf(seed):
    def closure(): return seed
    try:
        yield [closure() for closure in [closure]]
        yield sys._getframe().f_lineno
    except KeyError:
        yield sys.exception()
    finally:
        closure()

def middle(depth):
    total = 1 << 40
    for n in range(2):
        total += n
    return (yield from (middle(depth - 1) if depth else leaf(total)))

def looping():
    for item in middle(1):
        yield item

@types.coroutine
def pause():
    return (yield)

async def items():
    yield await pause()

async def consume():
    return [item async for item in items()]

def work():
    found = len(list(looping()))
    g = middle(2)
    next(g)
    frame = g.gi_frame
    found += type(g.throw(KeyError)) is KeyError
    g.close()
    g = middle(2)
    next(g)
    del g
    coroutine = consume()
    coroutine.send(None)
    try:
        coroutine.send(5)
    except StopIteration as stop:
        return found, stop.value, frame.f_locals["depth"]

def room(n=0):
    try: return room(n + 1)
    except RecursionError: return n

def caller():
    yield sys._getframe(1).f_code.co_name

def attempt(start, stop):
    gc.collect()  # This empties the free lists, so that tuples and ints are allocated too.
    try:
        _testcapi.set_nomemory(start, stop)
        try:
            return work()
        finally:
            _testcapi.remove_mem_hooks()
    except MemoryError:
        return "MemoryError"

ignored = []
sys.unraisablehook = lambda report: ignored.append(report.exc_type.__name__)
warnings.simplefilter("ignore")
expected, usual = [work() for _ in range(3)][-1], room()
gc.freeze()
outcomes = []
while outcomes[-30:] != [expected] * 30:
    point = len(outcomes)
    outcomes.append(attempt(point, point + LENGTH))
    assert outcomes[-1] in (expected, "MemoryError"), (point, outcomes[-1])
    assert (work(), room(), sys.exception()) == (expected, usual, None), point
    assert sys._getframe().f_back is None and next(caller()) == "<module>", point
print(expected, outcomes.count("MemoryError") > 150, set(ignored) - {"MemoryError"})
"""


@pytest.mark.parametrize("length", [1, 3, 1_000_000])
def test_each_allocation_may_fail(length):
    outcome = genmirror_run("-c", f"LENGTH = {length}\n{PROGRAM}")
    assert outcome == (0, "(3, [5], 2) True set()\n", "")


CLEANUP = '''
import _testcapi, gc

SOURCE = """
def g(big, target):
    global counts
    entered = left = 0
    try:
        try:
            entered = entered + 1
            big = big + big
            target.send(None)
            big = big * big
        finally:
            left = left + 1
        return
    except MemoryError:
        _testcapi.remove_mem_hooks()
        counts = entered, left
    yield
"""

def endless():
    while True:
        yield

seen = set()
gc.freeze()
for point in range(60):
    for warm_ups in 0, 1:
        exec(SOURCE)  # New code, whose quick steps have yet to give way.
        for _ in range(warm_ups):
            list(g(1000, endless()))
        counts, running = None, g(1 << 40, target := endless())
        gc.collect()
        try:
            _testcapi.set_nomemory(point, point + 2)
            try:
                next(running, None)
            finally:
                _testcapi.remove_mem_hooks()
        except MemoryError:
            pass
        seen.add(counts)
print(seen - {None, (0, 0), (0, 1)})
'''


def test_a_failure_among_quick_steps_runs_the_finally_block_once():
    assert genmirror_run("-c", CLEANUP) == (0, "{(1, 1)}\n", "")


DELEGATING = """
import _testcapi, gc, sys

def chain(depth):
    try:
        yield from chain(depth - 1) if depth else "ab"
    finally:
        pass

sys.unraisablehook = lambda report: None
gc.freeze()
running, failures = set(), 0
for point in range(80):
    for end in lambda: g.close(), lambda: g.throw(KeyError), lambda: g.throw(GeneratorExit):
        next(g := chain(2))
        gc.collect()
        try:
            _testcapi.set_nomemory(point, point + 1)
            try:
                end()
            finally:
                _testcapi.remove_mem_hooks()
        except BaseException as error:
            failures += type(error) is MemoryError
        running.add(g.gi_running)
print(running, failures > 0)
"""


def test_a_failure_while_a_delegate_is_ended_leaves_nothing_running():
    assert genmirror_run("-c", DELEGATING) == (0, "{False} True\n", "")
