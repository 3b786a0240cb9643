"""An async generator's cleanup may await, so the event loop closes those that are left."""

import asyncio


async def ticks(name):
    try:
        while True:
            yield name
    finally:
        await asyncio.sleep(0)
        print("closed:", name)


async def main():
    async for name in ticks("dropped, so handed to the loop's finalizer hook"):
        print("tick:", name)
        break
    await asyncio.sleep(0.01)

    kept = ticks("still alive when the loop shuts down")
    print("tick:", await anext(kept))
    return kept


survivor = asyncio.run(main())
print("loop closed")
