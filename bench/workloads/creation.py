"""Short-lived generators. One iteration makes one, exhausts it and drops it."""

import sys
import time


def once(value):
    yield value


def work(count):
    total = 0
    for number in range(count):
        for value in once(number):
            total = (total * 31 + value) % 1000003
    return total


count = int(sys.argv[1]) if len(sys.argv) > 1 else 150000
start = time.process_time()
checksum = work(count)
seconds = time.process_time() - start
print("checksum", checksum)
print("seconds", seconds)
