"""What the scenarios share.

A program that uses one of these gets a copy of its text, so that it stands alone. Young
implementations must be able to run them, so they use as little of the language as they can.
"""

import sys
import warnings


def describe(exc):
    text = repr(exc)
    if text[-2:] == ",)":  # the style of Python 3.6 and MicroPython
        return text[:-2] + ")"
    return text


def show(label, step):
    try:
        value = step()
    except BaseException as exc:
        print(label, "raises", describe(exc))
        return False
    print(label, "->", repr(value))
    return True


def run(awaitable):
    while True:
        try:
            value = awaitable.send(None)
        except StopIteration as stop:
            return stop.value
        print("  awaits", repr(value))


def caught(step):
    try:
        step()
    except BaseException as exc:
        return exc


def handled():
    return describe(sys.exc_info()[1])


def frames(tb):
    names = []
    while tb is not None:
        names.append(tb.tb_frame.f_code.co_name)
        tb = tb.tb_next
    return names


def callers():
    names = []
    frame = sys._getframe(1)
    while frame.f_code.co_name != "<module>":
        names.append(frame.f_code.co_name)
        frame = frame.f_back
    return names


def print_warnings():
    def showwarning(message, *rest):
        print("  warning", type(message).__name__, message)
    warnings.simplefilter("always")
    warnings.showwarning = showwarning


def print_warnings_from(functions):
    def showwarning(message, category, filename, lineno, *rest):
        above = [f for f in functions if f.__code__.co_firstlineno <= lineno]
        print("  warning in", above[-1].__name__ + ":", message)
    warnings.simplefilter("always")
    warnings.showwarning = showwarning


def print_event(frame, event, arg):
    code = frame.f_code
    if code.co_name in ("subject", "inner"):
        print(" ", event, code.co_name, frame.f_lineno - code.co_firstlineno)
        return print_event


def monitor(names):
    def printer(name):
        def callback(code, *rest):
            if code.co_name in ("subject", "inner"):
                print(" ", name, code.co_name)
        return callback
    sys.monitoring.use_tool_id(2, "conform")
    events = 0
    for name in names.split(" "):
        event = getattr(sys.monitoring.events, name)
        sys.monitoring.register_callback(2, event, printer(name))
        events += event
    sys.monitoring.set_events(2, events)


def print_unraisable():
    def hook(info):
        print("  unraisable", describe(info.exc_value), str(info.err_msg).split(" <")[0])
    sys.unraisablehook = hook


class Pause:
    def __init__(self, value):
        self.value = value
    def __await__(self):
        return (yield self.value)
    __iter__ = __await__


class Steps:
    left = 2
    def __iter__(self):
        return self
    def __await__(self):
        return self
    def __next__(self):
        if self.left == 0:
            raise StopIteration("steps done")
        self.left -= 1
        return "step"


class Noisy:
    def __del__(self):
        print("  released")


class Manager:
    def __enter__(self):
        print("  enter")
    def __exit__(self, kind, exc, tb):
        print("  exit", describe(exc))


class AsyncManager:
    async def __aenter__(self):
        await Pause("entering")
    async def __aexit__(self, kind, exc, tb):
        print("  exit", describe(exc))
        await Pause("exiting")


class Guard:
    def __init__(self, name, swallows=False):
        self.name = name
        self.swallows = swallows
    def __enter__(self):
        print("  enter", self.name)
        return self.name
    def __exit__(self, kind, exc, tb):
        print("  exit", self.name, describe(exc))
        return self.swallows


class AsyncGuard:
    def __init__(self, name, swallows=False):
        self.name = name
        self.swallows = swallows
    async def __aenter__(self):
        await Pause("enter " + self.name)
        return self.name
    async def __aexit__(self, kind, exc, tb):
        print("  exit", self.name, describe(exc))
        await Pause("exit " + self.name)
        return self.swallows


class Prompt:
    async def __aenter__(self):
        return "entered"
    async def __aexit__(self, kind, exc, tb):
        print("  exit", describe(exc))


class Countdown:
    def __init__(self, left):
        self.left = left
    def __aiter__(self):
        return self
    async def __anext__(self):
        if self.left == 0:
            raise StopAsyncIteration
        self.left -= 1
        return self.left


def is_refused(source):
    try:
        compile(source, "<source>", "exec")
    except SyntaxError:
        return True
    return False


def near_the_limit(action):
    try:
        room = near_the_limit(action)
    except RecursionError:
        return 0
    if room == 50:
        action()
    return room + 1
