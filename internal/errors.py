"""How the tools report input that they cannot use."""

import sys


class UsageError(Exception):
    """Bad input or a missing prerequisite. The command prints it as one line and exits with 2."""


def complain(*messages: object) -> None:
    """A line on standard error for each message."""
    if sys.stderr is None:  # print() would fall back to standard output.
        return
    try:
        for message in messages:
            print(f"genmirror: {message}", file=sys.stderr, flush=True)
    except OSError:
        pass  # There is nowhere left to say it.
