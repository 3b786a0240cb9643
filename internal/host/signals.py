"""The eval breaker: where signal handlers, the collector and other threads get their turn."""

import sys
from collections.abc import Callable

handle_pending: Callable[[], object] = sys.is_finalizing
"""Run what is pending. The host checks after any call to a C function; this is the cheapest."""
