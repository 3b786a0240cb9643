"""Runs a program on the host and on the mirror, and compares all that it could observe.

A program is some source followed by steps. Each step is one expression or statement, whose value or
error goes in a log beside the warnings, the unraisable errors and whatever the program logs itself.
"""

import gc
import re
import sys
import warnings
from ast import PyCF_ALLOW_TOP_LEVEL_AWAIT
from contextlib import contextmanager
from difflib import unified_diff
from functools import cache, lru_cache, partial
from itertools import product
from pathlib import Path

import pytest

import vm  # noqa: F401  # routed code runs on it
from internal.host import hiding
from internal.host.routing import route

ATTRIBUTES = {
    "generator": ("gi_running", "gi_suspended", "gi_yieldfrom", "gi_frame"),
    "coroutine": ("cr_running", "cr_suspended", "cr_await", "cr_frame", "cr_origin"),
    "async_generator": ("ag_running", "ag_suspended", "ag_await", "ag_frame"),
}
ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
UNCOMPARED = ("NO_EVENTS", "BRANCH", "CALL", "C_RETURN", "C_RAISE")
CAST = Path(__file__).with_name("prelude.py"), Path(__file__).parents[2] / "support/cast.py"
COLLECTS = False
"""Whether the collector may run during a program. Then two runs cannot be compared."""

_log = []
_running = []


def log(*values):
    """Record some values as they are now. Returns the last."""
    _log.append(" ".join([describe(value) for value in values]))
    return values[-1]


def describe(value, within=()):
    """Text that holds no address and keeps nothing alive."""
    if id(value) in within:
        return "..."
    within = (*within, id(value))
    if isinstance(value, BaseException):
        return _describe_error(value, within)
    if type(value) in (tuple, list):
        items = ", ".join([describe(item, within) for item in value])
        return f"({items})" if type(value) is tuple else f"[{items}]"
    if type(value) is dict:
        items = [(k, v) for k, v in value.items() if k not in ("__builtins__", "native")]
        return f"{{{', '.join([f'{k!r}: {describe(v, within)}' for k, v in items])}}}"
    return ADDRESS.sub("", repr(value))


def _describe_error(error, within):
    places, entry = [], error.__traceback__
    while entry is not None:
        name = entry.tb_frame.f_code.co_name
        if name != "step":
            places.append(f"{name}:{entry.tb_lineno}@{entry.tb_lasti}")
        entry = entry.tb_next
    text = f"{type(error).__name__}{describe(error.args, within)} at [{' '.join(places)}]"
    for field in ("__context__", "__cause__", "__suppress_context__", "__notes__", "name"):
        if (value := getattr(error, field, None)) is not None and value is not False:
            text += f" {field}=<{describe(value, within)}>"
    return text


def state(gen):
    """Every attribute that changes as a generator, coroutine or async generator runs."""
    values = {name: getattr(gen, name) for name in ATTRIBUTES[type(gen).__name__]}
    if frame := values.pop(ATTRIBUTES[type(gen).__name__][3]):
        values["frame"] = frame.f_lineno, frame.f_lasti, dict(frame.f_locals)
    return values


def step(text):
    """Run one step of the current program. A generator can call this to act on itself."""
    namespace, mirrored = _running[-1]
    _log.append(f">>> {text}")
    try:
        log(eval(_compiled(text, "<step>", mirrored), namespace))
    except BaseException as error:
        log("raised", error)
    if sys.exception() is not None:
        log("handling", sys.exception())


def traced(text, how="settrace"):
    """Run a step with a trace or profile function, and log its events in the program's frames."""

    def tracer(frame, event, arg):
        if frame.f_code.co_filename != "<program>":
            return None
        if not event.startswith("c_"):  # the mirror's methods are not written in C
            log(
                event, frame.f_code.co_name, frame.f_lineno, arg[1] if event == "exception" else arg
            )
        return tracer

    getattr(sys, how)(tracer)
    try:
        step(text)
    finally:
        getattr(sys, how)(None)


def monitored(text, *unwatched):
    """Run a step while a tool watches the events of `sys.monitoring` in suspendable frames."""
    monitoring, tool = sys.monitoring, 3
    events = {
        name: bit
        for name, bit in vars(monitoring.events).items()
        if name not in (*UNCOMPARED, *unwatched)
    }

    def note(name, code, *args):
        if code.co_filename == "<program>" and code.co_flags & hiding.CO_SUSPENDS:
            log(name, code.co_name, *args)

    monitoring.use_tool_id(tool, "test")
    for name, bit in events.items():
        monitoring.register_callback(tool, bit, partial(note, name))
    monitoring.set_events(tool, sum(events.values()))
    try:
        step(text)
    finally:
        monitoring.free_tool_id(tool)


def top_level(source):
    """Compile source that may `await` outside any function, for the side that is running."""
    code = compile(source, "<top>", "exec", PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    return route(code) if _running[-1][1] else code


@lru_cache(4096)
def _compiled(source, filename, mirrored):
    with warnings.catch_warnings(action="ignore"):
        try:
            code = compile(source, filename, "eval", dont_inherit=True)
        except SyntaxError:
            code = compile(source, filename, "exec", dont_inherit=True)
    return route(code) if mirrored else code


@cache
def _cast(mirrored):
    namespace = {"__name__": "cast"}
    for path in CAST:
        exec(_compiled(path.read_text(encoding="utf-8"), str(path), mirrored), namespace)
    return namespace


def _log_warning(message, category, filename, line, *_):
    log("warning", category, str(message), filename, line)


def _log_unraisable(report):
    log("unraisable", report.err_msg, report.exc_value, report.object)


@contextmanager
def _watching():
    """Log what is reported, hold the collector still, and undo what a program may change."""
    hook, hooks = sys.unraisablehook, sys.get_asyncgen_hooks()
    if not COLLECTS:
        gc.disable()
    gc.collect(0)
    sys.unraisablehook = _log_unraisable
    try:
        with warnings.catch_warnings(action="always"):
            warnings.showwarning = _log_warning
            yield
    finally:
        sys.unraisablehook = hook
        sys.set_asyncgen_hooks(*hooks)
        sys.set_coroutine_origin_tracking_depth(0)
        gc.enable()


def observe(source, steps, mirrored):
    """The log of one run, which ends by dropping the program's variables one at a time."""
    namespace = _cast(mirrored) | {"__name__": "program", "native": _cast(False)}
    namespace.pop("__warningregistry__", None)  # left in the cast by an earlier program's warning
    given = len(namespace)
    _running.append((namespace, mirrored))
    with _watching():
        _log.clear()
        exec(_compiled(source, "<program>", mirrored), namespace)
        for text in steps:
            step(text)
        for name in reversed(list(namespace)[given:]):
            _log.append(f">>> {name} = None")
            namespace[name] = None
        observed = _log.copy()
        # What is left is in cycles, and the order in which those are collected is not defined.
        gc.collect(0)
        gc.collect(1)
    _running.pop()
    return observed


def difference(source, steps):
    """How the mirror differs from the host on a program, or "" if it does not."""
    host, mirror = [observe(source, steps, mirrored) for mirrored in (False, True)]
    if host == mirror:
        return ""
    changes = unified_diff(host, mirror, "host", "mirror", lineterm="")
    return "\n".join([source, *[f">>> {text}" for text in steps], *changes])


def skip_if_unhidden(sources, sequences):
    """While coverage is being measured, the mirror's own frames are in every traceback."""
    if not hiding.HIDES_MIRROR:
        for source, steps in product(sources, sequences):
            observe(source, steps, mirrored=True)
        pytest.skip("run but not compared, because GENMIRROR_UNHIDE is set")


def assert_same(source, *sequences):
    """Each sequence of steps gives the same log on both."""
    skip_if_unhidden([source], sequences)
    differences = [found for steps in sequences if (found := difference(source, steps))]
    assert not differences, f"{len(differences)} of {len(sequences)} differ:\n{differences[0]}"
