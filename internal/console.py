"""The terminal that the tools print to."""

import sys

from rich.console import Console as RichConsole

VERTICAL_BAR = "│" if sys.__stdout__ and sys.__stdout__.encoding == "utf-8" else "|"
"""ASCII wherever the reader may not expect UTF-8, as at the end of a pipe on Windows."""


class Console(RichConsole):
    def on_broken_pipe(self) -> None:
        """Leave it to the entry point. rich would exit with 1, which here means a finding."""
        raise BrokenPipeError
