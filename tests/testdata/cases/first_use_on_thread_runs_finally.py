"""A thread's first contact with a generator is the collector closing one."""

import gc
import threading

closed = []


def holder(box):
    try:
        yield
    finally:
        closed.append(1)


def allocate():
    for _ in range(2000):
        _ = [[]]


def trial(threshold):
    gc.collect()
    gc.disable()
    box = []
    g = holder(box)
    box.append(g)
    next(g)
    fresh = holder([])

    def work():
        gc.set_threshold(gc.get_count()[0] + threshold)
        gc.enable()
        next(fresh)
        fresh.close()

    del g, box
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
    gc.set_threshold(2000)
    gc.collect()


for threshold in range(1, 21):
    trial(threshold)
print(len(closed))
