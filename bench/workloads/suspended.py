"""Many generators alive at once, with no library. One iteration makes one and suspends it."""

import sys
import time


def counter(value):
    while True:
        yield value
        value += 1


def work(count):
    live = [None] * count
    total = 0
    for index in range(count):
        live[index] = counter(index % 256)
        total = (total * 31 + next(live[index])) % 1000003
    return total


count = int(sys.argv[1]) if len(sys.argv) > 1 else 100000
start = time.process_time()
checksum = work(count)
seconds = time.process_time() - start
print("checksum", checksum)
print("seconds", seconds)
