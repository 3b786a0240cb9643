"""The start of every generated program. It uses only what the Go interpreter has."""

import sys
import types
import warnings
import weakref  # noqa: F401

PREFIXES = {"generator": "gi", "coroutine": "cr", "async_generator": "ag"}
is_over = False


def log(*values):
    if not is_over:
        print(*[describe(value, ()) for value in values])
    return values[-1]


def describe(value, within):
    """Text that holds no address and keeps nothing alive."""
    if isinstance(value, BaseException):
        return "..." if value in within else describe_error(value, (*within, value))
    if type(value) in (tuple, list):
        return f"[{', '.join([describe(item, within) for item in value])}]"
    if type(value) is dict:
        return describe([(key, value[key]) for key in value], within)
    return repr(value).split(" at 0x")[0]


def describe_error(error, within):
    places, entry = [], error.__traceback__
    while entry is not None:
        places.append(f"{entry.tb_frame.f_code.co_name}:{entry.tb_lineno}@{entry.tb_lasti}")
        entry = entry.tb_next
    links = [error.args, error.__context__, error.__cause__, error.__suppress_context__]
    return f"{type(error).__name__} {places} {describe(links, within)}"


def step(action):
    try:
        log(action())
    except BaseException as error:
        log("raised", error)


def handling(action):
    try:
        raise LookupError("the caller's")
    except LookupError:
        step(action)
        log(sys.exception())


class Noisy:
    """Logs when it is freed."""

    made = 0

    def __init__(self):
        self.number = Noisy.made = Noisy.made + 1

    def __repr__(self):
        return f"Noisy{self.number}"

    def __del__(self):
        log("freed", self.number)


class Broken(Exception):
    def __init__(self, *args):
        fail()


def fail(error=OSError):
    raise error


def caught(error):
    try:
        raise error
    except BaseException as raised:
        return raised


def stack():
    frames, frame = [], sys._getframe(1)
    while frame is not None and frame.f_code.co_name != "<module>":
        frames.append((frame.f_code.co_name, frame.f_lineno))
        frame = frame.f_back
    return frames


def frame_of(gen):
    return getattr(gen, PREFIXES[type(gen).__name__] + "_frame")


def inspect_frame(frame):
    if frame is None:
        return None
    back = frame.f_code.co_name != "<module>" and frame.f_back and frame.f_back.f_code.co_name
    return frame.f_lineno, frame.f_lasti, dict(frame.f_locals), back, frame.f_generator


def state(gen):
    prefix = PREFIXES[type(gen).__name__]
    names = ["running", "suspended", "yieldfrom" if prefix == "gi" else "await"]
    return [getattr(gen, f"{prefix}_{name}") for name in names], inspect_frame(frame_of(gen))


class Await:
    def __init__(self, iterator):
        self.iterators = [iterator]

    def __await__(self):
        return self.iterators.pop()


@types.coroutine
def pause(value="paused"):
    return (yield value)


def child(reaction="raise"):
    try:
        log("child got", (yield Noisy()), sys.exception())
        yield "child"
    except BaseException as error:
        log("child caught", error)
        if reaction == "yield":
            yield Noisy()
        elif reaction == "fail":
            raise OSError(Noisy()) from None
        elif reaction == "raise":
            raise
    return "child", Noisy()


async def async_child(reaction="raise"):
    return await Await(child(reaction))


async def ticks():
    try:
        for _ in range(2):
            await pause()
            yield Noisy()
    finally:
        log("ticks ended", sys.exception())


class Bare(Noisy):
    """An iterator with none of a generator's methods."""

    left = 2

    def __iter__(self):
        return self

    def __next__(self):
        self.left -= 1
        if self.left < 0:
            raise StopIteration(Noisy())
        return Noisy()


class Full(Bare):
    """An iterator with all of them. They return, or raise `error`."""

    def __init__(self, error=None):
        super().__init__()
        self.error = error

    def send(self, *args):
        log("delegate", args, sys.exception(), stack())
        return fail(self.error(Noisy())) if self.error else Noisy()

    throw = close = send


class Trapped(Bare):
    """An iterator whose methods cannot be looked up."""

    send = throw = close = property(lambda _: fail())


class Manager(Noisy):
    def __init__(self, swallow=False, error=None):
        super().__init__()
        self.swallow, self.error = swallow, error

    def __enter__(self):
        return log("enter")

    def __exit__(self, kind, error, traceback):
        log("exit", kind, error, sys.exception())
        return fail(self.error) if self.error else self.swallow

    async def __aenter__(self):
        await pause("entering")

    async def __aexit__(self, *details):
        await pause("leaving")
        return self.__exit__(*details)


saved = []
warnings.simplefilter("always")
warnings.showwarning = lambda message, category, _, line, *rest: log(category, str(message), line)
sys.unraisablehook = lambda info: log("unraisable", info.err_msg, info.exc_value)
