"""asyncio tasks around a bounded queue. One iteration is one item put and got."""

import asyncio
import sys
import time


async def produce(queue, count):
    for value in range(count):
        await queue.put(value)


async def consume(queue, count):
    total = 0
    for _ in range(count):
        total = (total * 31 + await queue.get()) % 1000003
    return total


async def work(count):
    queue = asyncio.Queue(4)
    async with asyncio.TaskGroup() as group:
        group.create_task(produce(queue, count))
        consumer = group.create_task(consume(queue, count))
    return consumer.result()


count = int(sys.argv[1]) if len(sys.argv) > 1 else 15000
start = time.process_time()
checksum = asyncio.run(work(count))
seconds = time.process_time() - start
print("checksum", checksum)
print("seconds", seconds)
