"""An audit hook that notes where each event came from, and may refuse it."""

import sys

places = []


def hook(event, args):
    if event != "sys._getframe" and not event.startswith("object."):
        frame = sys._getframe().f_back
        places.append((event, frame and frame.f_code.co_name, [type(a).__name__ for a in args]))
    if event.startswith("ctypes."):
        raise RuntimeError("ctypes is not allowed")


sys.addaudithook(hook)


async def work():
    sys.audit("work.started", 1)
    return 2


try:
    work().send(None)
except StopIteration as stop:
    print(stop.value, places)
