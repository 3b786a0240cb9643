"""The error that the tools raise for input they cannot use."""


class UsageError(Exception):
    """Bad input or a missing prerequisite. The command prints it as one line and exits with 2."""
