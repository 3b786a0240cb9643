"""Libraries test for reference cycles by asking who refers to a caught exception."""

import gc


async def fail():
    raise KeyError


async def main():
    caught = None
    try:
        await fail()
    except KeyError as error:
        caught = error
    print([type(referrer).__name__ for referrer in gc.get_referrers(caught)])


try:
    main().send(None)
except StopIteration:
    pass
