"""Random switches of greenlets inside send, throw, close and delegates, compared with CPython."""

import pytest

import vm

pytest.importorskip("greenlet")

PROGRAM = """
import random, sys, types
from greenlet import getcurrent, greenlet

def stack():
    frame, names = sys._getframe(2), []
    while frame is not None and frame.f_code.co_name != "worker":
        names.append((frame.f_code.co_name, frame.f_lineno))
        frame = frame.f_back
    return names

def room(n=0):
    try: return room(n + 1)
    except RecursionError: return n

def switch(place):
    if dice.random() < 0.5:
        dice.choice([other for other in workers if not other.dead]).switch()
    # A finalizer runs a few of the VM's own frames deeper than in CPython.
    depth = room() - getcurrent().room if place != "finalizer" and dice.random() < 0.05 else None
    log.append((workers.index(getcurrent()), place, stack(), repr(sys.exception()), depth))

class Noisy:
    def __del__(self): switch("finalizer")

class Delegate:
    def __iter__(self): return self
    def __next__(self): return switch("next")
    def send(self, value): return switch("send")
    def close(self): switch("close")
    def throw(self, error):
        switch("throw")
        if dice.random() < 0.5: raise error

def body(depth):
    kept = Noisy() if dice.random() < 0.3 else None
    try:
        switch("start")
        kind = dice.randrange(6) if depth else dice.randrange(2)
        if kind == 0: yield from Delegate()
        elif kind == 1: yield (yield switch("yield"))
        elif kind == 2:
            for item in body(depth - 1): yield item
        elif kind == 3: yield from awaiting(depth - 1).__await__()
        else: yield from body(depth - 1)
    except KeyError:
        switch("except")
        if dice.random() < 0.5: yield from body(0)
        if dice.random() < 0.5: raise
    finally:
        switch("finally")

@types.coroutine
def awaitable(depth):
    yield from body(depth)

async def awaiting(depth):
    await awaitable(depth)

def worker():
    getcurrent().room = room()
    getcurrent().parent.switch()
    for _ in range(12):
        slot, operation = dice.randrange(len(shared)), dice.randrange(5)
        g = shared[slot]
        try:
            if operation == 0: g.throw(KeyError)
            elif operation == 1: g.close()
            else: g.send(None if operation < 4 else 1)
        except (KeyError, TypeError, ValueError, StopIteration) as error:
            log.append((slot, repr(error)))
        if g.gi_frame is None: shared[slot] = body(3)
    for g in shared:
        if not g.gi_running: g.close()

def trial(seed):
    global dice, log, workers, shared
    dice, log = random.Random(seed), []
    workers, shared = [greenlet(worker) for _ in range(3)], [body(3) for _ in range(4)]
    for other in workers:
        other.switch()
    while alive := [other for other in workers if not other.dead]:
        alive[0].switch()
    return log
"""


def test_random_switches():
    native, mirrored = {}, vm.RunSource(PROGRAM)
    exec(PROGRAM, native)
    for seed in range(60):
        assert mirrored["trial"](seed) == native["trial"](seed), seed
