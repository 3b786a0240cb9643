"""Finding the guest's frame, and reporting an error that cannot be raised, as in a finalizer.

`PyErr_WriteUnraisable` needs an exception that is already set, which no Python caller can arrange.
"""

import sys
from opcode import opmap
from types import FrameType

from internal.host.disguise import native_type
from internal.host.exceptions import add_traceback, get_traceback

_GET_AWAITABLE = opmap["GET_AWAITABLE"]
_HookArgs = native_type("UnraisableHookArgs")
_default_hook, _modules = sys.__unraisablehook__, sys.modules
_audit, _getframe, _is_finalizing = sys.audit, sys._getframe, sys.is_finalizing


def current_frame(depth: int = 0) -> FrameType | None:
    """The innermost frame that a guest can see, or one further out."""
    try:
        return _getframe(depth + 1)  # The host counts the calling frame, although it is hidden.
    except ValueError:
        return None


def is_starting_an_await() -> bool:
    """Whether that frame is at an `await`, asking its operand for an iterator."""
    frame = current_frame()
    return frame is not None and frame.f_code.co_code[frame.f_lasti] == _GET_AWAITABLE


def write_unraisable(error: BaseException, message: str | None) -> None:
    """Give an error to `sys.unraisablehook`."""
    frame = current_frame()
    if get_traceback(error) is None and frame is not None:
        add_traceback(error, frame, frame.f_lasti, frame.f_lineno)
    hook = getattr(sys, "unraisablehook", None)
    report = _HookArgs((type(error), error, get_traceback(error), message, None))
    try:
        _audit("sys.unraisablehook", hook, report)
        (_default_hook if hook is None else hook)(report)
    except BaseException as failure:
        message = "Exception ignored in sys.unraisablehook"
        _default_hook(_HookArgs((type(failure), failure, get_traceback(failure), message, hook)))


def warnings_attribute(name: str, missing: object) -> object:
    """An attribute of the `warnings` module, which is not imported once the exit has begun."""
    try:
        module = _modules.get("warnings") if _is_finalizing() else __import__("warnings")
    except ImportError:
        return missing
    return getattr(module, name, missing)
