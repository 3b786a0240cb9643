"""Many generators alive at once. One iteration makes one and suspends it, and at last drops it."""

import os
import sys
import time


def counter(value):
    while True:
        yield abs(value)  # The call makes the VM give the frame a frame object.
        value += 1


def resident_bytes():
    with os.popen(f"ps -o rss= -p {os.getpid()}") as ps:
        return int(ps.read()) * 1024


def work(count):
    live = [None] * count
    before = resident_bytes()
    total = 0
    for index in range(count):
        live[index] = counter(index % 256)
        total = (total * 31 + next(live[index])) % 1000003
    print("bytes", (resident_bytes() - before) / count)
    return total


count = int(sys.argv[1]) if len(sys.argv) > 1 else 100000
start = time.process_time()
checksum = work(count)
seconds = time.process_time() - start
print("checksum", checksum)
print("seconds", seconds)
