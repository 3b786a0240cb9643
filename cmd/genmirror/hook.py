"""Starts the VM in a process, or an interpreter, that has been sent a generator function.

The function's code has been rewritten to call the VM (`internal/host/routing.py`). If that code is
serialized and run elsewhere, it imports this module to find the hook that it calls.
"""

import vm  # noqa: F401  # connects the hook
from internal.host.routing import hook as hook
from internal.host.routing import prepare_host

prepare_host()
