"""Writes events as they happen. They are not buffered, so a crash leaves those before it."""

import os
import sys
from collections.abc import Callable
from errno import EBADF
from typing import TextIO

from internal.recorder.destination import Destination, notify, silence_standard_streams
from internal.recorder.events import Event, to_json
from internal.recorder.text import limit_notice
from internal.streams import BROKEN_PIPE

BROKEN_PIPE_STATUS, BAD_OUTPUT_STATUS = 141, 2
RECORDER = os.path.dirname(__file__)


class Writer:
    """Writes a line for each event."""

    shows_limit = False
    """Whether the user sees the `limit` event go by, and so needs no notice of it."""

    def __init__(self, destination: Destination, format: Callable[[Event], str] = to_json) -> None:
        self._destination, self._format = destination, format
        self._has_failed = False

    def __call__(self, event: Event) -> None:
        if self._has_failed:
            return
        try:
            self._destination.write(self._text(event))
        except OSError as error:
            if is_from_a_signal_handler(error):
                raise
            self._has_failed = True
            self._give_up(error)
        if event["event"] == "limit" and not self.shows_limit:
            notify(limit_notice(event["limit"]))

    def _text(self, event: Event) -> str:
        return self._format(event) + "\n"

    def _give_up(self, error: OSError) -> None:
        """A failure of stdout ends the program, with its cleanup run. Any other ends the trace."""
        if self._destination.path is not None or error.errno == EBADF:
            notify(f"cannot write the trace, so it ends here: {error.strerror}")
            return
        reader_left = error.errno in BROKEN_PIPE
        if not reader_left:
            notify(f"cannot write to standard output: {error.strerror}")
        silence_standard_streams()
        raise SystemExit(BROKEN_PIPE_STATUS if reader_left else BAD_OUTPUT_STATUS)


class InterleavingWriter(Writer):
    """Writes text to the program's own stdout, where what the program prints keeps its place."""

    shows_limit = True

    def __init__(self, destination: Destination, format: Callable[[Event], str]) -> None:
        Writer.__init__(self, destination, format)
        self._streams: dict[str, TextIO] = {"stdout": sys.stdout, "stderr": sys.stderr}
        self._is_mid_line = False

    def _text(self, event: Event) -> str:
        if event["event"] == "output":
            try:
                self._streams[event["stream"]].flush()
            except ValueError:  # The program has closed it, which flushed it.
                pass
            if event["stream"] == "stdout":
                self._is_mid_line = not event["text"].endswith("\n")
            return ""
        start, self._is_mid_line = "\n" * self._is_mid_line, False
        return start + Writer._text(self, event)


def is_from_a_signal_handler(error: OSError) -> bool:
    """A handler of the program's may raise an OSError, such as TimeoutError, during our write."""
    entry = error.__traceback__
    while entry is not None and entry.tb_frame.f_code.co_filename.startswith(RECORDER):
        entry = entry.tb_next
    return entry is not None
