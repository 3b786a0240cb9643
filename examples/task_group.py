"""asyncio drives coroutines with send() and cancels them with throw()."""

import asyncio


async def worker(name, steps):
    try:
        for step in range(steps):
            print(name, "step", step)
            await asyncio.sleep(0)
        return name
    except asyncio.CancelledError:
        print(name, "cancelled")
        raise


async def failing():
    await asyncio.sleep(0)
    raise ValueError("no good")


async def main():
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(worker(name, 2)) for name in ("a", "b")]
    print("finished", [task.result() for task in tasks])

    try:
        async with asyncio.TaskGroup() as group:
            group.create_task(worker("bystander", 100))
            group.create_task(failing())
    except* ValueError as errors:
        print("group failed:", errors.exceptions)

    try:
        async with asyncio.timeout(0.01):
            await asyncio.Event().wait()
    except TimeoutError:
        print("timed out")


asyncio.run(main())
