"""Warnings and errors that have nobody to be raised to.

The host's C functions for these want an exception already set, which no Python caller can arrange.
"""

import sys
from _warnings import warn
from operator import index
from types import FrameType, TracebackType
from typing import Any

from internal.host.disguise import native_type
from internal.host.exceptions import get_traceback, set_traceback
from internal.host.hiding import hide_module

_HookArgs = native_type("UnraisableHookArgs")
_default_hook = sys.__unraisablehook__
_audit, _getframe, _is_finalizing = sys.audit, sys._getframe, sys.is_finalizing


def visible_frame(depth: Any = 0, /) -> FrameType:  # Any: passed on from a guest
    """`sys._getframe` for hidden code. The host counts the frame that calls it, hidden or not."""
    return _getframe(max(index(depth), 0) + 1)


def current_frame() -> FrameType | None:
    """The innermost frame that a guest can see."""
    try:
        return _getframe(1)
    except ValueError:
        return None


def write_unraisable(error: BaseException, during: str, culprit: object) -> None:
    """Give an error to `sys.unraisablehook`, as "Exception ignored {during} {culprit!r}"."""
    frame = current_frame()
    if get_traceback(error) is None and frame is not None:
        set_traceback(error, TracebackType(None, frame, frame.f_lasti, frame.f_lineno or -1))
    try:
        message = f"Exception ignored {during} {culprit!r}"
    except BaseException:
        message = None
    hook = getattr(sys, "unraisablehook", None)
    report = _HookArgs((type(error), error, get_traceback(error), message, None))
    try:
        _audit("sys.unraisablehook", hook, report)
        (_default_hook if hook is None else hook)(report)
    except BaseException as failure:
        message = "Exception ignored in sys.unraisablehook"
        _default_hook(_HookArgs((type(failure), failure, get_traceback(failure), message, hook)))


def warn_unawaited_coroutine(coroutine: object, qualname: str) -> None:
    """Warn through the `warnings` module, which adds the origin, or else directly."""
    failure: BaseException | None = None
    try:
        module: Any = sys.modules.get("warnings") if _is_finalizing() else __import__("warnings")
        if hasattr(module, "_warn_unawaited_coroutine"):
            module._warn_unawaited_coroutine(coroutine)
            return
    except BaseException as error:
        failure = error
    if failure is not None:
        write_unraisable(failure, "while finalizing coroutine", coroutine)
    if not isinstance(failure, RuntimeWarning):
        _warn_unawaited(f"coroutine '{qualname}'", "coroutine", coroutine)


def warn_unawaited_method(agen: object, qualname: str, method: str) -> None:
    _warn_unawaited(f"coroutine method {method!r} of {qualname!r}", "async generator", agen)


def _warn_unawaited(what: str, kind: str, source: object) -> None:
    try:
        warn(f"{what} was never awaited", RuntimeWarning, 1, source)
        return
    except BaseException as error:
        failure = error
    write_unraisable(failure, f"while finalizing {kind}", source)


hide_module(__name__)
