"""The start of every generated program, before `tests/support/cast.py`, which it uses too."""

# ruff: noqa: F821

import sys
import warnings
import weakref  # noqa: F401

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


def item(_):
    """What the cast yields, returns or raises with. Each logs when it is freed."""
    return Noisy()


class Broken(Exception):
    def __init__(self, *args):
        fail()


def stack():
    frames, frame = [], sys._getframe(1)
    while frame is not None and frame.f_code.co_name != "<module>":
        frames.append((frame.f_code.co_name, frame.f_lineno))
        frame = frame.f_back
    return frames


def inspect_frame(frame):
    if frame is None:
        return None
    back = frame.f_code.co_name != "<module>" and frame.f_back and frame.f_back.f_code.co_name
    return frame.f_lineno, frame.f_lasti, dict(frame.f_locals), back, frame.f_generator


def state(gen):
    prefix = PREFIXES[type(gen).__name__]
    names = ["running", "suspended", "yieldfrom" if prefix == "gi" else "await"]
    return [getattr(gen, f"{prefix}_{name}") for name in names], inspect_frame(frame_of(gen))


saved = []
warnings.simplefilter("always")
warnings.showwarning = lambda message, category, _, line, *rest: log(category, str(message), line)
sys.unraisablehook = lambda info: log("unraisable", info.err_msg, info.exc_value)
