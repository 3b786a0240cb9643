"""The standard streams as the tools use them: in UTF-8, and with a failure reported as one line."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import IO, Any, TextIO, cast

from internal.errors import UsageError

BROKEN_PIPE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)
"""What a write fails with when the reader of a pipe has left."""


class CheckedStream:
    """Wraps stdout or stderr, so that a failed write to it is not mistaken for another file's."""

    def __init__(self, stream: IO[Any], name: str) -> None:
        self._stream, self._name = stream, name

    def __getattr__(self, attribute: str) -> object:
        value = getattr(self._stream, attribute)
        return CheckedStream(value, self._name) if attribute == "buffer" else value

    def write(self, content: str | bytes) -> int:
        with self._checking():
            return self._stream.write(content)

    def flush(self) -> None:
        with self._checking():
            self._stream.flush()

    @contextmanager
    def _checking(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            with open(os.devnull, "wb") as null:  # Python flushes again at exit, and would fail.
                os.dup2(null.fileno(), self._stream.fileno())
            if error.errno in BROKEN_PIPE:
                raise BrokenPipeError from None
            raise UsageError(f"cannot write to {self._name}: {error.strerror}") from None


@contextmanager
def checked_streams() -> Iterator[None]:
    """Within this, a failed write raises `UsageError`, or `BrokenPipeError` if the reader left."""
    if sys.stdout is None:
        raise UsageError("cannot write to standard output: it is closed")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # For a file or a pipe, Windows would pick a legacy code page.
        is_chosen = sys.stdout.isatty() or os.environ.get("PYTHONIOENCODING")
        sys.stdout.reconfigure(encoding=None if is_chosen else "utf-8", errors="backslashreplace")
    stdout = cast(TextIO, CheckedStream(sys.stdout, "standard output"))
    with redirect_stdout(stdout), redirect_stderr(checked_stderr()):
        yield
        stdout.flush()


def complain(*messages: object) -> None:
    """Write each message as a line on standard error. If that fails, say nothing."""
    with suppress(UsageError, BrokenPipeError):
        stderr = checked_stderr()
        stderr.write("".join(f"genmirror: {message}\n" for message in messages))
        stderr.flush()


def checked_stderr() -> TextIO:
    """If stderr is closed this discards the text. `print(file=None)` would put it on stdout."""
    return cast(TextIO, CheckedStream(sys.stderr or io.StringIO(), "standard error"))
