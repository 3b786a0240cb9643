"""An audit hook that keeps a log, and a collection that happens to run inside it."""

import gc
import sys

log = []


def hook(event, args):
    log.append(event)
    gc.collect(0)


def numbers():
    yield 1
    yield 2


sys.addaudithook(hook)
print(sum(sum(numbers()) for _ in range(50)))
