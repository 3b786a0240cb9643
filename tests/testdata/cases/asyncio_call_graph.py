"""asyncio tells a task's frames from the loop's by asking each frame for its generator."""

import asyncio


def show():
    graph = asyncio.capture_call_graph()
    for entry in graph.call_stack:
        frame = entry.frame
        print(frame.f_code.co_name, type(frame.f_generator).__name__)
    for waiter in graph.awaited_by:
        print("awaited by", [entry.frame.f_code.co_name for entry in waiter.call_stack])


async def items():
    yield show()


async def worker():
    async for _ in items():
        pass


async def main():
    await asyncio.create_task(worker())


asyncio.run(main())
