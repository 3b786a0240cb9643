"""A console that runs cells with top-level await frees each cell's namespace."""

import ast
import asyncio
import gc
import weakref


class Big:
    pass


async def main():
    refs = []
    for n in range(5):
        code = compile(
            f"await asyncio.sleep(0); x = {n}", "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        )
        namespace = {"asyncio": asyncio, "big": Big()}
        refs.append(weakref.ref(namespace["big"]))
        await eval(code, namespace)
        del namespace, code
    gc.collect()
    print(sum(ref() is not None for ref in refs), "namespaces alive")


asyncio.run(main())
