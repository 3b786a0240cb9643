"""The terminal that the tools print to."""

from rich.console import Console as RichConsole


class Console(RichConsole):
    def on_broken_pipe(self) -> None:
        """Leave it to the entry point. rich would exit with 1, which here means a finding."""
        raise BrokenPipeError
