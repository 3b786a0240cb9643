"""Runs a program under hard conditions: `conditions.py CONDITION PROGRAM`."""

import gc
import sys
import threading

import greenlet


def eagerly(work):
    """With the collector at its most eager."""
    thresholds = gc.get_threshold()
    gc.set_threshold(1, 1, 1)
    try:
        work()
    finally:
        gc.set_threshold(*thresholds)


def elsewhere(work):
    """In a greenlet, in a thread of its own."""
    failures = []

    def guarded():
        try:
            greenlet.greenlet(work).switch()
        except BaseException as failure:
            failures.append(failure)

    thread = threading.Thread(target=guarded)
    thread.start()
    thread.join()
    if failures:
        raise failures.pop()


CONDITIONS = {"eagerly": eagerly, "elsewhere": elsewhere}

if __name__ == "__main__":
    _, name, path = sys.argv
    sys.argv[:] = [path]
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec")
    CONDITIONS[name](lambda: exec(code, {"__name__": "__main__", "__file__": path}))
