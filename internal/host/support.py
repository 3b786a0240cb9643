"""Refuses a host that the rest of this package would crash. Runs on any Python 3."""

import sys

from internal.errors import UsageError

SUPPORTED = "a 64-bit release build of CPython 3.14 with the GIL"


class UnsupportedHostError(UsageError, ImportError):
    """The interpreter is not one whose bytecode and structs genmirror knows."""

    def __init__(self, found: str) -> None:
        ImportError.__init__(self, f"the host must be {SUPPORTED}, but this is {found}")


def require_supported_host() -> None:
    major, minor = sys.version_info[:2]
    if sys.implementation.name != "cpython" or (major, minor) != (3, 14):
        raise UnsupportedHostError(f"{sys.implementation.name} {major}.{minor}")
    if "free-threading" in sys.version:
        raise UnsupportedHostError("a free-threaded build")
    if sys.maxsize < 2**32:
        raise UnsupportedHostError("a 32-bit build")
    if hasattr(sys, "gettotalrefcount"):
        raise UnsupportedHostError("a debug build")
