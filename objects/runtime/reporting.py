"""Warnings, and errors that have nobody to be raised to."""

from _warnings import warn

from internal.host.reporting import warnings_attribute, write_unraisable
from objects.runtime.abstract import fill_in
from objects.runtime.thread import call_out
from objects.runtime.values import NULL, Error, Result, Stolen


def PyErr_FormatUnraisable(err: Stolen[BaseException], format: str, o: object) -> None:
    """Give an error to `sys.unraisablehook`, with a message as `PyUnicode_FromFormat` makes it."""
    message, _ = call_out(fill_in, format, (o,))
    call_out(write_unraisable, err, message)


def _PyErr_WarnFormat(source: object, category: object, format: str, *args: object) -> Error:
    """Warn the calling line. `source` is the object that is being finalized, or NULL."""
    message, err = call_out(fill_in, format, args)
    if err is not None:
        return err
    return call_out(warn, message, category, 1, None if source is NULL else source)[1]


def get_warnings_attr(name: str) -> Result:
    """An attribute of the `warnings` module, or NULL and no error if either is missing.

    A port may always give that. The warning then goes to `_PyErr_WarnFormat`.
    """
    return call_out(warnings_attribute, name, NULL)
