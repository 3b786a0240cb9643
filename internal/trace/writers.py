"""Writes events as they happen. Nothing is buffered, so even a crash leaves the whole trace."""

import os
import sys
from collections.abc import Callable
from os import dup2, write
from traceback import walk_tb
from typing import TextIO

from internal.trace.events import Event, to_json
from internal.trace.text import limit_notice

STDOUT, STDERR = 1, 2
BROKEN_PIPE_STATUS = 141


class Writer:
    """A line for each event, to a file descriptor of its own."""

    def __init__(self, fd: int, format: Callable[[Event], str] = to_json, is_stdout: bool = False):
        self._fd: int | None = fd
        self._format = format
        self._is_stdout = is_stdout
        self._null = os.open(os.devnull, os.O_WRONLY) if is_stdout else -1

    def __call__(self, event: Event) -> None:
        if self._fd is None:
            return
        try:
            write_all(self._fd, self._text(event))
        except OSError as error:
            if _is_the_programs(error):
                raise
            self._fd = None
            self._give_up(error)
        if event["event"] == "limit" and not self._shows_notices():
            notify(limit_notice(event["limit"]))

    def _text(self, event: Event) -> str:
        return self._format(event) + "\n"

    def _shows_notices(self) -> bool:
        return False

    def _give_up(self, error: OSError) -> None:
        if not (self._is_stdout and type(error) is BrokenPipeError):
            notify(f"cannot write the trace, so it ends here: {error.strerror}")
            return
        # The reader has seen enough. End as quietly as SIGPIPE would, but with the cleanup run.
        dup2(self._null, STDOUT)
        dup2(self._null, STDERR)
        raise SystemExit(BROKEN_PIPE_STATUS)


class SharedWriter(Writer):
    """Text on the program's own standard output, with what the program prints in its place."""

    def __init__(self, fd: int, format: Callable[[Event], str]) -> None:
        Writer.__init__(self, fd, format, is_stdout=True)
        self._streams: dict[str, TextIO] = {"stdout": sys.stdout, "stderr": sys.stderr}
        self._is_mid_line = False

    def _text(self, event: Event) -> str:
        if event["event"] == "output":
            try:
                self._streams[event["stream"]].flush()
            except ValueError:  # the program has closed it, which flushed it
                pass
            if event["stream"] == "stdout":
                self._is_mid_line = not event["text"].endswith("\n")
            return ""
        start, self._is_mid_line = "\n" * self._is_mid_line, False
        return start + Writer._text(self, event)

    def _shows_notices(self) -> bool:
        return True


def _is_the_programs(error: OSError) -> bool:
    """Whether a signal's handler raised it in the midst of a write, as one does TimeoutError."""
    return any(frame.f_code.co_filename != __file__ for frame, _ in walk_tb(error.__traceback__))


def write_all(fd: int, text: str) -> None:
    data = text.encode("utf-8", "backslashreplace")
    while data:
        data = data[write(fd, data) :]


def notify(message: str) -> None:
    try:
        write_all(STDERR, f"genmirror: {message}\n")
    except OSError:
        pass  # there is nowhere left to say it
