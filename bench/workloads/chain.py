"""A chain of `yield from`. The count is its depth, and 5,000 values pass through it."""

import sys
import time


def chain(depth):
    yield from chain(depth - 1) if depth else range(5000)


count = int(sys.argv[1]) if len(sys.argv) > 1 else 100
sys.setrecursionlimit(count + 100)
start = time.process_time()
checksum = sum(chain(count))
seconds = time.process_time() - start
print("checksum", checksum)
print("seconds", seconds)
