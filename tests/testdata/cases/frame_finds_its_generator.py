"""A frame finds its generator at any point in its life, even when the collector cannot look."""

import gc
import sys
import threading


def body(name, entered=None, release=None):
    frames[name] = sys._getframe()
    try:
        if entered:
            entered.set()
            release.wait()
        yield
    finally:
        print("closing", sys._getframe().f_generator.gi_frame.f_locals["name"])


async def stream():
    frames["kept by a hook"] = sys._getframe()
    yield


def report(name, owner):
    try:
        frames[name].clear()
    except RuntimeError as error:
        print(name, frames[name].f_generator is owner, error)


frames, kept = {}, []
suspended, new, cyclic = body("suspended"), body("new"), body("in a cycle")
next(suspended), next(cyclic)
frames["new"] = new.gi_frame
events = threading.Event(), threading.Event()
elsewhere = body("running elsewhere", *events)
thread = threading.Thread(target=next, args=[elsewhere])
thread.start()
events[0].wait()
sys.set_asyncgen_hooks(finalizer=kept.append)
next(stream().asend(None), None)

gc.freeze()
report("suspended", suspended)
report("running elsewhere", elsewhere)
report("kept by a hook", kept[0])
print(frames["new"].f_generator is new, frames["new"].clear())
print(new.gi_frame, frames["new"].f_generator)
gc.unfreeze()

events[1].set()
thread.join()
cycle = [cyclic]
cycle.append(cycle)
del suspended, elsewhere, cyclic, cycle
gc.collect()
print(frames["suspended"].f_generator)
