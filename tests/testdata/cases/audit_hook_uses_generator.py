"""An audit hook whose own code has a generator expression."""

import sys

opened = []


def hook(event, args):
    if any(event.startswith(prefix) for prefix in ("open", "socket.")):
        opened.append(event)


sys.addaudithook(hook)


def numbers():
    yield from range(3)


print(sum(numbers()))
open(__file__).close()
print(opened[-1])
